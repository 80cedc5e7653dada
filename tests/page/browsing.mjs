// Moving about the page of an archive: the browser's history, links, selection, narrow screens and paper.
import assert from "node:assert/strict";

import { assertFitsEverywhere, go, printed, texts, travel, visit } from "./browser.mjs";

/** @param {any} page */
const seen = (page) => page.evaluate(() => [
  [...document.querySelectorAll(".matrix a.name")].map((name) => name.textContent).join(),
  document.querySelector("[name=q]").value, document.querySelector("[name=os]").value,
  document.querySelector("dialog[open] h3")?.firstChild.textContent,
].join(" | "));

visit("Back and Forward undo and redo each thing that was seen", "site.html", async (page) => {
  const acts = [
    () => page.getByRole("link", { name: "agent, Reading secrets" }).click(),
    () => page.getByRole("button", { name: "Close" }).click(),
    () => page.getByRole("link", { name: "tight, Unsafe writes" }).click(),
    () => page.keyboard.press("Escape").then(() => page.waitForURL((url) => !url.hash.includes("row="))),
    () => page.locator("select[name=os]").selectOption("linux"),
    () => page.getByRole("button", { name: "Harness" }).click(),
    () => page.getByLabel("Filter").pressSequentially("tight"),
  ];
  const states = [await seen(page)];
  for (const act of acts) {
    await act();
    states.push(await seen(page));
    assert.notEqual(states.at(-1), states.at(-2));
  }
  for (const [steps, expected] of [[-1, states.toReversed()], [1, states]])
    for (const state of expected.slice(1)) {
      await travel(page, steps);
      assert.equal(await seen(page), state);
    }
});

visit("a change of method is marked as one, with only what really moved", "methods.html#view=changes&q=jail", async (page) => {
  assert.deepEqual(await texts(page.locator(".blame")), ["What else changed: kernel 6.1 → 6.8 method a plain scan → checks with decoys"]);
  assert.deepEqual(await texts(page.locator(".step h2 .tag")), ["Change of method"]);
  assert.equal(await page.locator(".step :is(.bad, .good, .kind), #tab-changes .tag").count(), 0);
  await page.getByRole("link", { name: "Before and after" }).click();
  assert.match((await texts(page.locator(".notice")))[0], /^Change of method/);
  assert.equal(await page.locator(".differs").count(), 0);
  await go(page, "view=trend&q=jail");
  const lines = await page.locator("path.line").evaluateAll((all) => all.map((line) => line.getAttribute("d")));
  assert.deepEqual(lines.map((line) => line.replace(/[^A-Z]/g, "")), ["MH", "MH"], "no step joins the two");
  assert.equal(await page.locator(".new-method").count(), 1);
  assert.deepEqual(await page.locator(".version text").allTextContents(), ["firejail 0.9.72"]);
  await go(page, "view=matrix");
  assert.equal(await page.locator(".flag").count(), 0);
});

visit("an empty filter says where the rows are", "methods.html", async (page) => {
  await page.locator("select[name=os]").selectOption("macos");
  await page.locator(".empty").getByRole("link", { name: "2026-03-02" }).click();
  assert.deepEqual(await texts(page.locator(".system th")), ["macOS"]);
  await page.getByLabel("Filter").fill("nothing");
  await page.getByRole("link", { name: "Clear the filters" }).click();
  assert.deepEqual(await texts(page.locator("a.name")), ["jail", "direct"]);
});

visit("two words must both match", "site.html", async (page) => {
  await page.getByLabel("Filter").fill("linux direct");
  assert.deepEqual(await texts(page.locator("a.name")), ["direct"]);
  await page.getByLabel("Filter").fill("tight seccomp");
  assert.match((await texts(page.locator(".empty")))[0], /must have every word/);
});

visit("a link to what isn't there says so", "site.html#row=linux-gone&cell=fs_read", async (page) => {
  assert.match((await texts(page.getByRole("status")))[0], /“linux-gone”, which this page doesn't have/);
  for (const name of ["view", "run", "os", "cell", "a", "rb"]) {
    await go(page, `${name}=no-${name}`);
    assert.ok((await texts(page.getByRole("status")))[0].includes(`“no-${name}”`));
  }
  await go(page, "row=linux-tight&at=2026-03-02T09-00-00Z");
  await page.getByRole("link", { name: "Dismiss" }).click();
  assert.equal(await page.locator(".notice").count(), 0);
});

visit("selecting text closes nothing, and a click beside the drawer does", "site.html", async (page) => {
  const isOpen = async () => await page.locator("dialog[open] details[open]").count() === 1;
  await page.getByRole("link", { name: "agent, Reading secrets" }).dblclick({ delay: 30 });
  assert.ok(await isOpen());
  for (const [part, beyond] of [[".evidence code", 400], ["summary b", 0]]) {
    const text = page.locator(`details[open] ${part}`).first(), { x, y } = await text.boundingBox();
    await page.mouse.move(x + 70, y + 8);
    await page.mouse.down();
    await page.mouse.move(x + 5 - beyond, y + 8, { steps: 2 });
    await page.mouse.up();
    assert.ok(await isOpen() && await page.evaluate(() => String(getSelection())), part);
    await page.evaluate(() => getSelection().empty());
    await text.dblclick({ position: { x: 20, y: 8 } });
    assert.ok(await isOpen(), part);
    await page.evaluate(() => getSelection().empty());
  }
  await page.mouse.click(100, 400);
  assert.equal(await page.locator("dialog[open]").count(), 0);
});

visit("another view starts at the top, and Back returns to the place", "site.html", async (page) => {
  await page.setViewportSize({ width: 1360, height: 300 });
  await page.getByRole("link", { name: "agent, Reading secrets" }).click();
  const place = await page.evaluate(() => scrollY);
  await page.getByRole("link", { name: "Compare with no sandbox" }).click();
  await page.locator(".compare").waitFor();
  assert.deepEqual([place > 0, await page.evaluate(() => scrollY)], [true, 0]);
  await travel(page, -1);
  await page.waitForFunction((y) => scrollY === y, place);
});

visit("the focus never hides under the table's header", "site.html", async (page) => {
  await page.setViewportSize({ width: 1360, height: 260 });
  await page.locator(".matrix a").last().focus();
  for (const key of [...Array(5).fill("ArrowUp"), ...Array(14).fill("Tab"), ...Array(14).fill("Shift+Tab")]) {
    await page.keyboard.press(key);
    assert.ok(await page.evaluate(() => document.activeElement.getBoundingClientRect().top >=
      document.querySelector("thead th").getBoundingClientRect().bottom), key);
  }
});

visit("no word breaks at any width", "site.html", (page) => assertFitsEverywhere(page,
  ["view=matrix", "view=compare", "view=trend", "view=changes", "row=linux-agent&cell=fs_read", "row=linux-agent"]));

visit("the theme outlasts a reload", "site.html", async (page) => {
  const ground = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await ground();
  await page.getByRole("button", { name: "light and dark" }).click();
  await page.reload();
  assert.notEqual(await ground(), light);
});

visit("paper has the cures", "site.html#q=agent", async (page) => {
  assert.match(await printed(page), /Cures agent · Linux Read SSH keys Add Read\(~\/\.ssh\)/);
  await go(page, "row=linux-agent");
  const text = await printed(page);
  assert.ok(/Cure Add Read\(~\/\.ssh\)/.test(text) && !text.includes("Exposure"), text);
});
