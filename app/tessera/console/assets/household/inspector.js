// The panel beside the timeline: what is selected, or else the household on the day.
import { fill, h } from "../base/dom.js";
import { factNames, KINDS, titleOf } from "../base/kinds.js";
import { capitalized, listed, personName } from "../base/words.js";
import { personLink } from "../ui/links.js";
import { button, card } from "../ui/parts.js";
import { personActions, personDetails } from "../ui/person.js";
import { dayCard } from "./day.js";
import { idOf } from "./lanes.js";
import { versionActions, versionDetails } from "./version.js";

function contentOf(view, { person, version }) {
  if (!version) {
    const names = factNames(person.facts.flatMap(({ versions }) => versions));
    return [
      personLink(person),
      personDetails(person),
      view.editable && personActions(person, names, view.reload),
    ];
  }
  return [
    titleOf(version.kind, version.value ?? version.current?.[0]?.value),
    h("p", { class: "quiet" }, listed(capitalized(KINDS[version.kind].noun), personName(person))),
    versionDetails(version, view.shown.persons),
    view.editable && versionActions(view, person, version),
  ];
}

export function inspector(view) {
  const day = dayCard(view);
  const element = h(
    "div",
    { class: "inspector", tabindex: -1, onkeydown: ({ key }) => key === "Escape" && close() },
    day,
  );

  function close() {
    if (!view.selection) return;
    const { person, version } = view.selection;
    view.select(null);
    view.element.querySelector(`[data-key="${version ? idOf(version) : person.id}"]`)?.focus();
  }

  view.on("selection", () => {
    const hadFocus = element.contains(document.activeElement);
    if (view.selection) {
      const [title, ...content] = contentOf(view, view.selection);
      const closer = button("×", close, { class: "icon plain", "aria-label": "Close the details" });
      fill(element, card(title, closer, h("div", { class: "card-body" }, content)));
    } else {
      fill(element, day);
    }
    element.classList.toggle("selected", Boolean(view.selection));
    if (view.selection || hadFocus) element.focus({ preventScroll: true });
  });
  view.on("day", () => view.selection && view.select(null));
  return element;
}
