import { chip } from "../common/chips.js";
import { groupBy, t } from "../common/dom.js";
import { root } from "../common/pool.js";
import { freshLink } from "../common/state.js";

/** @type {Fleet} */
export const fleet = root;

/** The worst first. @type {Record<MachineVerdict, [tone: Tone, shape: string]>} */
export const LOOKS = { FAIL: ["bad", "broken"], INCOMPLETE: ["doubt", "doubt"], STALE: ["doubt", "old"], PASS: ["good", "good"] };
export const VERDICTS = /** @type {MachineVerdict[]} */ (Object.keys(LOOKS));

export const machines = [...fleet.machines]
  .sort((a, b) => VERDICTS.indexOf(a.verdict) - VERDICTS.indexOf(b.verdict) || a.group - b.group);
export const byLabel = new Map(machines.map((machine) => [machine.label, machine]));
export const byVerdict = groupBy(machines, (machine) => machine.verdict);
export const byGroup = groupBy(machines, (machine) => String(machine.group));

const checkLists = new Set(machines.flatMap(({ agents }) => agents.map(({ checks }) => checks)));
/** @type {Map<string, string>} */
const titles = new Map();
for (const checks of checkLists) for (const { id, words } of checks) titles.set(id, words[0]);

/** @param {string} id */
export const titleOf = (id) => titles.get(id) ?? id;

/** @param {string[]} ids  the worst first */
export const failsSentence = (ids) =>
  t(ids.length > 1 ? "site.fleet.fails_many" : "site.fleet.fails", { title: titleOf(ids[0]), count: ids.length - 1 });

/** @param {Machine} machine */
export const machineLink = ({ label }) => freshLink({ view: "machine", machine: label });

/** @param {Machine} machine */
export const verdictChip = ({ verdict }) => chip(LOOKS[verdict][0], verdict, LOOKS[verdict][1]);
