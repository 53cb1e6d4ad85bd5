import { h } from "../base/dom.js";
import { Form } from "./form.js";
import { pagedList } from "./paged.js";

/** A paged list under its filters. `load(filters, after)` gives a page. */
export function filteredList(fields, load, draw) {
  const form = new Form();
  let filters = {};
  const list = pagedList((after) => load(filters, after), draw);

  function apply(event) {
    event.preventDefault();
    form.clearErrors();
    try {
      filters = form.read();
      list.reload();
    } catch (error) {
      form.showError(error);
    }
  }

  list.reload();
  const element = h(
    "div",
    { class: "card" },
    h(
      "form",
      { class: "filters", novalidate: true, onsubmit: apply },
      form.group(null, fields),
      h("button", { type: "submit" }, "Filter"),
      form.problems,
    ),
    list.element,
  );

  /** After a write, which may have taken away the row that had the focus. */
  async function reload() {
    await list.reload();
    list.element.focus({ preventScroll: true });
  }

  return { element, reload };
}
