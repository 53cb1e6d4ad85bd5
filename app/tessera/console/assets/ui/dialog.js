// Modal dialogs.
import { fill, h, newId } from "../base/dom.js";
import { randomText } from "../base/random.js";
import { announce, inWords } from "./notices.js";
import { actions, button } from "./parts.js";

export function openDialog({ title, subtitle, wide }, ...content) {
  const id = newId();
  const dialog = h(
    "dialog",
    { "aria-labelledby": id, class: wide && "wide", onclose: () => dialog.remove() },
    h(
      "div",
      { class: "dialog-head" },
      h("h2", { id }, title),
      subtitle && h("p", { class: "quiet" }, subtitle),
    ),
    content,
  );
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/**
 * A dialog that makes one write. `save(values, key)` sends it, `saved` announces it, and `done` gets
 * the reply. The idempotency key lasts as long as the dialog, so neither a double click nor a retry
 * after a lost reply writes twice. `explain(error)` may give a notice in place of the error's own.
 */
export function openEditor({ form, body, pinned, verb, danger, save, saved, done, explain, ...heading }) {
  const key = randomText();
  const confirm = h("button", { type: "submit", class: danger ? "danger filled" : "primary" }, verb);
  const element = h(
    "form",
    { novalidate: true, onsubmit: submit },
    h("div", { class: "dialog-body" }, body),
    pinned,
    h(
      "div",
      { class: "dialog-foot" },
      form.problems,
      actions(
        button("Cancel", () => dialog.close()),
        confirm,
      ),
    ),
  );
  const dialog = openDialog(heading, element);

  async function submit(event) {
    event.preventDefault();
    if (confirm.ariaDisabled || !form.isFilledIn()) return;
    confirm.ariaDisabled = "true";
    try {
      const reply = await save(form.read(), key);
      dialog.close();
      announce(saved);
      done(reply);
    } catch (error) {
      if (!dialog.open) announce(`Not saved. ${inWords(error)}`);
      const explained = await explain?.(error);
      if (explained) fill(form.problems, explained);
      else form.showError(error);
      confirm.ariaDisabled = null;
    }
  }

  return { dialog, confirm };
}
