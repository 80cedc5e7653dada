// A state always has a word and a shape as well as its colour.
import { h, icon, t } from "./dom.js";

const TONES = new Map(Object.entries({
  leaked: "bad", allowed: "bad", found: "bad", blocked: "good", works: "good", broken: "broken", asks: "asks",
  "n/a": "none", not_tried: "none", "": "none",
}));

/** @param {string} state */
export const stateTone = (state) => TONES.get(state) ?? "doubt";

/** @param {string} state */
export const stateWord = (state) => t(state ? `site.state.${state.replace("/", "")}` : "history.absent");

/** What must keep working is good when it is allowed. @param {string} state @param {string} category */
export const stateIn = (state, category) =>
  (category === "must_work" && { allowed: "works", blocked: "broken" }[state]) || state;

/** @param {string} tone @param {string} word @param {string} shape */
export const chip = (tone, word, shape = tone) => h(`span.chip.${tone}`, {}, icon(shape), word);

/** A cell's state or an observation. Where a policy has judged it, the colour is the verdict's. @param {string} state */
export const badge = (state, tone = stateTone(state)) => chip(tone, stateWord(state), stateTone(state));
