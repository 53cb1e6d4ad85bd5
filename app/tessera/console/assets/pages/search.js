// Finding a household, by one of its people or by its external id.
import { get, post } from "../base/api.js";
import { h } from "../base/dom.js";
import { goTo } from "../base/places.js";
import { can } from "../base/session.js";
import { count, spelledOut } from "../base/words.js";
import { createHousehold, createPerson } from "../editing/identity.js";
import { findPersons, IDENTITY_COLUMNS, searchForm } from "../ui/find-person.js";
import { householdLink, householdLinks, personLink } from "../ui/links.js";
import { empty } from "../ui/notices.js";
import { pagedList } from "../ui/paged.js";
import { button, card, pageHead, table } from "../ui/parts.js";

const MATCHED_ON = { ssn: "SSN", name: "Name and birth date", last_name: "Last name and birth date" };

function householdTable(caption, households) {
  return table(
    caption,
    [
      { name: "Household", cell: householdLink },
      { name: "External id", cell: ({ external_id }) => external_id },
      { name: "Members today", class: "number", cell: ({ members }) => members.length },
    ],
    households,
  );
}

function personTable(persons) {
  return table(
    "Persons found",
    [
      { name: "Name", cell: personLink },
      ...IDENTITY_COLUMNS,
      {
        name: "Matched on",
        cell: ({ matched_on }) => matched_on.map((term) => MATCHED_ON[term] ?? spelledOut(term)).join(", "),
      },
      { name: "Household", cell: householdLinks },
    ],
    persons,
  );
}

async function search(terms) {
  const persons = await findPersons(terms);
  const { external_id } = terms;
  const households = external_id ? (await post("/v1/households/search", { external_id })).items : [];
  if (!persons.length && !households.length) {
    return card(
      "Nothing found",
      null,
      empty("Nobody matches. A name must be whole, though case and accents do not count."),
    );
  }
  return [
    households.length > 0 &&
      card(
        `${count(households.length, "household")} found`,
        null,
        householdTable("Households found", households),
      ),
    persons.length > 0 &&
      card(`${count(persons.length, "person", "people")} found`, null, personTable(persons)),
  ];
}

export function searchPage() {
  const results = h("div", { class: "stack", "aria-live": "polite" });
  const all = pagedList(
    (after) => get("/v1/households", { limit: 20, after }),
    (households) =>
      households.length ? householdTable("Households", households) : empty("There are no households yet."),
  );
  all.reload();
  return h(
    "div",
    { class: "stack" },
    pageHead(
      "Search",
      "Find a household through any of its people.",
      can("write") && [
        button("New person", () => createPerson(({ id }) => goTo({ person: id }))),
        button("New household", () => createHousehold(({ id }) => goTo({ household: id }))),
      ],
    ),
    h("div", { class: "card" }, searchForm(results, search)),
    results,
    card("All households", null, all.element),
  );
}
