import { contexts } from "../examples.js";
import { card, note, passage, quoted } from "../parts.js";

export const title = "Search";
export const action = "Search";
export const fields = [{ name: "query", label: "Words to find" }];
export const invitation = [
  "What does the corpus say?",
  "Search its articles. A context narrows the search to the communities that fit.",
];
export const examples = [
  ["bass", "in a band", contexts.band],
  ["bass", "at the lake", contexts.lake],
].map(([query, hint, context]) =>
  ({ label: query, hint, needs: [query], state: { query, context } }));

export async function answer({ query, context }, ask) {
  const { results } = await ask("search", { query, context });
  return card(`Articles for ${quoted(query)}`, results.length
    ? results.map((hit) => passage(hit, () => "a"))
    : note(context ? "None in the communities that fit this context." : "None has these words."));
}
