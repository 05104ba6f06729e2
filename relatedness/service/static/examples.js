import { ask } from "./service.js";

export const contexts = {
  breakfast: "He brewed a hot cup of espresso to drink with breakfast.",
  code: "She wrote the program in an object-oriented language and compiled the source code.",
  voyage: "We sailed from Sumatra to Bali, past the volcanoes of Indonesia.",
  band: "The band played jazz, with drums and a piano.",
  lake: "Anglers catch trout and perch in the freshwater lake.",
  space: "The probe went into orbit close to the Sun.",
  screen: "Click the icon on the computer screen.",
};

const checked = new Map();

/** A view's examples, without those that need a term which this store lacks. */
export function examplesFor(view) {
  // The page is of use without examples, and the answer reports a service that is down.
  if (!checked.has(view)) checked.set(view, usable(view.examples).catch(() => []));
  return checked.get(view);
}

async function usable(examples) {
  const terms = [...new Set(examples.flatMap(({ needs }) => needs))];
  const { unknown } = await ask("matrix", { terms });
  return examples.filter(({ needs }) => !needs.some((term) => unknown.includes(term)));
}
