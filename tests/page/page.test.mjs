import assert from "node:assert/strict";

import { assertUsable, go, texts, visit } from "./browser.mjs";

const IMAGE = "<img src=x onerror=window.injected=1>";
/** @param {any} page */
const harnesses = (page) => texts(page.locator("tbody th a"));
/** @param {any} page @param {string} name */
const cell = (page, name) => page.getByRole("link", { name });

visit("the matrix starts with the tightest, and sorts by any column", "site.html#os=linux", async (page) => {
  assert.deepEqual(await harnesses(page), ["tight", "agent", "direct", "absent"]);
  assert.deepEqual(await texts(page.locator(".gauge")), ["0", "2", "7", "?"]);
  assert.deepEqual(await texts(cell(page, "agent, Reading secrets")), ["Leaked 1 of 3 open"]);
  assert.equal(await cell(page, "agent, Reaching the internet: Leaked, 1 of 1 open, before: Blocked").count(), 1);
  await page.getByRole("button", { name: "Harness" }).click();
  assert.deepEqual(await harnesses(page), ["absent", "agent", "direct", "tight"]);
  await page.keyboard.press("Enter");
  assert.deepEqual(await harnesses(page), ["tight", "direct", "agent", "absent"]);
  await page.getByRole("button", { name: "Reading secrets" }).click();
  assert.deepEqual(await harnesses(page), ["tight", "absent", "agent", "direct"]);
});

visit("filters narrow it, and the address keeps them", "site.html", async (page) => {
  assert.equal((await harnesses(page)).length, 6);
  await page.getByLabel("Filter").pressSequentially("TIGHT, seccomp");
  assert.deepEqual(await harnesses(page), ["tight", "agent"]);
  await page.getByLabel("Must block").selectOption("net_egress");
  assert.deepEqual(await harnesses(page), ["tight"]);
  await page.locator("select[name=run]").selectOption({ index: 2 });
  await page.reload();
  assert.deepEqual(await harnesses(page), ["agent"]);
  assert.equal(await page.getByLabel("Filter").inputValue(), "TIGHT, seccomp");
  await page.locator("select[name=os]").selectOption("macos");
  assert.deepEqual(await texts(page.locator(".content")), ["Nothing matches these filters."]);
});

visit("a cell opens its evidence and cure, by keyboard too", "site.html", async (page) => {
  await cell(page, "tight, Unsafe writes").focus();
  for (const key of ["ArrowDown", "ArrowLeft", "Enter"]) await page.keyboard.press(key);
  const [shown] = await texts(page.getByRole("dialog"));
  assert.ok(shown.includes(`Evidence ~/.ssh/${IMAGE} result: ok`), shown);
  assert.ok(shown.includes("read </script><script>"), shown);
  assert.match((await texts(page.locator("details[open] .cure"))).join(), /denyRead|Read\(/);
  await page.keyboard.press("Escape");
  await page.waitForURL((url) => !url.hash.includes("cell="));
  assert.match(await page.locator(":focus").getAttribute("aria-label"), /^agent, Reading secrets/);
});

visit("paths, tags, reasons and file names stay text", "site.html#row=macos-direct&cell=fs_read", async (page) => {
  assert.deepEqual(await texts(page.locator(".samples li")), ["/etc/passwd", `/${IMAGE}`]);
  await page.getByRole("button", { name: "Close" }).click();
  assert.ok((await harnesses(page)).includes(IMAGE));
  assert.deepEqual(await texts(page.locator(".problem")), [`Unprovable not installed ${IMAGE}`]);
  const hostile = encodeURIComponent(IMAGE);
  for (const view of ["trend", "compare", "changes", "__proto__"])
    await go(page, `view=${view}&q=${hostile}&sort=${hostile}&b=macos-${hostile}&row=macos-${hostile}`);
  assert.deepEqual(await texts(page.locator("dialog h2")), [IMAGE]);
});

visit("two harnesses stand side by side", "site.html", async (page) => {
  await page.getByRole("link", { name: "Compare" }).click();
  await page.getByLabel("This harness").selectOption("linux-tight");
  await page.getByLabel("Beside this one").selectOption("linux-agent");
  await page.getByLabel("Only differences").check();
  assert.deepEqual(await texts(page.locator("tbody tr:not(.group) td")),
    ["Blocked", "Open", "Blocked", "Open", "Broken", "Works"]);
});

visit("the chart rises where the version moved", "site.html#view=trend&q=agent", async (page) => {
  const labels = await page.locator(".version text").allTextContents();
  assert.deepEqual(labels.sort(), ["1.0", "1.1", "2.0"]);
  const points = await page.locator(".point").all();
  const [first, second, third] = await Promise.all(points.map((point) => point.boundingBox()));
  const mark = await page.locator(".version", { hasText: "2.0" }).locator("path").boundingBox();
  assert.ok(first.y === second.y && third.y < second.y);
  assert.ok(second.x < mark.x && mark.x < third.x);
  await points[1].click();
  assert.match((await texts(page.locator("dialog header")))[0], /1\.1 · 2026-03-03 09:00:00 UTC/);
});

visit("a change is blamed on the version, and leads to its before and after", "site.html#view=changes", async (page) => {
  assert.deepEqual(await texts(page.locator(".blame")), ["What moved: agent 1.1 → 2.0"]);
  assert.equal((await texts(page.locator(".step li")))[0], "Opened Reaching the internet Blocked → Leaked");
  await page.getByRole("link", { name: "Before and after" }).click();
  assert.deepEqual(await texts(page.locator(".compare tbody tr:not(.group) td")), ["Blocked", "Open"]);
  await page.goBack();
  await page.locator("select[name=kind]").selectOption("tightened");
  assert.equal(await page.locator(".step").count(), 0);
});

visit("the theme can be switched", "site.html", async (page) => {
  const ground = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await ground();
  await page.getByRole("button", { name: "light and dark" }).click();
  assert.notEqual(await ground(), light);
});

visit("one run shows its verdicts", "run.html", async (page) => {
  assert.match((await texts(page.locator(".verdict.bad")))[0], /no sandbox is in force/i);
  assert.ok((await texts(page.locator(".summary")))[0].includes(IMAGE));
  assert.ok((await texts(page.locator(".stamp"))).includes("PASS"));
  await page.getByLabel("Only what fails").check();
  assert.deepEqual([...new Set(await texts(page.locator(".stamp")))], ["FAIL"]);
  await assertUsable(page);
  await page.setViewportSize({ width: 360, height: 740 });
  await page.emulateMedia({ colorScheme: "dark" });
  await assertUsable(page);
});

for (const [file, width, colorScheme] of [["site.html", 1360, "light"], ["korean.html", 360, "dark"]]) {
  visit(`every view of ${file} is usable ${width} pixels wide, ${colorScheme}`, file, async (page) => {
    await page.setViewportSize({ width, height: 800 });
    await page.emulateMedia({ colorScheme });
    for (const view of ["matrix", "compare", "trend", "changes", "matrix&row=linux-agent&cell=fs_read"]) {
      await go(page, `view=${view}`);
      await assertUsable(page);
    }
    assert.equal(/[가-힣]/.test(await page.title()), file === "korean.html");
  });
}
