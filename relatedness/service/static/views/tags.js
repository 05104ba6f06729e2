import { card, counted, decimal, html, note } from "../parts.js";

const MUSIC = "hip hop, 90\nrock, 140\nhip-hop, 55\nhiphop, 12\nfemale vocalists, 70\n" +
  "female vocalist, 18\nmale vocalists, 25\n80s, 60\n90s, 45\njazz, 50\nJazz, 6";
const PHOTOS = "photo, 120\nphotos, 40\nphoton, 3\nNew York City, 60\nNYC, 45\ncolor, 30\n" +
  "colour, 14\nAustria, 12\nAustralia, 20";

export const title = "Tags";
export const action = "Merge the tags";
export const fields = [{ name: "tags", label: "Tags, one to a line, as in “photo, 10”", rows: 8 }];
export const invitation = [
  "Which tags mean the same?",
  "Give tags, with or without weights, to see a cloud in which the variants are merged.",
];
export const examples = [["Music", "genres and decades", MUSIC], ["Photos", "places and colours", PHOTOS]]
  .map(([label, hint, tags]) => ({ label, hint, needs: ["music"], state: { tags, context: "" } }));

export async function answer({ tags: typed, context }, ask) {
  const { tags, suggestions } = await ask("tags", { tags: weights(typed), context });
  const groups = [...Map.groupBy(tags, ({ into }) => into).values()];
  const [most, least] = [tags[0], tags.at(-1)].map(({ total }) => Math.log1p(total));
  groups.sort(([a], [b]) => a.into.localeCompare(b.into));
  return [
    card(`${counted(tags.length, "tag")} in ${counted(groups.length, "group")}`,
      html("div", { class: "cloud" }, groups.map((members) =>
        group(members, (Math.log1p(members[0].total) - least) / (most - least || 1)))),
      groups.length < tags.length && note("Choose a tag with a + to see those merged into it.")),
    suggestions.length > 0 && card("Near misses", suggestions.map(({ tag, into, score, reason }) =>
      html("p", {}, html("bdi", {}, tag), " and ", html("bdi", {}, into), " ",
        html("span", { class: "quiet" }, `${decimal(score)} · ${reason}`)))),
  ];
}

/** A line is a tag and its weight, or some tags that count once each. */
function weights(typed) {
  const found = new Map();
  const lines = typed.split(/[\r\n]+/).map((line) =>
    line.split(/[,;\t]/).map((cell) => cell.trim()).filter(Boolean)).filter(({ length }) => length);
  if (/^tags?,(weight|count|frequency)$/i.test(lines[0])) lines.shift();
  const isNumber = (cell) => /^-?\d+(\.\d+)?$/.test(cell);
  for (const cells of lines) {
    const weighted = cells.length > 1 && cells.slice(1).every(isNumber);
    if (weighted && cells.length > 2) {
      throw new Error(`The weight of ${cells[0]} is unclear. Write it as in 1200 or 2.5.`);
    }
    for (const tag of weighted ? [cells[0]] : cells) {
      found.set(tag, (found.get(tag) ?? 0) + (weighted ? Number(cells[1]) : 1));
    }
  }
  if (!found.size) throw new Error("There are no tags. Give one to a line.");
  return Object.fromEntries(found);
}

function group(members, share) {
  const [{ into, total }] = members;
  const name = html("bdi", { class: "tag", "--share": share, title: total.toLocaleString("en") }, into);
  if (members.length === 1) return name;
  return html("details", {},
    html("summary", {}, name, html("sup", {}, `+${members.length - 1}`)),
    html("ul", {}, members.map(({ tag, weight, reason }) =>
      html("li", {}, html("bdi", {}, tag), " ",
        html("span", { class: "quiet" }, `${weight.toLocaleString("en")} ${reason}`)))));
}
