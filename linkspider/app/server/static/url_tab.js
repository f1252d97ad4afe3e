// All that a run knows of one URL.

import { chosen, runRoute } from "./address.js";
import { get, poll } from "./api.js";
import { sitePath } from "./dialogs.js";
import { findingButtons, undoButton } from "./findings_tab.js";
import { emptyMessage, number, routeLink, tag, update, urlLink } from "./parts.js";
import { reasonInWords } from "./words.js";

const LINKS = 200;
const pathOf = (url) => url.replace(/^https?:\/\/[^/]+/, "");
// A run's name starts with the day on which it began.
const runLink = (id) => routeLink(runRoute(id), id.replace(/^(\d{4})(\d\d)(\d\d)-(\d\d)(\d\d).*/, "$1-$2-$3 $4:$5"));

function links(title, { items, total }, subject, none) {
  return make("section", "card padded", make("h3", "", title, tag("", number(total))),
    total ? make("div", "links", ...items.map((each) => sourceRow(subject(each), each))) : make("p", "quiet", none),
    total > items.length && make("p", "quiet", `And ${number(total - items.length)} more, which \u201clinkspider links\u201d lists.`));
}

function summary(run, url, { result, redirects, click_path: path, history }) {
  const answer = result && [result.status && `status ${result.status}`, result.content_type, result.elapsed_ms !== null && `${number(result.elapsed_ms)} ms`];
  const period = (each) => make("div", "", tag(each.verdict), reasonInWords(each.reason), each.reason && ", ", runLink(each.first_run),
    ...(each.runs > 1 ? [" to ", runLink(each.last_run), ` (${each.runs} runs)`] : []));
  return list([
    ["Verdict", result ? [tag(result.verdict), [reasonInWords(result.reason), ...answer].filter(Boolean).join(", ")] : ["It was not checked in this run."]],
    ["Redirects", redirects.map((hop) => make("div", "", "\u2192 ", urlLink(run, hop.url), hop.status ? ` (${hop.status})` : ""))],
    ["Click path", result && [...path.flatMap((step, n) => [n ? " \u203a " : "", urlLink(run, step, n ? pathOf(step) : step)]),
      make("div", "", routeLink(runRoute(run.id, "graph", { selected: url }), "Show it in the graph"))]],
    ["History", history.toReversed().map(period)],
  ]);
}

export function urlTab(panel, signal, context) {
  const { url = "" } = chosen();
  const refresh = poll(signal, async () => {
    const { run } = context;
    // A finding's URL may end in an anchor, which is no part of its page's.
    const lookUp = (wanted) => get(`runs/${run.id}/url`, { url: wanted, limit: LINKS });
    const known = await lookUp(run.options.render && /#[/!]/.test(url) ? url : url.split("#")[0] || url)
      .catch((error) => (error.status === 404 ? null : Promise.reject(error)));
    if (known) known.ignores = (await get(sitePath(run.store, "/ignores"))).items.filter((each) => [url, known.result?.url].includes(each.url.split("#")[0]));
    const isFirst = !panel.firstChild;
    update(panel, known, () => (!known ? emptyMessage(`No run of this site has checked ${shown(url)}.`) : [
      make("section", "card padded", make("h2", "url", link(known.result?.url ?? url)), summary(run, known.result?.url, known),
        ...known.findings.map((finding) => make("div", `finding ${finding.verdict}`,
          make("div", "", tag(finding.verdict), shown(finding.detail ?? ""), finding.suggestion && make("div", "", "Try ", link(finding.suggestion))),
          findingButtons(context, finding, false))),
        ...known.ignores.map((entry) => make("div", "finding",
          make("div", "", tag("skipped", "ignored"), shown([reasonInWords(entry.reason), entry.note].filter(Boolean).join(": "))), undoButton(context, entry)))),
      links("Pages that link here", known.links_in, (each) => urlLink(run, each.page), "No page links it."),
      links("Links on this page", known.links_out, (each) => make("div", "", tag(each.verdict ?? "skipped"), urlLink(run, each.url)), "None were read."),
    ]));
    if (isFirst) panel.firstChild.scrollIntoView({ block: "nearest" });
    return run.state === "running" ? 3000 : Infinity;
  });
  panel.className = "stacked";
  context.addEventListener("change", refresh, { signal });
}
