// All that a reader chooses is in the address, so that every view has a link, and Back undoes each choice.

const chosen = () => new URLSearchParams(location.hash.slice(1));

/** @param {string} name */
export const choice = (name) => chosen().get(name) ?? "";

/** The address of this view with some choices changed. @param {Patch} patch */
export function link(patch) {
  const choices = Object.entries({ ...Object.fromEntries(chosen()), ...patch }).filter(([, value]) => value);
  return `#${String(new URLSearchParams(choices)) || "view="}`; // a bare # would scroll to the top
}

/** The address with these choices and no other. @param {Patch} choices */
export const freshLink = (choices) =>
  link({ ...Object.fromEntries([...chosen().keys()].map((name) => [name, ""])), ...choices });

/** @param {Patch} patch @param {boolean} isTyping  a text is one step of the history, however many keys it took */
export function choose(patch, isTyping = false) {
  if (link(patch) === link({})) return;
  history[isTyping && history.state?.isTyping ? "replaceState" : "pushState"]({ isTyping }, "", link(patch));
  dispatchEvent(new Event("choice"));
}
