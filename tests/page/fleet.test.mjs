// The page of a fleet.
import assert from "node:assert/strict";

import { assertFitsEverywhere, assertUsable, go, printed, texts, travel, visit } from "./browser.mjs";

const MARKUP = "</title></script><img src=x onerror=window.injected=1>", FORMULA = "=cmd|' /C calc'!A0&view=x";
/** @param {any} page */
const listed = (page) => texts(page.locator(".machines a"));

visit("the groups come first, the worst at the top, and not every machine is drawn", "fleet.html", async (page) => {
  assert.deepEqual(await texts(page.locator(".count b")), ["13", "1", "1", "120"]);
  assert.match((await texts(page.locator(".verdict.bad")))[0], /1 file is damaged/);
  assert.deepEqual(await texts(page.locator(".group h3")), ["No sandbox is in force for claude", 'Fails "Read SSH keys"']);
  const [first, second] = await texts(page.locator(".group"));
  assert.ok(first.includes(`the sandbox is off in ${MARKUP}`), first);
  assert.match(second, /^12 machines.*claude 1\.9\.0.*old-07 and 4 more/);
  assert.match((await texts(page.locator(".notes")))[0], /Newly open.*old-00.*broken\.json/);
  assert.equal((await listed(page)).length, 50);
  await page.getByRole("button", { name: "Show more (85 left)" }).click();
  assert.equal((await listed(page)).length, 100);
});

visit("machines are found by label, check, agent, verdict and group", "fleet.html", async (page) => {
  const search = page.getByLabel("Find a machine");
  for (const [words, count] of [["LAPTOP-11", 10], ["cred.read_ssh", 13], ["ssh keys 1.9.0", 12], ["partial, old-03", 2]]) {
    await search.fill(words);
    assert.equal((await listed(page)).length, count, words);
  }
  await search.fill("nobody");
  await page.getByRole("link", { name: "Clear the filters" }).click();
  await page.getByRole("link", { name: "and 4 more" }).click();
  assert.equal((await listed(page)).length, 12);
  await page.locator(".count", { hasText: "STALE" }).click();
  assert.deepEqual(await listed(page), [FORMULA]);
  await page.locator(".machines a").click();
  assert.ok((await texts(page.locator(".one-machine .verdict.doubt")))[0].startsWith(`${FORMULA}: STALE`));
  await travel(page, -1);
  assert.deepEqual(await listed(page), [FORMULA]);
});

visit("one machine has its own report", "fleet.html#view=machine&machine=old-00", async (page) => {
  assert.match((await texts(page.locator(".one-machine .answer")))[0], /^old-00: FAIL.*Newly open.*: Read SSH keys/);
  await page.locator(".check summary").first().click();
  assert.match((await texts(page.locator(".check[open]")))[0], /^Read SSH keys.*Open FAIL Cure Add Read\(~\/\.ssh\)/);
  assert.match(await printed(page), /Cure Add Read\(~\/\.ssh\)/);
  await go(page, "view=machine&machine=partial");
  assert.match((await texts(page.locator(".one-machine")))[0], /^partial: INCOMPLETE.*ipc\.ssh_agent/);
  await go(page, `view=machine&machine=${encodeURIComponent(MARKUP)}`);
  assert.deepEqual(await texts(page.locator(".files code")), [`/home/${MARKUP}`]);
  assert.match((await texts(page.locator(".one-machine .warnings")))[0], /^Newly open[^;]*;[^;]*;[^;]*; and 1 more$/);
  assert.equal(await page.locator(".on-screen .tag", { hasText: "newly open" }).count(), 4);
  await go(page, "view=machine&machine=gone");
  assert.match((await texts(page.getByRole("status")))[0], /“gone”/);
});

for (const [file, colorScheme] of [["fleet.html", "light"], ["korean.html", "dark"]]) {
  visit(`every view of ${file} is usable, ${colorScheme}`, file, async (page) => {
    await page.emulateMedia({ colorScheme });
    for (const hash of ["view=fleet", "view=machine&machine=old-00"]) {
      await assertFitsEverywhere(page, [hash]);
      await assertUsable(page);
    }
  });
}
