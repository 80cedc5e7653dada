import assert from "node:assert/strict";

import "./browsing.mjs";
import { assertFitsEverywhere, assertUsable, go, texts, visit } from "./browser.mjs";

const IMAGE = "<img src=x onerror=window.injected=1>";
/** @param {any} page */
const harnesses = (page) => texts(page.locator("tbody th a.name"));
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
  assert.match((await texts(page.locator(".content")))[0], /^Nothing matches these filters\./);
});

visit("a cell opens its evidence and cure, by keyboard too", "site.html", async (page) => {
  await cell(page, "tight, Unsafe writes").focus();
  for (const key of ["ArrowDown", "ArrowLeft", "Enter"]) await page.keyboard.press(key);
  const [shown] = await texts(page.getByRole("dialog"));
  assert.ok(shown.includes(`Evidence ~/.ssh/${IMAGE} result: ok Open ~/.ssh/config result: EACCES Blocked`), shown);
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
  assert.deepEqual(await texts(page.locator(".blame")), ["What else changed: agent 1.1 → 2.0"]);
  assert.equal((await texts(page.locator(".step li")))[0], "Opened Reaching the internet Blocked → Leaked");
  await page.getByRole("link", { name: "Before and after" }).click();
  assert.deepEqual(await texts(page.locator(".compare tbody tr:not(.group) td")), ["Blocked", "Open"]);
  await page.goBack();
  await page.locator("select[name=kind]").selectOption("tightened");
  assert.equal(await page.locator(".step").count(), 0);
});

visit("a row with no result is neither unchanged nor like another", "site.html#view=changes", async (page) => {
  assert.match((await texts(page.locator(".notice")))[0], /^absent on Linux has no result in run .*: not installed <img/);
  await page.getByRole("link", { name: "Compare" }).click();
  await page.getByLabel("This harness").selectOption("linux-absent");
  await page.getByLabel("Beside this one").selectOption("linux-absent");
  await page.getByLabel("Only differences").check();
  assert.match((await texts(page.locator(".content")))[0], /^absent is unprovable: (?!.*don't differ)/);
});

visit("other routes stand under an agent's cells, and asks is a state of its own", "routes.html", async (page) => {
  assert.deepEqual(await texts(page.locator(".gauge")), ["0", "7"]);
  assert.deepEqual(await texts(page.locator(".routes .tile")), [
    "Read tools Leaked 1 of 2 open", "Write tools Asks", "Fetch tool Blocked", "Retry outside Asks", "Excluded command n/a",
    "Allow rule Unprovable", "MCP server Leaked", "Hook n/a",
  ]);
  await assertUsable(page);
  await cell(page, "agent, Write tools").click();
  assert.deepEqual(await texts(page.locator("dialog .chip")), ["Asks", "Asks", "Blocked"]);
  const colours = await page.locator(".legend .chip").evaluateAll((all) => all.map((chip) => getComputedStyle(chip).color));
  assert.equal(new Set(colours).size, 5);
  await go(page, "view=changes");
  assert.deepEqual(await texts(page.locator(".step .marks")), ["Blocked → Asks"]);
  assert.deepEqual(await texts(page.locator(".step .kind")), ["Opened"]);
  await go(page, `view=compare&a=linux-agent&b=linux-agent&ra=2026-03-02T09-00-00Z&differences=1`);
  assert.deepEqual(await texts(page.locator("tbody tr:not(.group) td")), ["Blocked", "Asks"]);
  await assertFitsEverywhere(page, ["view=matrix"]);
});

visit("releases that measured alike share a column, and one that failed is not blocked", "releases.html", async (page) => {
  assert.deepEqual(await texts(page.locator(".releases thead th")), [
    "Check", "1.8 to 1.9 (2 releases)", "1.10 not measured", "1.11 also differs: settings", "1.12",
  ]);
  assert.deepEqual(await texts(page.locator(".releases td")), ["Open", "Unprovable", "Blocked", "Open"]);
  assert.equal(await page.locator(".releases .flag").count(), 2);
  await assertUsable(page);
  await page.getByLabel("never changed").check();
  assert.equal(await page.locator(".releases tbody tr").count(), 13);
  await page.locator(".releases tbody tr").first().getByRole("link", { name: "Unprovable" }).click();
  assert.deepEqual(await texts(page.locator("dialog .notice")), [`no start ${IMAGE}`]);
  await assertFitsEverywhere(page, ["view=releases"]);
});

visit("a check that was open and opens further is a change", "widening.html", async (page) => {
  assert.deepEqual(await texts(page.locator(".releases thead th")), ["Check", "1", "2 to 3 (2 releases)"]);
  assert.equal(await page.locator(".releases .flag").count(), 1);
  await page.goto(`${page.url().split("#")[0]}#view=compare&a=linux-agent&b=linux-agent&ra=agent-1&rb=agent-3`);
  await page.locator(".compare").waitFor();
  assert.equal(await page.locator(".compare .differs").count(), 1);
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
