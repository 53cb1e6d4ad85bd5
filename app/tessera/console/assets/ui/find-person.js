// Searching for persons, for the search page and for choosing a new member.
import { post } from "../base/api.js";
import { showDate } from "../base/dates.js";
import { fill, h } from "../base/dom.js";
import { Form } from "./form.js";
import { maskedSsn } from "./person.js";

export const IDENTITY_COLUMNS = [
  { name: "Born", cell: ({ date_of_birth }) => date_of_birth && showDate(date_of_birth) },
  { name: "SSN", cell: maskedSsn },
  { name: "External id", cell: ({ external_id }) => external_id },
];

const NEEDED = { missing_field: "A search by name takes a last name and a date of birth." };
const TERMS = [
  { name: "last_name", label: "Last name", reworded: NEEDED },
  { name: "date_of_birth", label: "Date of birth", type: "date", reworded: NEEDED },
  { name: "first_name", label: "First name" },
  { name: "ssn", label: "SSN" },
  {
    name: "external_id",
    label: "External id",
    reworded: { missing_field: "Give a name, an SSN or an external id." },
  },
];

export async function findPersons(terms) {
  return (await post("/v1/persons/search", terms)).items;
}

/** `search(terms)` gives what to show in `results`. */
export function searchForm(results, search) {
  const form = new Form();

  async function submit(event) {
    event.preventDefault();
    form.clearErrors();
    try {
      fill(results, await search(form.read()));
    } catch (error) {
      fill(results);
      form.showError(error);
    }
  }

  return h(
    "form",
    { class: "filters", role: "search", novalidate: true, onsubmit: submit },
    form.group(null, TERMS),
    h("button", { type: "submit", class: "primary" }, "Search"),
    h(
      "p",
      { class: "hint" },
      "Search by last name with date of birth, by SSN, or by external id. Each search is audited.",
    ),
    form.problems,
  );
}
