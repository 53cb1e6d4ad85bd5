// The lanes, on one axis.
import { classes, fill, h, onWidthChange, refill, svg } from "../base/dom.js";
import { KINDS, subtitleOf, titleOf } from "../base/kinds.js";
import { can } from "../base/session.js";
import { capitalized, listed, personName } from "../base/words.js";
import { addFact } from "../editing/claim.js";
import { bar, ROW_HEIGHT, STATUS_NAMES, statusKey } from "../ui/bars.js";
import { empty } from "../ui/notices.js";
import { badge, button, card, quiet } from "../ui/parts.js";
import { gridLines, makeScale } from "../ui/scale.js";
import { dayAxis } from "./axis.js";
import { groupsShown, idOf, rowsOf } from "./lanes.js";
import { keepOneTabStop, moveBetweenBars } from "./roving.js";
import { zoomControls } from "./zoom.js";

function personLabel(view, { person, known }) {
  const name = personName(person);
  if (!known) return h("div", { class: "label" }, h("h3", {}, name));
  const adding = { class: "icon plain", "aria-label": `Add a fact for ${name}`, title: "Add a fact", "data-key": `add-${person.id}` };
  return h("div", { class: "label" },
    h("h3", {}, button(name, () => view.select({ person }), { class: "link", title: name, "data-key": person.id })),
    view.editable && person.active && can("write") && button("+", () => addFact(view, person), adding));
}

function factLabel({ kind, value }) {
  const [title, subtitle] = [titleOf(kind, value), subtitleOf(value)];
  return h("div", { class: "label", title: listed(capitalized(KINDS[kind].noun), title, subtitle) },
    h("span", {}, title, subtitle && quiet(` ${subtitle}`)));
}

function track(view, person, lane, scale) {
  const rows = rowsOf(lane);
  const draw = (version, row) =>
    bar(version, scale, {
      row,
      about: `${personName(person)}, ${titleOf(lane.kind, version.value ?? lane.value)}: `,
      class: view.shown.known_at && version.provenance.recorded_at === view.shown.known_at && "newest",
      role: "button",
      tabindex: -1,
      "data-key": idOf(version),
      onclick: () => view.select({ person, version }),
    });
  const nothing = !rows[0].length && svg("text", { x: 6, y: 17, class: "nothing" }, "Nothing on record then");
  return svg("svg", { width: scale.width, height: rows.length * ROW_HEIGHT },
    rows.map((versions, row) => svg("g", { class: "row" }, versions.filter(scale.shows).map((each) => draw(each, row)))),
    nothing);
}

/** A person's first lane is their membership, and carries their name. */
function personGroup(view, group, scale) {
  const lane = (each, place) =>
    h("div", { class: classes("lane", each.kind, !each.versions.length && !each.proposals.length && "unknown") },
      place === 0 ? personLabel(view, group) : factLabel(each),
      track(view, group.person, each, scale));
  return h("div", { class: "person" }, group.lanes.map(lane));
}

function legend() {
  const kinds = Object.entries(KINDS).map(([kind, { noun }]) => h("span", { class: `key swatch ${kind}` }, capitalized(noun)));
  return h("div", { class: "legend" }, h("div", {}, Object.keys(STATUS_NAMES).map(statusKey)), h("div", {}, kinds));
}

export function timelineCard(view) {
  const axis = dayAxis(view);
  const grid = svg("svg", { class: "backdrop", "aria-hidden": "true" });
  const lanes = h("div", { class: "lanes", onkeydown: moveBetweenBars, onfocusin: () => keepOneTabStop(lanes) });
  let width;

  function markSelection() {
    const chosen = view.selection?.version && idOf(view.selection.version);
    for (const each of lanes.querySelectorAll(".bar")) each.ariaPressed = String(each.dataset.key === chosen);
  }

  function draw() {
    if (!width) return;
    const scale = makeScale(view.range, width);
    const groups = groupsShown(view.now, view.shown).map((group) => personGroup(view, group, scale));
    refill(lanes, groups.length ? groups : empty("Nobody belongs to this household yet."));
    fill(grid, groups.length > 0 && gridLines(scale));
    axis.draw(scale);
    markSelection();
    keepOneTabStop(lanes);
  }

  onWidthChange(axis.ruler, (measured) => {
    width = measured;
    draw();
  });
  view.on("shown range", draw);
  view.on("selection", markSelection);
  const title = ["Timeline", h("span", { class: "when-past" }, badge("As known then, read only", "warning"))];
  return card(title, zoomControls(view),
    h("div", { class: "plot" }, grid, h("div", { class: "lane axis" }, h("div"), axis.ruler), lanes, axis.cursor),
    legend());
}
