// The public API, which is all that the console talks to.
import { token } from "./session.js";

/** A refusal, with the members of its problem document. */
export class Problem extends Error {
  constructor({ detail, status, code, field, hint }) {
    super(detail);
    Object.assign(this, { status, code, field, hint });
  }
}

export function withoutBlanks(values) {
  return Object.fromEntries(Object.entries(values).filter(([, value]) => value != null && value !== ""));
}

export async function request(method, path, { query = {}, body, key } = {}) {
  const address = new URL(path, location.origin);
  address.search = new URLSearchParams(withoutBlanks(query));
  const headers = withoutBlanks({
    Authorization: `Bearer ${encodeURI(token())}`,
    "Content-Type": body && "application/json",
    "Idempotency-Key": key,
  });
  // no-store also sends Cache-Control: no-cache, so a read after a write is never answered by a replica.
  const reply = await fetch(address, {
    method,
    headers,
    body: JSON.stringify(body),
    cache: "no-store",
  }).catch(() => {
    throw new Problem({ detail: "Tessera cannot be reached", hint: "Check the connection, and try again." });
  });
  if (reply.ok) return reply.status === 204 ? null : reply.json();
  // A proxy's error page is not JSON.
  throw new Problem(
    await reply.json().catch(() => ({ status: reply.status, detail: `The reply was ${reply.status}` })),
  );
}

export function get(path, query) {
  return request("GET", path, { query });
}

export function post(path, body, key) {
  return request("POST", path, { body, key });
}

/** The path of a record. Ids come from the address, so they are escaped. */
export function pathOf(collection, id) {
  return `/v1/${collection}/${encodeURIComponent(id)}`;
}
