// The groups, or the machines that a search finds. A long list is drawn a page at a time.
import { firstPage, searchField, searchTest, selector } from "../common/controls.js";
import { dotted, emptyNote, h, runTitle, t } from "../common/dom.js";
import { choice, freshLink } from "../common/state.js";
import { VERDICTS, failsSentence, fleet, machineLink, machines, titleOf, verdictChip } from "./data.js";
import { fleetRemarks, groupCard } from "./groups.js";

/** @type {Map<string[], string>} */
const failureTexts = new Map();

/** @param {Machine} machine */
function searchedTexts({ label, failing, agents }) {
  if (!failureTexts.has(failing)) failureTexts.set(failing, failing.map((id) => `${id} ${titleOf(id)}`).join(" "));
  return [label, failureTexts.get(failing) ?? "", ...agents.flatMap(({ name, version, system }) => [name, version, system])];
}

/** @param {Machine} machine */
const reasonOf = ({ verdict, failing, notes }) => (verdict === "FAIL" && failing.length ? failsSentence(failing) : notes[0]?.text);

/** @param {Machine} machine */
const machineLine = (machine) => h("li", {},
  h("span.what", {}, h("a", { href: machineLink(machine) }, machine.label),
    h("small", {}, dotted(...machine.agents.map(({ name, version }) => `${name} ${version}`.trim())))),
  h("span.reason", {}, reasonOf(machine), machine.newlyOpen.length > 0 && h("span.tag.bad", {}, t("site.fleet.newly_open"))),
  h("small", {}, runTitle(machine.created).slice(0, 10)), verdictChip(machine));

/** @param {Machine[]} found */
function machineList(found) {
  const [shown, more] = firstPage(found);
  return [h("ul.card.machines", {}, shown.map(machineLine)), more];
}

function searchResults() {
  const matches = searchTest(), verdict = choice("verdict"), group = choice("group");
  const found = machines.filter((machine) => (!verdict || machine.verdict === verdict) &&
    (!group || String(machine.group) === group) && matches(searchedTexts(machine)));
  const back = h("a", { href: freshLink({}) }, t("site.clear_filters")), about = fleet.groups[Number(group) - 1];
  return [
    about && groupCard(about, Number(group) - 1),
    found.length
      ? [h("h2.part", {}, t("site.fleet.found", { count: found.length, total: machines.length }), " ", back), machineList(found)]
      : emptyNote(h("p", {}, t("site.no_match")), h("p", {}, t("site.fleet.search_help")), back),
  ];
}

function groupsFirst() {
  const [shown, more] = firstPage(fleet.groups);
  return [
    shown.length > 0 && [h("h2.part", {}, t("site.fleet.groups")), shown.map(groupCard), more],
    fleetRemarks(),
    !more && machines.length > 0 && [h("h2.part", {}, t("site.fleet.every_machine")), machineList(machines)],
  ];
}

/** @type {View} */
export const overview = {
  controls: () => [
    searchField(t("site.fleet.search"), t("site.fleet.search_hint")),
    selector("verdict", t("site.fleet.verdict"), [["", t("site.all")], ...VERDICTS.map((verdict) => [verdict, verdict])]),
  ],
  body: () => (["q", "verdict", "group"].some(choice) ? searchResults() : groupsFirst()),
};
