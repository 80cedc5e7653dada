// One machine's own report, as the fleet's policy judges it.
import { checkItem, fold } from "../common/check.js";
import { badge, stateIn } from "../common/chips.js";
import { dotted, h, pair, prose, runTitle, t } from "../common/dom.js";
import { choice, freshLink } from "../common/state.js";
import { banner, fileList, noteList, stamp } from "../common/verdict.js";
import { LOOKS, byGroup, byLabel, titleOf } from "./data.js";

const MOST_OPENED = 3;

/** @param {FleetCheck} check */
const needsCare = ({ tone }) => tone === "bad" || tone === "doubt";

/** @param {Machine} machine @param {FleetAgent} agent @param {boolean} withCare  what fails or is waived, or the rest */
function agentChecks(machine, agent, withCare) {
  return agent.checks.filter((check) => needsCare(check) === withCare).map((check, at) =>
    checkItem([check.id, check.state, check.how, (withCare && agent.details[at]) || "", [], check.words], {
      mark: (state) => [
        machine.newlyOpen.includes(check.id) && h(withCare ? "span.tag.bad" : "span.tag", {}, t("site.fleet.newly_open")),
        badge(stateIn(state, check.category), check.tone),
      ],
      stamp: stamp(check.tone, check.verdict),
      policy: t(`site.expect.${check.expect}`),
      needsCure: withCare && ["allowed", "asks", "broken"].includes(stateIn(check.state, check.category)),
    }));
}

/** @param {Machine} machine @param {FleetAgent} agent */
function agentCard(machine, agent) {
  const rest = agentChecks(machine, agent, false);
  return h("section.card.checks", {},
    h("h3", {}, `${agent.name} ${agent.version}`),
    agent.problem && h("p.notice", {}, prose(agent.problem)),
    agent.step && h("p.cure", {}, h("b", {}, `${t("site.first_step")}: `), prose(agent.step)),
    h("dl.facts", {}, pair(t("fact.os_release"), agent.system), pair(t("fact.home"), agent.home),
      pair(t("site.settings_files"), fileList(agent.files)), pair(t("site.fleet.lacking"), agent.lacking.join(", "))),
    agentChecks(machine, agent, true),
    agent.isBrief > 0 && h("p.note", {}, t("site.fleet.brief")),
    rest.length > 0 && fold("details.rest", false, t("site.fleet.other_checks", { count: rest.length }), rest));
}

/** Only a few, so that the cause stays in sight. Each check's own row is tagged. @param {string[]} ids */
function openedSentence(ids) {
  const rest = ids.length > MOST_OPENED ? [t("site.more_found", { count: ids.length - MOST_OPENED })] : [];
  return t("site.fleet.opened", { checks: [...ids.slice(0, MOST_OPENED).map(titleOf), ...rest].join("; ") });
}

/** @param {Machine} machine */
function machineVerdict(machine) {
  const peers = machine.group ? (byGroup.get(String(machine.group))?.length ?? 1) - 1 : 0;
  const opened = machine.newlyOpen.length > 0 ? openedSentence(machine.newlyOpen) : "";
  const notes = opened ? [{ tone: /** @type {Tone} */ ("doubt"), text: opened }, ...machine.notes] : machine.notes;
  return h("section.card.answer", {},
    banner(...LOOKS[machine.verdict], h("h2", {}, `${machine.label}: ${machine.verdict}`),
      h("p", {}, dotted(t(`site.fleet.means.${machine.verdict}`), runTitle(machine.created), machine.file)),
      peers > 0 && h("p", {}, h("a", { href: freshLink({ group: String(machine.group) }) }, t("site.fleet.peers", { count: peers })))),
    notes.length > 0 && h("div.warnings", {}, noteList(notes)));
}

/** @type {View} */
export const machineView = {
  controls: () => h("a.back", { href: freshLink({}) }, t("site.fleet.back")),
  body() {
    const machine = byLabel.get(choice("machine"));
    return machine && h("div.one-machine", {}, machineVerdict(machine),
      h("div.on-screen", {}, machine.agents.map((agent) => agentCard(machine, agent))));
  },
  printed() {
    const machine = byLabel.get(choice("machine"));
    const cards = machine?.agents.map((agent) => agentCard(machine, agent));
    cards?.forEach((card) => card.querySelector(".rest")?.remove());
    return cards;
  },
};
