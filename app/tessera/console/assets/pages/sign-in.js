import { h } from "../base/dom.js";
import { beginSignIn, signInSettings } from "../base/pkce.js";
import { revisit } from "../base/places.js";
import { keepToken } from "../base/session.js";
import { Form } from "../ui/form.js";
import { failure, notice } from "../ui/notices.js";
import { button } from "../ui/parts.js";

function withLocalToken() {
  const form = new Form();
  const submit = (event) => {
    event.preventDefault();
    if (!form.isFilledIn()) return;
    keepToken(form.read().token);
    revisit();
  };
  return h(
    "form",
    { novalidate: true, onsubmit: submit },
    h(
      "p",
      {},
      "Open the link that ",
      h("code", {}, "tessera serve"),
      " printed, or paste a token from ",
      h("code", {}, "tessera token --role worker --sub NAME"),
      ".",
    ),
    form.group(null, [{ name: "token", label: "Token", type: "secret", required: true, wide: true }]),
    h("button", { type: "submit", class: "primary" }, "Sign in"),
  );
}

function withIssuer(settings) {
  if (!settings.authorization_endpoint) {
    return notice("danger", "The identity provider cannot be reached. Reload the page to try again.");
  }
  if (!isSecureContext) return notice("danger", "Signing in needs the console to be served over HTTPS.");
  return [
    h("p", {}, `You will sign in at ${new URL(settings.issuer).host}, and come back here.`),
    button("Sign in", () => beginSignIn(settings), { class: "primary" }),
  ];
}

export async function signInPage(error) {
  const way = await signInSettings().then(
    (settings) => (settings.issuer ? withIssuer(settings) : withLocalToken()),
    failure,
  );
  return h(
    "div",
    { class: "card narrow" },
    h("h1", {}, "Sign in to Tessera"),
    error && notice("danger", error.message),
    way,
  );
}
