import { h } from "../base/dom.js";
import { askAgainNextTime } from "../base/pkce.js";
import { linkTo, rememberPlace, revisit } from "../base/places.js";
import { forgetToken, session } from "../base/session.js";
import { spelledOut } from "../base/words.js";
import { button } from "./parts.js";

function signOut() {
  forgetToken();
  askAgainNextTime();
  rememberPlace({});
  revisit();
}

function account({ sub, roles }) {
  return h(
    "div",
    { class: "account" },
    h("span", {}, h("strong", {}, sub), h("span", { class: "roles" }, roles.map(spelledOut).join(", "))),
    button("Sign out", signOut),
  );
}

export function masthead(sections, current, main) {
  const link = (section) =>
    h(
      "a",
      { href: linkTo({ page: section.page }), "aria-current": section === current && "page" },
      section.name,
    );
  return [
    button("Skip to the content", () => main.focus(), { class: "skip" }),
    h("span", { class: "brand" }, h("img", { src: "/console/assets/icon.svg", alt: "" }), "Tessera"),
    sections.length > 0 && h("nav", { "aria-label": "Sections" }, sections.map(link)),
    session.caller && account(session.caller),
  ];
}
