// Sorts a household's versions and proposals into one lane for each fact, grouped by person.
import { KINDS } from "../base/kinds.js";

const KIND_ORDER = Object.keys(KINDS);

function lanesOf(person, proposals) {
  const lanes = new Map(person.facts.map((fact) => [fact.fact_id, { ...fact, proposals: [] }]));
  for (const proposal of proposals.filter(({ person_id }) => person_id === person.id)) {
    const { fact_id, kind } = proposal;
    if (!lanes.has(fact_id)) lanes.set(fact_id, { fact_id, kind, versions: [], proposals: [] });
    lanes.get(fact_id).proposals.push(proposal);
  }
  // A lane takes its name from its last value.
  return [...lanes.values()].map((lane) => ({
    ...lane,
    value: (lane.versions.at(-1) ?? lane.proposals[0]).value,
  }));
}

function groupsOf({ persons, proposals }) {
  return persons.map((person) => ({ person, known: true, lanes: lanesOf(person, proposals) }));
}

const byId = (items, idOf) => new Map(items.map((item) => [idOf(item), item]));
const inKindOrder = (a, b) =>
  KIND_ORDER.indexOf(a.kind) - KIND_ORDER.indexOf(b.kind) || a.fact_id.localeCompare(b.fact_id);

/** What was learned only later keeps an empty lane, so that nothing jumps while the slider moves. */
export function groupsShown(now, shown) {
  const emptied = (lane) => ({ ...lane, versions: [], proposals: [] });
  const groups = byId(
    groupsOf(now).map(({ person, lanes }) => ({ person, known: false, lanes: lanes.map(emptied) })),
    ({ person }) => person.id,
  );
  for (const group of groupsOf(shown)) {
    const later = groups.get(group.person.id)?.lanes ?? [];
    const lanes = byId([...later, ...group.lanes], ({ fact_id }) => fact_id);
    groups.set(group.person.id, { ...group, lanes: [...lanes.values()] });
  }
  return [...groups.values()].map((group) => ({ ...group, lanes: group.lanes.sort(inKindOrder) }));
}

/** The versions share a row. Proposals go below, each in the first row where it covers no other. */
export function rowsOf({ versions, proposals }) {
  const rows = [];
  for (const proposal of proposals.toSorted((a, b) => a.valid_from.localeCompare(b.valid_from))) {
    const free = rows.find((row) => row.at(-1).valid_to && row.at(-1).valid_to <= proposal.valid_from);
    if (free) free.push(proposal);
    else rows.push([proposal]);
  }
  return versions.length || !rows.length ? [versions, ...rows] : rows;
}

/** A proposal has no version_id. */
export const idOf = (version) => version.version_id ?? version.id;
