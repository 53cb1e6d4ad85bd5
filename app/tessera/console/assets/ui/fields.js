// One labelled control, from a description such as {name, label, type, vocabulary, required, hint}.
import { addDays, OPEN_END } from "../base/dates.js";
import { fill, h, newId } from "../base/dom.js";
import { choicesOf, labelOf } from "../base/vocabularies.js";

const YES_NO = [
  ["true", "Yes"],
  ["false", "No"],
];
const INPUTS = {
  date: { type: "date", max: OPEN_END },
  // People give the last day that is included, and the API takes the first that is not.
  "last-day": { type: "date", max: OPEN_END },
  money: { inputmode: "decimal" },
  quantity: { inputmode: "decimal" },
  checkbox: { type: "checkbox" },
  secret: { type: "password" },
};
// Only commas that can be nothing but thousands are dropped. The store refuses the rest.
const TYPED_MONEY = /^-?\$?\s*(\d+|[1-9]\d{0,2}(,\d{3})+)(\.\d*)?$/;

function choicesFor({ type, vocabulary, choices }, initial) {
  const offered = type === "yes-no" ? YES_NO : vocabulary ? choicesOf(vocabulary) : choices;
  if (!offered || initial == null || offered.some(([value]) => value === String(initial))) return offered;
  // What is stored stays chosen, even a retired code, so that saving never drops it unseen.
  return [...offered, [initial, vocabulary ? `${labelOf(vocabulary, initial)} (retired)` : initial]];
}

function controlFor(description, initial, attributes) {
  const choices = choicesFor(description, initial);
  if (!choices) return h("input", { autocomplete: "off", ...INPUTS[description.type], ...attributes });
  const blank = description.blank ?? (description.required ? "Choose…" : "Not stated");
  return h(
    "select",
    attributes,
    [["", blank], ...choices].map(([value, label]) => h("option", { value }, label)),
  );
}

function entered(control, type) {
  if (type === "checkbox") return control.checked;
  const text = control.value.trim();
  if (!text) return undefined;
  if (type === "last-day") return text < OPEN_END ? addDays(text, 1) : text;
  if (type === "yes-no") return text === "true";
  return type === "money" && TYPED_MONEY.test(text) ? text.replace(/[$,\s]/g, "") : text;
}

export function field(description, initial) {
  const { name, label, type, required, hint, wide } = description;
  const id = newId();
  const control = controlFor(description, initial, { id, name, required, "aria-describedby": `${id}-about` });
  if (type === "checkbox") control.checked = Boolean(initial);
  else if (initial != null) control.value = type === "last-day" ? addDays(initial, -1) : initial;
  const error = h("p", { class: "error" });
  const element = h(
    "div",
    { class: `field ${type ?? ""} ${wide ? "wide" : ""} ${required ? "required" : ""}` },
    h("label", { for: id }, label),
    control,
    h("div", { id: `${id}-about` }, error, hint && h("p", { class: "hint" }, hint)),
  );

  function showError(text) {
    fill(error, text);
    control.setAttribute("aria-invalid", String(Boolean(text)));
    if (text) element.hidden = false;
  }

  return { ...description, element, control, showError, read: () => entered(control, type) };
}
