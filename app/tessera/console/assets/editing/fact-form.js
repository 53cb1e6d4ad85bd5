// The fields of a claim, shared by adding, correcting and accepting.
import { KINDS } from "../base/kinds.js";
import { choicesOf } from "../base/vocabularies.js";
import { capitalized, personName } from "../base/words.js";

export const REASON = { name: "reason", label: "Reason", vocabulary: "reason" };
export const REPORTED_ON = { name: "reported_on", label: "Reported on", type: "date" };
export const NOTE = { name: "note", label: "Note", wide: true };
export const SOURCE = { name: "source", label: "Source", vocabulary: "source", required: true };
export const EVIDENCE = { name: "evidence_ref", label: "Evidence" };
export const VERIFIED = { name: "verified", label: "I have verified this", type: "checkbox" };

export const WINDOW = [
  { name: "valid_from", label: "First day", type: "date", required: true },
  {
    name: "valid_to",
    label: "Last day",
    type: "last-day",
    hint: "Blank if it is ongoing.",
    reworded: { empty_window: "The last day must not come before the first." },
  },
];

/** A field that goes with one frequency stays out of the way until it is chosen, or holds something. */
function foldSchedule(form) {
  const frequency = form.fields.find(({ name }) => name === "value.frequency")?.control;
  const fold = () => {
    for (const { askedFor, element, control } of form.fields) {
      if (askedFor) element.hidden = askedFor !== frequency.value && !control.value;
    }
  };
  frequency?.addEventListener("input", fold);
  fold();
}

export function valueGroup(form, kind, persons) {
  const choices = persons.filter(({ active }) => active).map((person) => [person.id, personName(person)]);
  const fields = KINDS[kind].fields.map((field) => ({
    ...field,
    name: `value.${field.name}`,
    choices: field.type === "person" ? choices : undefined,
  }));
  const group = form.group(capitalized(KINDS[kind].noun), fields);
  foldSchedule(form);
  return group;
}

/** A preview need not wait for the source, which has no bearing on the tiling. */
export function withAnySource(claim) {
  return { source: choicesOf("source")[0]?.[0], ...claim };
}
