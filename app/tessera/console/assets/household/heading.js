// The household's name, its holds, and what may be done to it as a whole.
import { get } from "../base/api.js";
import { h, refill } from "../base/dom.js";
import { can } from "../base/session.js";
import { labelOf } from "../base/vocabularies.js";
import { count, householdName, listed } from "../base/words.js";
import { editHousehold } from "../editing/identity.js";
import { addMember } from "../editing/member.js";
import { placeHold, redact } from "../editing/steward.js";
import { failure } from "../ui/notices.js";
import { badge, button, pageHead } from "../ui/parts.js";

function offered(view) {
  const subject = { collection: "households", id: view.id, name: householdName(view.now) };
  const offer = (right, label, act, look) =>
    can(right) && button(label, act, { "data-key": label, class: look });
  return [
    offer("erase", "Place a hold", () => placeHold(subject, view.reload)),
    offer("erase", "Redact household", () => redact(subject, view.reload), "danger"),
    offer("write", "Edit details", () => editHousehold(view.now, view.reload)),
    offer("write", "Add a member", () => addMember(view), "primary"),
  ];
}

export function heading(view) {
  const element = h("div");
  let holds = [];

  function draw() {
    const { external_id, persons, proposals, moments, active } = view.shown;
    const summary = listed(
      external_id,
      count(persons.length, "person", "people"),
      count(moments.length, "change"),
    );
    const badges = [
      !active && badge("Erased", "dark"),
      proposals.length > 0 && badge(`${count(proposals.length, "proposal")} waiting`),
      [...new Set(holds.map(({ reason }) => reason))].map((reason) =>
        badge(`On hold: ${labelOf("hold_reason", reason)}`, "warning"),
      ),
    ];
    refill(element, pageHead(householdName(view.shown), [summary, badges], view.editable && offered(view)));
  }

  async function fetchHolds() {
    if (!can("erase")) return;
    try {
      holds = (await get("/v1/holds", { household_id: view.id })).items;
      draw();
    } catch (error) {
      view.problems.append(failure(error));
    }
  }

  view.on("shown", draw);
  view.on("reloaded", fetchHolds);
  draw();
  fetchHolds();
  return element;
}
