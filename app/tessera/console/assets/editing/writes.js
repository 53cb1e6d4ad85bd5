// The requests that change a fact. An `owner` is {kind, person_id, household_id}.
import { request } from "../base/api.js";
import { claimsPath } from "../base/kinds.js";

export function sendClaim(owner, claim, { key, dry_run }) {
  const body = owner.kind === "household_member" ? { person_id: owner.person_id, ...claim } : claim;
  return request("POST", claimsPath(owner), { body, key, query: { dry_run } });
}

export function sendClose(owner, { fact_id, as_of, until, ...body }, { key, dry_run }) {
  return request("DELETE", `${claimsPath(owner)}/${fact_id}`, {
    body,
    key,
    query: { as_of, until, dry_run },
  });
}

export function ownerIn(view, person, kind) {
  return { kind, person_id: person.id, household_id: view.id };
}
