// The fleet at a glance: how many machines stand where, and then those that fail alike.
import { fold } from "../common/check.js";
import { h, icon, prose, t } from "../common/dom.js";
import { freshLink } from "../common/state.js";
import { banner, headline, noteList } from "../common/verdict.js";
import { LOOKS, VERDICTS, byGroup, byVerdict, failsSentence, fleet, machineLink, titleOf } from "./data.js";

const MOST_LABELS = 8, MOST_FAILURES = 40;

/** @param {MachineVerdict} verdict */
function countTile(verdict) {
  const count = byVerdict.get(verdict)?.length ?? 0, [tone, shape] = LOOKS[verdict];
  return h(`a.count.${count ? tone : "none"}`, { href: freshLink({ verdict }) },
    h("b", {}, count.toLocaleString(document.documentElement.lang)), " ",
    h("span", {}, icon(shape), verdict), " ", h("small", {}, t(`site.fleet.means.${verdict}`)));
}

export const fleetVerdict = () => h("section.card.answer", {},
  banner(fleet.passes ? "good" : "bad", fleet.passes ? "good" : "broken", headline(fleet.headline)),
  h("div.counts", {}, VERDICTS.map(countTile)));

/** @param {Group} group @param {number} size */
const failureList = ({ failing }, size) => fold("details.rest", false, t("site.fleet.failing", { count: failing.length }),
  h("ul.failures", {}, failing.slice(0, MOST_FAILURES).map(({ id, count }) => h("li", {},
    h("a", { href: freshLink({ q: id }) }, titleOf(id)), " ",
    count < size && h("small", {}, t("site.fleet.on_some", { count, total: size })))),
  failing.length > MOST_FAILURES && h("li.note", {}, t("site.more_found", { count: failing.length - MOST_FAILURES }))));

/** @param {Group} group @param {number} place */
export function groupCard(group, place) {
  const number = String(place + 1), members = byGroup.get(number) ?? [];
  const title = group.sandboxless.length
    ? t("site.fleet.sandboxless", { agents: group.sandboxless.join(", ") }) : failsSentence(group.failing.map(({ id }) => id));
  return h("article.card.group", {},
    h("a.size", { href: freshLink({ group: number }) }, h("b", {}, String(members.length)), " ",
      t(members.length === 1 ? "site.fleet.machine" : "site.fleet.machines")),
    h("div", {},
      h("h3", {}, title), group.sentences.map((sentence) => h("p", {}, prose(sentence))),
      h("ul.members", {}, members.slice(0, MOST_LABELS).map((machine) => h("li", {}, h("a", { href: machineLink(machine) }, machine.label))),
        members.length > MOST_LABELS && h("li", {},
          h("a", { href: freshLink({ group: number }) }, t("site.more_found", { count: members.length - MOST_LABELS })))),
      group.failing.length > 0 && failureList(group, members.length)));
}

export const fleetRemarks = () => fleet.remarks.length > 0 &&
  [h("h2.part", {}, t("site.fleet.also")), h("div.card.checks", {}, noteList(fleet.remarks))];
