// Signing in with an OpenID Connect issuer: authorization code with PKCE (RFC 7636).
import { base64Url, randomText } from "./random.js";
import { keepToken } from "./session.js";

const ATTEMPT = "tessera.sign-in";
const SIGNED_OUT = "tessera.signed-out";
const REDIRECT_URI = `${location.origin}/console/`;

export async function signInSettings() {
  return (await fetch("/console/sign-in.json")).json();
}

/** The issuer's own session outlives ours, and must not let in whoever comes next to this desk. */
export function askAgainNextTime() {
  localStorage.setItem(SIGNED_OUT, "yes");
}

export async function beginSignIn(settings) {
  const attempt = { settings, state: randomText(), verifier: randomText(), place: location.hash };
  sessionStorage.setItem(ATTEMPT, JSON.stringify(attempt));
  const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(attempt.verifier));
  const address = new URL(settings.authorization_endpoint);
  const asked = {
    response_type: "code",
    client_id: settings.client_id,
    scope: settings.scope,
    redirect_uri: REDIRECT_URI,
    state: attempt.state,
    code_challenge: base64Url(new Uint8Array(digest)),
    code_challenge_method: "S256",
    ...(localStorage.getItem(SIGNED_OUT) && { prompt: "login" }),
  };
  for (const [name, value] of Object.entries(asked)) address.searchParams.set(name, value);
  location.assign(address);
}

/** Does nothing unless the issuer has just sent the browser back. */
export async function finishSignIn() {
  const answer = new URLSearchParams(location.search);
  if (!answer.has("code") && !answer.has("error")) return;
  const attempt = JSON.parse(sessionStorage.getItem(ATTEMPT));
  sessionStorage.removeItem(ATTEMPT);
  history.replaceState(null, "", REDIRECT_URI + (attempt?.place ?? ""));
  if (!attempt || answer.get("state") !== attempt.state)
    throw new Error("That sign-in was not begun in this tab.");
  if (answer.has("error")) throw new Error(`The identity provider refused: ${answer.get("error")}.`);
  keepToken(await redeem(answer.get("code"), attempt));
  localStorage.removeItem(SIGNED_OUT);
}

async function redeem(code, { settings, verifier }) {
  const body = new URLSearchParams({
    grant_type: "authorization_code",
    code,
    code_verifier: verifier,
    client_id: settings.client_id,
    redirect_uri: REDIRECT_URI,
  });
  const granted = await fetch(settings.token_endpoint, { method: "POST", body })
    .then((reply) => reply.json())
    .catch(() => ({ error: "it cannot be reached, or does not allow this origin" }));
  if (!granted.access_token) throw new Error(`The identity provider gave no token: ${granted.error}.`);
  return granted.access_token;
}
