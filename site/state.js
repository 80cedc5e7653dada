// All that a reader chooses is in the address, so that every view has a link.
import { systems } from "./data.js";
import { h, systemTitle, t } from "./dom.js";

const chosen = () => new URLSearchParams(location.hash.slice(1));

/** @param {string} name */
export const choice = (name) => chosen().get(name) ?? "";

/** The address of this view with some choices changed. @param {Patch} patch */
export function link(patch) {
  const choices = chosen();
  choices.set("view", choice("view") || "matrix"); // a bare # would scroll to the top
  for (const [name, value] of Object.entries(patch)) {
    if (value) choices.set(name, value);
    else choices.delete(name);
  }
  return `#${choices}`;
}

/** @param {Patch} patch */
export function choose(patch) {
  history.replaceState(null, "", link(patch));
  dispatchEvent(new Event("choice"));
}

/** @param {string} name @param {string} label @param {string[][]} options @param {string} usual */
export function selector(name, label, options, usual = "") {
  const select = /** @type {HTMLSelectElement} */ (h("select", { name },
    options.map(([value, text]) => h("option", { value, selected: value === (choice(name) || usual) }, text))));
  select.addEventListener("change", () => choose({ [name]: select.value }));
  return h("label", {}, h("span", {}, label), select);
}

/** @param {string} name @param {string} label */
export function toggle(name, label) {
  const box = /** @type {HTMLInputElement} */ (h("input", { type: "checkbox", name, checked: !!choice(name) }));
  box.addEventListener("change", () => choose({ [name]: box.checked ? "1" : "" }));
  return h("label.toggle", {}, box, label);
}

export function rowFilters() {
  const field = /** @type {HTMLInputElement} */ (h("input",
    { type: "search", name: "q", value: choice("q"), placeholder: t("site.search_hint") }));
  field.addEventListener("input", () => choose({ q: field.value }));
  const options = [["", t("site.all")], ...systems.map((os) => [os, systemTitle(os)])];
  return [
    h("label.grow", {}, h("span", {}, t("site.search")), field),
    systems.length > 1 && selector("os", t("site.system"), options),
  ];
}

/** Whether a row passes rowFilters: any of the words is enough. @returns {(row: Row) => boolean} */
export function rowFilter() {
  const os = choice("os"), words = choice("q").toLowerCase().split(/[\s,]+/).filter(Boolean);
  return (row) => {
    const text = [row.harness, ...row.facts.slice(0, 2), ...row.mechanisms].join(" ").toLowerCase();
    return (!os || row.os === os) && (!words.length || words.some((word) => text.includes(word)));
  };
}
