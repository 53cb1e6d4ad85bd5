// Adding a member: find the person first, so that nobody is entered twice.
import { h } from "../base/dom.js";
import { householdName, personName } from "../base/words.js";
import { openDialog } from "../ui/dialog.js";
import { findPersons, IDENTITY_COLUMNS, searchForm } from "../ui/find-person.js";
import { empty, notice } from "../ui/notices.js";
import { actions, button, table } from "../ui/parts.js";
import { addFactOfKind } from "./claim.js";
import { createPerson } from "./identity.js";

function candidates(persons, choose) {
  return table(
    "Persons on record",
    [
      { name: "Name", cell: personName },
      ...IDENTITY_COLUMNS,
      { name: "Action", class: "end", cell: (person) => button("Choose", () => choose(person)) },
    ],
    persons,
  );
}

/** A dialog whose every way forward closes it. */
function step(heading, drawBody, forward, go) {
  const leaving = (next) => (argument) => {
    dialog.close();
    next(argument);
  };
  const dialog = openDialog(
    { ...heading, wide: true },
    h("div", { class: "dialog-body" }, drawBody(leaving)),
    h(
      "div",
      { class: "dialog-foot" },
      actions(
        button("Cancel", () => dialog.close()),
        button(forward, leaving(go)),
      ),
    ),
  );
}

function checkForDuplicates(person, enrol) {
  if (!person.likely_duplicates?.length) return enrol(person);
  const body = (leaving) => [
    notice("warning", "Someone already on record has the same SSN, or the same name and date of birth."),
    candidates(person.likely_duplicates, leaving(enrol)),
  ];
  step(
    { title: "Is this the same person?", subtitle: personName(person) },
    body,
    "No, use the new record",
    () => enrol(person),
  );
}

export function addMember(view) {
  const enrol = (person) => addFactOfKind(view, person, "household_member");
  const results = h("div", { "aria-live": "polite" });
  const body = (leaving) => [
    searchForm(results, async (terms) => {
      const found = await findPersons(terms);
      return found.length
        ? candidates(found, leaving(enrol))
        : empty("Nobody matches. Add them as a new person.");
    }),
    results,
  ];
  step({ title: "Add a member", subtitle: householdName(view.now) }, body, "New person", () =>
    createPerson((person) => checkForDuplicates(person, enrol)),
  );
}
