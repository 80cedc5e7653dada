// The page of a fleet.
import { h, heading, runTitle, t } from "../common/dom.js";
import { startPage } from "../common/frame.js";
import { VERDICTS, byLabel, fleet } from "./data.js";
import { fleetVerdict } from "./groups.js";
import { machineView } from "./machine.js";
import { overview } from "./overview.js";

startPage({
  top: [
    heading(t("site.fleet.title"), [runTitle(fleet.created), t("site.by_policy", { policy: fleet.policy })]),
    h("div.whole-fleet", {}, fleetVerdict()),
  ],
  views: new Map([["fleet", overview], ["machine", machineView]]),
  knows: {
    machine: (label) => byLabel.has(label),
    group: (number) => fleet.groups[Number(number) - 1],
    verdict: (name) => VERDICTS.some((verdict) => verdict === name),
  },
});
