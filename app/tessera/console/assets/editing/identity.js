// Creating and editing persons and households.
import { pathOf, post, request } from "../base/api.js";
import { householdName, personName } from "../base/words.js";
import { openEditor } from "../ui/dialog.js";
import { Form } from "../ui/form.js";
import { REASON } from "./fact-form.js";

const EXTERNAL_ID = { name: "external_id", label: "External id" };
const HOUSEHOLD = [{ name: "name", label: "Name" }, EXTERNAL_ID];

function personFields(ssnHint) {
  return [
    { name: "first_name", label: "First name", required: true },
    { name: "last_name", label: "Last name", required: true },
    { name: "date_of_birth", label: "Date of birth", type: "date" },
    { name: "ssn", label: "SSN", hint: ssnHint },
    EXTERNAL_ID,
  ];
}

function create(collection, noun, fields, done) {
  const form = new Form();
  openEditor({
    title: `New ${noun}`,
    verb: `Add the ${noun}`,
    saved: `The ${noun} is added.`,
    form,
    body: form.group(null, fields),
    save: (values, key) => post(`/v1/${collection}`, values, key),
    done,
  });
}

/** Only what the user changed is sent, so a colleague's edit of another field stands. */
function edit(collection, record, title, fields, done) {
  const form = new Form(record);
  const patchOf = (values) =>
    Object.fromEntries(
      form.fields
        .map(({ name }) => [name, values[name] ?? null])
        .filter(([name, value]) => value !== (record[name] ?? null)),
    );
  openEditor({
    title: `Edit: ${title}`,
    verb: "Save",
    saved: "The details are saved.",
    form,
    body: form.group(null, [...fields, REASON]),
    save: (values, key) => request("PATCH", pathOf(collection, record.id), { body: patchOf(values), key }),
    done,
  });
}

export const createHousehold = (done) => create("households", "household", HOUSEHOLD, done);
export const createPerson = (done) => create("persons", "person", personFields(), done);
export const editHousehold = (household, done) =>
  edit("households", household, householdName(household), HOUSEHOLD, done);

export function editPerson(person, done) {
  const hint = person.ssn_last4 && `Blank keeps the one that ends in ${person.ssn_last4}.`;
  edit("persons", person, personName(person), personFields(hint), done);
}
