// The fields with which a reader chooses. Each keeps its value in the address.
import { h, t } from "./dom.js";
import { choice, choose } from "./state.js";

const AT_ONCE = 50;

/** @param {string} name @param {string} label @param {string[][]} options @param {string} usual */
export function selector(name, label, options, usual = "") {
  const select = /** @type {HTMLSelectElement} */ (h("select", { name, id: `choose-${name}` },
    options.map(([value, text]) => h("option", { value, selected: value === (choice(name) || usual) }, text))));
  select.addEventListener("change", () => choose({ [name]: select.value, most: "" }));
  return h("label", {}, h("span", {}, label), select);
}

/** @param {string} name @param {string} label */
export function toggle(name, label) {
  const box = /** @type {HTMLInputElement} */ (h("input",
    { type: "checkbox", name, id: `choose-${name}`, checked: !!choice(name) }));
  box.addEventListener("change", () => choose({ [name]: box.checked ? "1" : "" }));
  return h("label.toggle", {}, box, label);
}

/** @param {string} label @param {string} placeholder */
export function searchField(label, placeholder) {
  const field = /** @type {HTMLInputElement} */ (h("input",
    { type: "search", name: "q", id: "choose-q", value: choice("q"), placeholder }));
  field.addEventListener("input", () => choose({ q: field.value, most: "", check: "" }, true));
  return h("label.grow", {}, h("span", {}, label), field);
}

/** Whether some texts hold every word that was searched for. A comma starts another set of words. */
export function searchTest() {
  const sets = choice("q").toLowerCase().split(",").flatMap((part) => (part.trim() ? [part.trim().split(/\s+/)] : []));
  return (/** @type {string[]} */ texts) => {
    const text = sets.length ? texts.join(" ").toLowerCase() : "";
    return !sets.length || sets.some((words) => words.every((word) => text.includes(word)));
  };
}

/**
 * The start of a long list, and a button for more of it.
 * @template T
 * @param {T[]} list @returns {[T[], Child]}
 */
export function firstPage(list) {
  const most = Math.max(Number(choice("most")) || 0, AT_ONCE);
  const more = h("button.more", { type: "button", id: "more" }, t("site.more", { count: list.length - most }));
  more.addEventListener("click", () => choose({ most: String(most + AT_ONCE) }));
  return [list.slice(0, most), list.length > most && more];
}
