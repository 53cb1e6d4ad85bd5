// The household page. It keeps what is being looked at, and tells each part when that changes.
import { get, pathOf } from "../base/api.js";
import { isDate, today } from "../base/dates.js";
import { fill, h } from "../base/dom.js";
import { keepLatest } from "../base/latest.js";
import { rememberPlace } from "../base/places.js";
import { personLink } from "../ui/links.js";
import { failure, notice } from "../ui/notices.js";
import { differencesCard } from "./differences.js";
import { heading } from "./heading.js";
import { historyCard } from "./history.js";
import { inspector } from "./inspector.js";
import { monthsCard } from "./months.js";
import { fittingRange, including } from "./range.js";
import { timeControls } from "./time-controls.js";
import { timelineCard } from "./timeline.js";

/** The store leaves out what does not meet a membership, and that must not look like a lost write. */
function unlessShown({ person, receipt }, { persons }) {
  const versions = persons.flatMap(({ facts }) => facts.flatMap(({ versions }) => versions));
  if (versions.some(({ version_id }) => version_id === receipt.version_id)) return null;
  return notice(
    "warning",
    "Saved, but not shown here: its dates are outside the time that ",
    personLink(person),
    " belongs to this household. It is in their own history.",
  );
}

/**
 * `now` and `shown` are replies of /timelines: the latest, and the one at `knownAt`, which is null for now.
 * `selection` is null, {person} or {person, version}, where the version may be a proposal.
 * Parts listen for: day, moment (chosen), shown (it has arrived), rested (the slider has not moved on),
 * range, selection and reloaded.
 */
class View extends EventTarget {
  selection = null;
  problems = h("div");
  #saved = null;
  element = h("div", { class: "household" });

  constructor(now, shown, asOf) {
    super();
    Object.assign(this, { now, shown, asOf, id: now.id, path: pathOf("households", now.id) });
    this.knownAt = shown.known_at ?? null;
    this.range = including(fittingRange(now), asOf === today() ? null : asOf);
  }

  on(names, react) {
    for (const name of names.split(" ")) this.addEventListener(name, () => react());
  }

  #tell(name) {
    this.dispatchEvent(new Event(name));
  }

  #remember() {
    if (!this.element.isConnected) return;
    rememberPlace({ household: this.id, as_of: this.asOf !== today() && this.asOf, known_at: this.knownAt });
  }

  get editable() {
    return this.shown === this.now && !this.knownAt && this.now.active;
  }

  setDay(date) {
    this.asOf = date;
    this.#remember();
    const range = including(this.range, date);
    if (range !== this.range) this.setRange(range);
    this.#tell("day");
  }

  setRange(range) {
    this.range = range;
    this.#tell("range");
  }

  select(selection) {
    this.selection = selection;
    this.#tell("selection");
  }

  setMoment(knownAt) {
    this.knownAt = knownAt;
    this.#remember();
    this.#tell("moment");
    this.#fetchShown();
  }

  #fetchShown = keepLatest(
    this.element,
    async () => (this.knownAt ? get(`${this.path}/timelines`, { known_at: this.knownAt }) : this.now),
    (shown) => {
      this.shown = shown;
      const remark = this.#saved && unlessShown(this.#saved, shown);
      fill(this.problems, remark);
      if (remark) scrollTo(0, 0);
      this.#saved = null;
      if (this.selection) this.select(null);
      this.#tell("shown");
      if (!this.knownAt || shown.known_at === this.knownAt) this.#tell("rested");
    },
    (error) => fill(this.problems, failure(error)),
  );

  /** Reloads after a claim, whose receipt is missing if the user gave it up. */
  reloadWith(person, receipt) {
    this.#saved = receipt && { person, receipt };
    this.reload();
  }

  /** Reads the household afresh, and returns to now. */
  reload = keepLatest(
    this.element,
    () => get(`${this.path}/timelines`),
    (now) => {
      if (!this.now.persons.length) this.range = fittingRange(now);
      this.now = now;
      this.#tell("reloaded");
      this.setMoment(null);
    },
    (error) => fill(this.problems, failure(error)),
  );
}

export async function householdPage({ household, as_of: asOf, known_at }) {
  const path = `${pathOf("households", household)}/timelines`;
  const [now, then] = await Promise.all([get(path), known_at && get(path, { known_at })]);
  const view = new View(now, then || now, isDate(asOf) ? asOf : today());
  const differences = differencesCard(view);
  return fill(
    view.element,
    heading(view),
    timeControls(view),
    view.problems,
    h(
      "div",
      { class: "columns" },
      timelineCard(view),
      h("div", { class: "side" }, h("div", {}, inspector(view), differences.element)),
      monthsCard(view, differences.show),
      historyCard(view),
    ),
  );
}
