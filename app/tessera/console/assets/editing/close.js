// Ending a fact, for good or for a while.
import { titleOf } from "../base/kinds.js";
import { personName } from "../base/words.js";
import { Form } from "../ui/form.js";
import { openFactEditor } from "./fact-editor.js";
import { REASON, REPORTED_ON } from "./fact-form.js";
import { ownerIn, sendClose } from "./writes.js";

export function gapFields(from, until) {
  return [
    { name: from, label: "First day without it", type: "date", required: true },
    {
      name: until,
      label: "Resumes on",
      type: "date",
      hint: "Blank if it ends for good.",
      reworded: { empty_window: "It must resume after the first day without it." },
    },
  ];
}

export function closeFact(view, person, { kind, value, fact_id, version_id }) {
  const form = new Form({ as_of: view.asOf });
  const send = (close, options) =>
    sendClose(ownerIn(view, person, kind), { ...close, fact_id, expected_version: version_id }, options);
  openFactEditor({
    title: `End: ${titleOf(kind, value)}`,
    subtitle: personName(person),
    verb: "End it",
    saved: "The end is saved.",
    person,
    factId: fact_id,
    form,
    body: [form.group("When", gapFields("as_of", "until")), form.group("Grounds", [REASON, REPORTED_ON])],
    preview: (close) => send(close, { dry_run: true }),
    save: (close, key) => send(close, { key }),
    done: view.reload,
  });
}
