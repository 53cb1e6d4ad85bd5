// One person's lanes, drawn.
import { classes, h, svg } from "../base/dom.js";
import { KINDS, subtitleOf, titleOf } from "../base/kinds.js";
import { can } from "../base/session.js";
import { capitalized, listed, personName } from "../base/words.js";
import { addFact } from "../editing/claim.js";
import { bar, ROW_HEIGHT } from "../ui/bars.js";
import { button, quiet } from "../ui/parts.js";
import { idOf, rowsOf } from "./lanes.js";

function personLabel(view, { person, known }) {
  const name = personName(person);
  if (!known) return h("div", { class: "label" }, h("h3", {}, name));
  const adding = {
    class: "icon plain",
    "aria-label": `Add a fact for ${name}`,
    title: "Add a fact",
    "data-key": `add-${person.id}`,
  };
  return h(
    "div",
    { class: "label" },
    h(
      "h3",
      {},
      button(name, () => view.select({ person }), { class: "link", title: name, "data-key": person.id }),
    ),
    view.editable && person.active && can("write") && button("+", () => addFact(view, person), adding),
  );
}

function factLabel({ kind, value }) {
  const [title, subtitle] = [titleOf(kind, value), subtitleOf(value)];
  return h(
    "div",
    { class: "label", title: listed(capitalized(KINDS[kind].noun), title, subtitle) },
    h("span", {}, title, subtitle && quiet(` ${subtitle}`)),
  );
}

const isNewest = (view, version) => version.provenance.recorded_at === view.shown.known_at;

function track(view, person, lane, scale) {
  const rows = rowsOf(lane);
  const draw = (version, row) =>
    bar(version, scale, {
      row,
      about: `${personName(person)}, ${titleOf(lane.kind, version.value ?? lane.value)}: `,
      class: isNewest(view, version) && "newest",
      role: "button",
      tabindex: -1,
      "aria-pressed": "false",
      "data-key": idOf(version),
      onclick: () => view.select({ person, version }),
    });
  const nothing = !rows[0].length && svg("text", { x: 6, y: 17, class: "nothing" }, "Nothing on record then");
  return svg(
    "svg",
    { width: scale.width, height: rows.length * ROW_HEIGHT },
    rows.map((versions, row) =>
      svg(
        "g",
        { class: "row" },
        versions.filter(scale.shows).map((each) => draw(each, row)),
      ),
    ),
    nothing,
  );
}

/** A person's first lane is their membership, and carries their name. */
export function personGroup(view, group, scale) {
  const lane = (each, place) =>
    h(
      "div",
      { class: classes("lane", each.kind, !each.versions.length && !each.proposals.length && "unknown") },
      place === 0 ? personLabel(view, group) : factLabel(each),
      track(view, group.person, each, scale),
    );
  return h("div", { class: "person" }, group.lanes.map(lane));
}

/** A step of the slider changes one person, so the others' drawings are kept while this stays the same. */
export function likenessOf(view, { person, known, lanes }, scale) {
  const marks = (version) => [idOf(version), version.redacted, isNewest(view, version), version.current];
  return JSON.stringify([
    [scale.start, scale.end, scale.width, view.editable, known],
    { ...person, facts: null },
    lanes.map(({ fact_id, value, versions, proposals }) => [
      fact_id,
      value,
      [...versions, ...proposals].map(marks),
    ]),
  ]);
}
