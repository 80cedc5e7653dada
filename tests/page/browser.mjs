// Opens the pages that a test in tests/e2e/ wrote, and holds each visit to the page's promises.
import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { after, test } from "node:test";

const require = createRequire(`${process.env.PAGE_TOOLS}/`);
const browser = await require("playwright-core").chromium.launch({ executablePath: "/usr/bin/chromium" });
after(() => browser.close());
// Starting a tab costs more than most tests, so they share one.
const tab = await browser.newPage();
tab.setDefaultTimeout(20_000);
let visits = 0;

/**
 * A test on a page, which also fails on any request, console message, error or injected markup.
 * @param {string} name @param {string} address @param {(page: any) => Promise<void>} use
 */
export function visit(name, address, use) {
  test(name, async () => {
    tab.removeAllListeners();
    await tab.setViewportSize({ width: 1360, height: 900 });
    await tab.emulateMedia({ colorScheme: "light", media: "screen" });
    // The query makes each visit load the page afresh.
    const url = `file://${process.env.PAGES}/${address.replace(".html", `.html?${++visits}`)}`;
    /** @type {string[]} */
    const surprises = [];
    tab.on("request", (request) => request.url() === url.split("#")[0] || surprises.push(request.url()));
    tab.on("console", (message) => surprises.push(message.text()));
    tab.on("pageerror", (error) => surprises.push(error.stack));
    await tab.goto(url);
    await use(tab);
    await tab.evaluate(() => localStorage.clear());
    assert.equal(await tab.evaluate(() => window.injected ?? document.images.length), 0);
    assert.deepEqual(surprises, []);
  });
}

/** Shows another view, and waits until the page has drawn it. @param {any} page @param {string} hash */
export const go = (page, hash) => page.evaluate((wanted) => new Promise((resolve) => {
  addEventListener("hashchange", () => resolve(), { once: true });
  location.hash = wanted;
}), hash);

/** @param {any} locator @returns {Promise<string[]>} */
export async function texts(locator) {
  await locator.first().waitFor();
  return (await locator.allInnerTexts()).map((text) => text.replace(/\s+/g, " ").trim());
}

/** Goes back or forward, and waits until the page has drawn that. @param {any} page @param {number} steps */
export const travel = (page, steps) => page.evaluate((by) => new Promise((resolve) => {
  addEventListener("hashchange", () => resolve(), { once: true });
  history.go(by);
}), steps);

/** The text on paper. @param {any} page */
export async function printed(page) {
  await page.emulateMedia({ media: "print" });
  await page.locator(".printed > *").first().waitFor();
  const [text] = await texts(page.locator("body"));
  await page.emulateMedia({ media: "screen" });
  return text;
}

/** Ordinary words that wrap in the middle, or stick out of their tile. It runs in the page. */
function brokenWords() {
  const walker = document.createTreeWalker(document.querySelector("dialog[open]") ?? document.body, NodeFilter.SHOW_TEXT);
  const broken = [], range = new Range();
  for (let node; (node = walker.nextNode());) {
    const edge = node.parentElement.closest(".tile, .chip, .count")?.getBoundingClientRect().right ?? Infinity;
    for (const { 0: word, index } of node.data.matchAll(/(?<!\S)\p{L}{2,16}(?![^\s.,:]|\.\S)/gu)) {
      range.setStart(node, index);
      range.setEnd(node, index + word.length);
      const boxes = [...range.getClientRects()];
      if (new Set(boxes.map((box) => box.top)).size > 1 || boxes[0]?.right > edge) broken.push(word);
    }
  }
  return broken;
}

/** No label missing, no word broken, and no sideways scrolling. @param {any} page */
export async function assertFits(page) {
  const found = await page.evaluate(() => ({
    keys: document.body.innerText.match(/\b(site|matrix|history|fact|category)\.[a-z]\S*/g),
    overflow: Math.max(...[document.documentElement, ...document.querySelectorAll("dialog[open], .answer")]
      .map((box) => box.scrollWidth - box.clientWidth)),
  }));
  const place = `${page.url()} at ${page.viewportSize().width}`;
  assert.deepEqual({ ...found, broken: await page.evaluate(brokenWords), place }, { keys: null, overflow: 0, broken: [], place });
}

/** The same, and nothing serious from axe-core. @param {any} page */
export async function assertUsable(page) {
  await assertFits(page);
  if (!await page.evaluate(() => !!window.axe)) await page.evaluate(require("axe-core").source);
  const violations = await page.evaluate(async () =>
    (await window.axe.run({ preload: false, resultTypes: ["violations"] })).violations
      .filter(({ impact }) => impact === "serious" || impact === "critical")
      .map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`));
  assert.deepEqual(violations, [], page.url());
}

/** Holds each of these views to that at the widths where the layout changes. @param {any} page @param {string[]} hashes */
export async function assertFitsEverywhere(page, hashes) {
  for (const hash of hashes) {
    await go(page, hash);
    for (const width of [320, 375, 481, 761, 901, 1180]) {
      await page.setViewportSize({ width, height: 800 });
      await assertFits(page);
    }
  }
}
