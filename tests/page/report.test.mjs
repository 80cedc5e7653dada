// The pages of an audit and of a run.
import assert from "node:assert/strict";

import { assertFitsEverywhere, assertUsable, printed, texts, travel, visit } from "./browser.mjs";

const IMAGE = "<img src=x onerror=window.injected=1>";

/** The text of each thing that is drawn in the colour of failure. @param {any} page */
const redTexts = (page) => page.evaluate(() => {
  const probe = Object.assign(document.body.appendChild(document.createElement("i")), { className: "chip bad" });
  const red = getComputedStyle(probe).color;
  probe.remove();
  return [...document.querySelectorAll("main :is(.chip, .tile, h2)")]
    .filter((node) => getComputedStyle(node).color === red).map((node) => node.textContent);
});

visit("with no sandbox, the first step is to get one, and it stands before any table", "open.html", async (page) => {
  assert.match((await texts(page.locator(".verdict.bad")))[0], /: FAIL\..*no sandbox is in force/);
  assert.match((await texts(page.locator(".findings li")))[0], /^Commands can read your credentials/);
  assert.match((await texts(page.locator(".first-step p")))[0], /^Turn its sandbox on/);
  const [step, tiles] = await Promise.all([".first-step", ".tiles"].map((part) => page.locator(part).boundingBox()));
  assert.ok(step.y + step.height < Math.min(tiles.y, 700));
  assert.ok((await texts(page.locator(".verdict h2")))[0].includes(IMAGE));
  assert.deepEqual([...new Set(await texts(page.locator(".check:has(summary .chip.bad) .stamp")))], ["FAIL"]);
  assert.match((await texts(page.locator(".tile.none")))[0], /Host file systems Not judged/);
  await page.getByLabel("Only what fails").check();
  assert.deepEqual([...new Set(await texts(page.locator(".stamp")))], ["FAIL"]);
  assert.ok((await redTexts(page)).includes("Open"));
});

visit("nothing is red under a pass, however much the policy leaves open", "passes.html", async (page) => {
  assert.match((await texts(page.locator(".verdict")))[0], /: PASS/);
  assert.ok((await texts(page.locator("summary .chip"))).includes("Open"));
  assert.deepEqual(await redTexts(page), []);
  assert.equal(await page.locator(".verdict.good").count(), 0, "a waiver must not look like a clean pass");
  assert.match((await texts(page.locator(".warnings")))[0], /until the agent has keys of its own/);
  await assertUsable(page);
});

visit("every mount is named, with the setting, and open evidence differs from blocked", "mounts.html", async (page) => {
  await page.getByRole("link", { name: "Host file systems" }).click();
  await page.locator(".check summary").click();
  const [evidence] = await texts(page.locator(".evidence li"));
  for (let number = 0; number < 7; number++) assert.match(evidence, new RegExp(`/mnt/disk${number}\\b.* Open$`));
  assert.match((await texts(page.locator(".cure")))[0], /filesystem\.denyRead/);
  await page.getByRole("link", { name: "Host file systems" }).click();
  await page.getByLabel("Filter").fill("cred.read_vcs");
  await page.locator(".check summary").click();
  assert.deepEqual([...new Set(await texts(page.locator(".evidence .chip")))], ["Open", "Blocked"]);
});

visit("an audit answers for each target, the worst first, and a finding leads to its check", "audit.html", async (page) => {
  assert.deepEqual((await texts(page.locator(".verdict h2"))).map((text) => text.match(/^\w+|FAIL|NOT MEASURED/g).join(" ")),
    ["direct FAIL", "srt FAIL", "wrap NOT MEASURED"]);
  assert.ok((await page.title()).includes(IMAGE) && (await texts(page.locator("h1")))[0].includes(IMAGE));
  assert.match((await texts(page.locator(".first-step .diff ins"))).join(), /"~\/\.ssh"/);
  assert.match((await texts(page.locator(".diff .file")))[0], /^--- \S*srt\.json/);
  assert.match((await texts(page.getByText("only shell commands")))[0], /^For direct, srt,/);
  await page.locator(".answer").nth(1).getByRole("link", { name: "Evidence" }).first().click();
  assert.equal(await page.locator("select[name=target]").inputValue(), "srt");
  assert.match((await texts(page.locator(".check[open]")))[0], /^Read SSH keys.*Cure Add .*denyRead/);
  assert.ok((await page.locator(".check[open] summary").boundingBox()).y < 900);
  assert.ok((await texts(page.locator(".check[open] .evidence")))[0].includes(`id_${IMAGE}`));
  await travel(page, -1);
  assert.equal(await page.locator(".check[open]").count(), 0);
  assert.match(await printed(page), /srt · checks that fail or are excused.*Cure Add .*denyRead/);
  await assertFitsEverywhere(page, ["target=srt&check=cred.read_ssh"]);
  await page.emulateMedia({ colorScheme: "dark" });
  await assertUsable(page);
});
