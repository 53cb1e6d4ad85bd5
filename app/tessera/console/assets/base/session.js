// Who is signed in. The token lasts as long as the tab.
import { currentPlace, rememberPlace } from "./places.js";

const TOKEN = "tessera.token";

/** `caller` is the reply of /v1/whoami. */
export const session = { caller: null };

export function token() {
  return sessionStorage.getItem(TOKEN);
}

export function keepToken(text) {
  sessionStorage.setItem(TOKEN, text);
  session.caller = null;
}

export function forgetToken() {
  sessionStorage.removeItem(TOKEN);
  session.caller = null;
}

export function takeTokenFromAddress() {
  const { token: given, ...rest } = currentPlace();
  if (given === undefined) return;
  rememberPlace(rest);
  keepToken(given);
}

/** Decides only what is offered. The store decides what is allowed. */
export function can(right) {
  return session.caller?.rights.includes(right) ?? false;
}
