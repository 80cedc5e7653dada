// Every node is made here, and every text becomes a text node: nothing is ever parsed as markup.
import { labels } from "./pool.js";

/** A message, with its placeholders filled. @param {string} key @param {Attributes} values */
export function t(key, values = {}) {
  return (labels.get(key) ?? key).replace(/\{(\w+)\}/g, (_, name) => String(values[name] ?? ""));
}

/** @param {Element} parent @param {Child} child */
function append(parent, child) {
  if (Array.isArray(child)) child.forEach((each) => append(parent, each));
  else if (child) parent.append(child);
}

/** @param {Element} parent @param {Child} children */
export function refill(parent, children) {
  parent.replaceChildren();
  append(parent, children);
}

/**
 * @template {Element} E
 * @param {E} element @param {string[]} classes @param {Attributes} attributes @param {Child} children
 */
function dress(element, classes, attributes, children) {
  for (const [name, value] of Object.entries(attributes))
    if (value !== undefined && value !== false) element.setAttribute(name, String(value));
  element.classList.add(...classes.filter(Boolean));
  append(element, children);
  return element;
}

/** An element, as `p.note`. @param {string} name @param {Attributes} attributes @param {Child[]} children */
export function h(name, attributes = {}, ...children) {
  const [tag, ...classes] = name.split(".");
  return dress(document.createElement(tag), classes, attributes, children);
}

/** The same in a drawing. @param {string} name @param {Attributes} attributes @param {Child[]} children */
export function svg(name, attributes = {}, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  return dress(element, classes, attributes, children);
}

/** @type {Record<string, string>} */
const ICONS = {
  bad: "M4 12 12 4M5.5 4H12v6.5",
  good: "m3 8.5 3.5 3.5L13 4.5",
  none: "M4.5 8h7",
  doubt: "M5.2 5.5a2.8 2.8 0 1 1 4.2 2.4C8.5 8.4 8 9 8 10m0 3.2v.1",
  asks: "M2.5 3h11v7.5H8L5 13.5v-3H2.5z",
  old: "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2m0 3v3l2 1.5",
  broken: "m4 4 8 8m0-8-8 8",
  logo: "M3 1.5h10M3 14.5h10M4 1.5c0 4 4 4.5 4 6.5s-4 2.5-4 6.5m8-13c0 4-4 4.5-4 6.5s4 2.5 4 6.5M6 13h4",
  theme: "M13.5 9.5a6 6 0 1 1-7-7 5 5 0 0 0 7 7",
};

/** @param {string} name */
export const icon = (name) =>
  svg("svg.icon", { viewBox: "0 0 16 16", "aria-hidden": "true" }, svg("path", { d: ICONS[name] }));

/** @param {string} name @param {string} label @param {() => void} action */
export function iconButton(name, label, action) {
  const button = h("button.round", { type: "button", "aria-label": label, title: label }, icon(name));
  button.addEventListener("click", action);
  return button;
}

const COMMAND = /(?<=")sandgauge [^"]+/, TABLE = /(?<=^|\s)\[[a-z]+\.[^\s\]]+\]/;
const NAME = /(?<=^|[\s([])(?:~\/|\$PWD\/|\.{0,2}\/|--|[a-z]+\.[a-zA-Z])[^\s,;()]*[^\s,;.:()\]]/;
const LITERAL = new RegExp(`(${COMMAND.source}|${TABLE.source}|${NAME.source})`);

/** Paths, ids and options in a sentence, set apart so that they can be told from its words. @param {string} text */
export const prose = (text) => text.split(LITERAL).map((part, at) => (at % 2 ? h("code", {}, part) : part));

/** @param {(string | false | undefined)[]} parts */
export const dotted = (...parts) => parts.filter(Boolean).join(" · ");

/** A term of a list, unless it has no value. @param {string} name @param {Child} value */
export const pair = (name, value) => !!value && [h("dt", {}, name), h("dd", {}, value)];

/** @param {Child[]} children */
export const emptyNote = (...children) => h("div.empty", {}, children);

/** @param {Child} title @param {(string | false)[]} facts */
export const heading = (title, facts) =>
  [h("h1", {}, title), h("ul.summary", {}, facts.map((fact) => fact && h("li", {}, fact)))];

/**
 * @template T
 * @param {T[]} list @param {(item: T) => string} keyOf
 */
export function groupBy(list, keyOf) {
  /** @type {Map<string, T[]>} */
  const groups = new Map();
  for (const item of list) {
    if (!groups.has(keyOf(item))) groups.set(keyOf(item), []);
    groups.get(keyOf(item))?.push(item);
  }
  return groups;
}

/** @param {string} os */
export const systemTitle = (os) =>
  ["Linux", "macOS", "Windows"].find((name) => name.toLowerCase() === os.replace("darwin", "macos")) ?? os;

/** @param {string} run */
export const runTitle = (run) =>
  run.replace(/^(\d{4}-\d\d-\d\d)T(\d\d)[-:](\d\d)[-:](\d\d)Z/, "$1 $2:$3:$4 UTC");
