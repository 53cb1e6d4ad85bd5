// Accepting and rejecting a proposal.
import { pathOf, post } from "../base/api.js";
import { OPEN_END } from "../base/dates.js";
import { h } from "../base/dom.js";
import { titleOf } from "../base/kinds.js";
import { labelOf } from "../base/vocabularies.js";
import { authorName, listed, personName } from "../base/words.js";
import { describeBar } from "../ui/bars.js";
import { openEditor } from "../ui/dialog.js";
import { Form } from "../ui/form.js";
import { gapFields } from "./close.js";
import { openFactEditor } from "./fact-editor.js";
import { EVIDENCE, NOTE, REASON, SOURCE, VERIFIED, valueGroup, WINDOW } from "./fact-form.js";
import { sendClaim, sendClose } from "./writes.js";

export const proposalTitle = ({ kind, value, current }) => titleOf(kind, value ?? current[0]?.value);

function subtitle(person, { provenance }) {
  const proposer = listed(authorName(provenance.author), labelOf("source", provenance.source));
  return `${personName(person)} · Proposed by: ${proposer}`;
}

/** An acceptance tiles as the worker's own claim or close would, so that is what is previewed. */
function acceptanceForm(form, proposal, persons) {
  const { action, kind, fact_id } = proposal;
  if (action === "close") {
    return {
      body: [form.group("When", gapFields("valid_from", "valid_to")), form.group("Grounds", [REASON, NOTE])],
      preview: ({ valid_from, valid_to }) =>
        sendClose(proposal, { fact_id, as_of: valid_from, until: valid_to }, { dry_run: true }),
    };
  }
  return {
    body: [
      valueGroup(form, kind, persons),
      form.group("When", WINDOW),
      form.group("Grounds", [SOURCE, REASON, EVIDENCE, VERIFIED, NOTE]),
    ],
    preview: (claim) => sendClaim(proposal, { ...claim, fact_id }, { dry_run: true }),
  };
}

export function accept({ proposal, person, persons, done }) {
  const { id, value, valid_from, valid_to, provenance, current } = proposal;
  const { source, reason, note, evidence_ref } = provenance;
  const form = new Form({ value, valid_from, valid_to, source, reason, note, evidence_ref, verified: true });
  const unsaid = { valid_to: OPEN_END, expected_version: current[0]?.version_id };
  openFactEditor({
    title: `Accept${proposal.action === "close" ? " the end of" : ":"} ${proposalTitle(proposal)}`,
    subtitle: subtitle(person, proposal),
    verb: "Accept the proposal",
    saved: "The proposal is accepted.",
    person,
    factId: proposal.fact_id,
    form,
    ...acceptanceForm(form, proposal, persons),
    save: (acceptance, key) => post(`${pathOf("proposals", id)}/accept`, { ...unsaid, ...acceptance }, key),
    done,
  });
}

export function reject({ proposal, person, done }) {
  const form = new Form();
  openEditor({
    title: `Reject: ${proposalTitle(proposal)}`,
    subtitle: subtitle(person, proposal),
    verb: "Reject the proposal",
    saved: "The proposal is rejected.",
    form,
    body: [h("p", {}, describeBar(proposal)), form.group(null, [{ ...REASON, required: true }, NOTE])],
    save: (rejection, key) => post(`${pathOf("proposals", proposal.id)}/reject`, rejection, key),
    done,
  });
}
