// Links to records.
import { get, pathOf } from "../base/api.js";
import { fill, h } from "../base/dom.js";
import { linkTo } from "../base/places.js";
import { householdName, personName, shortId, spelledOut } from "../base/words.js";
import { quiet } from "./parts.js";

const NAMES = { person: personName, household: householdName };

export const personLink = (person) => h("a", { href: linkTo({ person: person.id }) }, personName(person));
export const householdLink = (household) =>
  h("a", { href: linkTo({ household: household.id }) }, householdName(household));

export function idLink(kind, id) {
  return h("a", { href: linkTo({ [kind]: id }) }, `${spelledOut(kind)} ${shortId(id)}`);
}

/** Shows the id until the name has come. */
export function namedLink(kind, id) {
  const link = idLink(kind, id);
  get(pathOf(`${kind}s`, id)).then(
    (record) => fill(link, NAMES[kind](record)),
    () => link,
  );
  return link;
}

export function householdLinks({ household_ids: ids }) {
  return ids?.length ? ids.map((id) => h("div", {}, namedLink("household", id))) : quiet("None today");
}
