// Opens the pages that tests/e2e/test_site.py wrote, and holds each visit to the page's promises.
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
    await tab.emulateMedia({ colorScheme: "light" });
    // The query makes each visit load the page afresh.
    const url = `file://${process.env.PAGES}/${address.replace(".html", `.html?${++visits}`)}`;
    /** @type {string[]} */
    const surprises = [];
    tab.on("request", (request) => request.url() === url.split("#")[0] || surprises.push(request.url()));
    tab.on("console", (message) => surprises.push(message.text()));
    tab.on("pageerror", (error) => surprises.push(error.stack));
    await tab.goto(url);
    await use(tab);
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

/** Nothing serious from axe-core, no label missing, and no sideways scrolling. @param {any} page */
export async function assertUsable(page) {
  if (!await page.evaluate(() => !!window.axe)) await page.evaluate(require("axe-core").source);
  const found = await page.evaluate(async () => ({
    violations: (await window.axe.run({ preload: false, resultTypes: ["violations"] })).violations
      .filter(({ impact }) => impact === "serious" || impact === "critical")
      .map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`),
    keys: document.body.innerText.match(/\b(site|matrix|history|fact|category)\.[a-z]\S*/g),
    overflow: document.documentElement.scrollWidth - innerWidth,
  }));
  assert.deepEqual({ ...found, url: page.url() }, { violations: [], keys: null, overflow: 0, url: page.url() });
}
