// Holds and redaction. A `subject` is {collection, id, name}, and may know some `factNames`.
import { pathOf, post } from "../base/api.js";
import { showMoment } from "../base/dates.js";
import { fill, h } from "../base/dom.js";
import { KINDS } from "../base/kinds.js";
import { choicesOf, labelOf } from "../base/vocabularies.js";
import { capitalized, shortId } from "../base/words.js";
import { openEditor } from "../ui/dialog.js";
import { Form } from "../ui/form.js";
import { failure, notice } from "../ui/notices.js";
import { quiet, table } from "../ui/parts.js";

const reasonFrom = (vocabulary) => ({ name: "reason", label: "Reason", vocabulary, required: true });
const IDENTITIES = { person: "Name, date of birth and SSN", household: "Household name and external id" };
const UNDERSTOOD = {
  name: "understood",
  label: "I understand that this cannot be undone",
  type: "checkbox",
  required: true,
  wide: true,
};

export function placeHold({ collection, id, name }, done) {
  const form = new Form();
  openEditor({
    title: "Place a hold",
    subtitle: name,
    verb: "Place the hold",
    saved: "The hold is in force.",
    form,
    body: [
      h("p", {}, "Nothing that a hold covers can be erased until it is released."),
      form.group(null, [reasonFrom("hold_reason")]),
    ],
    save: (hold, key) => post(`${pathOf(collection, id)}/holds`, hold, key),
    done,
  });
}

export function releaseHold(hold, done) {
  openEditor({
    title: "Release the hold",
    subtitle: `${labelOf("hold_reason", hold.reason)}, placed by ${hold.placed_by}`,
    verb: "Release it",
    saved: "The hold is released.",
    form: new Form(),
    body: h("p", {}, "What it covers can be erased again, unless another hold covers that too."),
    save: (_, key) => post(`${pathOf("holds", hold.id)}/release`, undefined, key),
    done,
  });
}

function dryRunReport({ entities, holds }, factNames) {
  const what = ({ kind, id }) => IDENTITIES[kind] ?? factNames?.get(id) ?? capitalized(KINDS[kind].noun);
  return [
    holds.length > 0 &&
      notice(
        "danger",
        h("strong", {}, "A hold stops this redaction."),
        holds.map((hold) =>
          h(
            "p",
            {},
            `${labelOf("hold_reason", hold.reason)}, placed by ${hold.placed_by} on ${showMoment(hold.placed_at)}`,
          ),
        ),
      ),
    h("h3", {}, "Dry run: what would be destroyed"),
    table(
      "What would be destroyed",
      [
        { name: "What", cell: what },
        { name: "Kind", cell: ({ kind }) => capitalized(KINDS[kind]?.noun ?? kind) },
        { name: "Id", cell: ({ id }) => h("code", { title: id }, shortId(id)) },
      ],
      entities.filter(({ shredded_at }) => !shredded_at),
    ),
    h(
      "p",
      { class: "hint" },
      "Every value that these ever had goes, with its notes. Dates, authors and reason codes stay as proof.",
    ),
  ];
}

export async function redact({ collection, id, name, factNames }, done) {
  const path = `${pathOf(collection, id)}/redact`;
  const form = new Form();
  const report = h("div", { class: "report", "aria-live": "polite" }, quiet("Making a dry run…"));
  const { confirm } = openEditor({
    title: "Redact",
    subtitle: name,
    verb: "Redact permanently",
    danger: true,
    saved: "The redaction is done.",
    form,
    body: [report, form.group(null, [reasonFrom("redaction_reason"), UNDERSTOOD])],
    save: ({ reason }, key) => post(path, { reason }, key),
    done,
  });
  confirm.disabled = true;
  try {
    // What a redaction covers does not depend on its reason, which the steward has yet to choose.
    const dryRun = await post(path, { reason: choicesOf("redaction_reason")[0]?.[0], dry_run: true });
    fill(report, dryRunReport(dryRun, factNames));
    confirm.disabled = dryRun.holds.length > 0;
  } catch (error) {
    fill(report, failure(error));
  }
}
