// One person, who may belong to no household.
import { get, pathOf, post } from "../base/api.js";
import { h } from "../base/dom.js";
import { factNames } from "../base/kinds.js";
import { revisit } from "../base/places.js";
import { can } from "../base/session.js";
import { labelOf } from "../base/vocabularies.js";
import { personName } from "../base/words.js";
import { changeItem } from "../ui/changes.js";
import { householdLinks, idLink } from "../ui/links.js";
import { empty } from "../ui/notices.js";
import { pagedList } from "../ui/paged.js";
import { badge, card, pageHead } from "../ui/parts.js";
import { factList, personActions, personDetails, versionsHeld } from "../ui/person.js";

function historyCard(path) {
  const item = (change) =>
    changeItem(change, [], {}, change.household_id && idLink("household", change.household_id));
  const list = pagedList(
    (after) => get(`${path}/history`, { order: "desc", limit: 25, after }),
    (changes) => h("ol", { class: "changes" }, changes.map(item)),
  );
  list.reload();
  return card("History", null, list.element);
}

export async function personPage({ person: id }) {
  const path = pathOf("persons", id);
  const person = await get(path);
  const [
    {
      items: [withFacts],
    },
    holds,
  ] = await Promise.all([
    post("/v1/persons/batch", { person_ids: [id] }),
    can("erase") ? get("/v1/holds", { person_id: id }) : { items: [] },
  ]);
  const badges = [
    !person.active && badge("Erased", "dark"),
    holds.items.map(({ reason }) => badge(`On hold: ${labelOf("hold_reason", reason)}`, "warning")),
  ];
  const panel = (title, content) => card(title, null, h("div", { class: "card-body" }, content));
  return h(
    "div",
    { class: "stack" },
    pageHead(
      personName(person),
      ["Person", badges],
      personActions(person, factNames(versionsHeld(withFacts)), revisit),
    ),
    h(
      "div",
      { class: "panels" },
      panel("Identity", personDetails(person)),
      panel("Households today", householdLinks(person)),
      panel("Facts today", factList(withFacts) || empty("No income, expenses, assets or addresses.")),
    ),
    can("read history") && historyCard(path),
  );
}
