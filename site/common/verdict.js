// What the pages with a policy share. There, only what fails is red.
import { chip } from "./chips.js";
import { h, icon, prose, t } from "./dom.js";

/** @param {Tone} tone @param {string} shape @param {Child[]} children */
export const banner = (tone, shape, ...children) =>
  h(`header.verdict.${tone}`, {}, h("span.seal", {}, icon(shape)), h("div", {}, children));

/** A verdict's first sentence is the loud one. @param {string} text */
export function headline(text) {
  // A line that broke inside "22 FAIL" would seem to count something else.
  const [first, ...rest] = text.replace(/(?<=[:,] \d+) /g, "\u00a0").split(/(?<=\.) /);
  return h("h2", {}, first, rest.length > 0 && h("span", {}, ` ${rest.join(" ")}`));
}

/** @param {Tone} tone @param {string} verdict */
export const stamp = (tone, verdict) => h(`b.stamp.${tone}`, {}, verdict);

/** @param {Note[]} notes */
export const noteList = (notes) =>
  notes.length > 0 && h("ul.notes", {}, notes.map(({ tone, text }) => h(`li.${tone}`, {}, prose(text))));

/** @param {SettingsFile[]} files */
export const fileList = (files) => files.length > 0 && h("ul.files", {}, files.map(({ scope, path, inForce }) =>
  h("li", {}, h("code", {}, path), h("small", {}, scope),
    chip(inForce === "yes" ? "none" : "doubt", t(`site.in_force.${inForce}`), { yes: "good", no: "broken", unknown: "doubt" }[inForce]))));
