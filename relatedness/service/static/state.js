// The state lives in the URL's fragment, which has room for a long context and reaches no log.

export const current = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

export const address = (state) =>
  `#${new URLSearchParams(Object.entries(state).filter(([, value]) => (value ?? "") !== ""))}`;

export const changed = (changes) => address({ ...current(), ...changes });
