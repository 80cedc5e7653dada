import assert from "node:assert/strict";

import { go, texts, visit } from "./browser.mjs";

visit("the page blames srt's version for the open network", "site.html#view=changes", async (page) => {
  assert.match((await texts(page.locator(".blame"))).join(), /^What else changed: engine [\w ]*0\.0\.16 → [\w ]*0\.0\.15$/);
  assert.ok((await texts(page.locator(".whole"))).includes("Opened Reaching the internet Blocked → Leaked"));
  await go(page, "view=trend&q=srt");
  assert.match((await page.locator(".version text").allTextContents()).join(), /0\.0\.15.*0\.0\.16/);
});
