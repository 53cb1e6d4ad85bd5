// The store's codes, with their labels.
import { get } from "./api.js";
import { spelledOut } from "./words.js";

let vocabularies = new Map();

export async function loadVocabularies() {
  const { items } = await get("/v1/vocabularies");
  vocabularies = Map.groupBy(items, (item) => item.vocabulary);
}

export function labelOf(vocabulary, code) {
  if (!code) return null;
  return vocabularies.get(vocabulary)?.find((item) => item.code === code)?.label ?? spelledOut(code);
}

/** The live codes, as [code, label]. */
export function choicesOf(vocabulary) {
  return (vocabularies.get(vocabulary) ?? [])
    .filter((item) => !item.retired)
    .map((item) => [item.code, item.label]);
}
