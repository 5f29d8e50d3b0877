// The top of the page: what is wrong, and what to do about it.
const FIRST_GROUPS = 6;
const ALWAYS_COUNTED = ["new", "known", "fixed", "error", "pass"];

// Those that this run has, so that a link sets no idle filter.
const excusedStates = (report) => ["known", "flake"].filter((state) => report.column("state").values.includes(state));

// Each is [what the headline says, what to do].
function problems(report, count) {
  const they = (state) => (count(state) === 1 ? "it" : "them");
  const listed = (state) => `${counted(count(state), "test")} that the baseline lists`;
  const fails = (...earlier) => `The run ${earlier.some(count) ? "also " : ""}fails because `;
  const link = (state, text) => listLink({ state }, {}, text);
  return [
    count("new") && [counted(count("new"), "new failure"), [
      report.groups.length ? "Start with the smallest test of the first group below." : link("new", "Open the first failure."),
      " It shows the program and what went wrong, and has a command that replays it."]],
    count("fixed") && [`${counted(count("fixed"), "listed test")} now ${count("fixed") === 1 ? "passes" : "pass"}`, [
      fails("new"), link("fixed", listed("fixed")),
      ` as failing now ${count("fixed") === 1 ? "passes" : "pass"}. Remove ${they("fixed")} from the baseline, `,
      "so that the fault cannot return unseen."]],
    count("unjudged") && [`${counted(count("unjudged"), "listed test")} no longer judged`, [
      fails("new", "fixed"), "it did not judge ", link("unjudged", listed("unjudged")),
      ". Find out why, or update the baseline."]],
    count("error") && [counted(count("error"), "error"), [
      link("error", counted(count("error"), "test")), " gave no answer. An error is neither a pass nor a failure."]],
  ].filter(Boolean);
}

function drawVerdict(report, count) {
  const found = problems(report, count);
  const hasFailed = count("new") || count("fixed") || count("unjudged");
  const part = count("unrun")
    ? ` in the ${number(report.names.length - count("unrun"))} of ${counted(report.names.length, "test")} that the budget had time for` : "";
  const [word, tone, otherwise] =
    hasFailed ? ["Failed", "bad"]
      : count("error") ? ["Incomplete", "error"]
        : report.exit ? ["Nothing checked", "known", "no test passed or failed"]
          : ["Passed", "good", `no ${excusedStates(report).length ? "new " : ""}failure${part}`];
  const headline = found.map(([what]) => what).join(", ") || otherwise;
  const shard = report.shard ? ` (shard ${report.shard[0]} of ${report.shard[1]})` : "";
  report.title = `${word}: ${headline}`;
  byId("verdict").className = tone;
  fill(byId("verdict"),
    element("p", { class: "brand" }, `litmus ${report.version}`),
    element("h1", {}, element("strong", {}, `${word}:`), ` ${headline}`),
    found.map(([, advice]) => paragraph(advice)),
    element("p", { id: "target", class: "muted" }, `${counted(report.names.length, "test")}${shard} with ${report.target}.`));
}

function drawCounts(report, count) {
  const others = [...STATES.keys()].filter((state) => !ALWAYS_COUNTED.includes(state) && count(state));
  fill(byId("counts"), [...ALWAYS_COUNTED, ...others].map((state) => {
    const { tone, one, many } = STATES.get(state);
    return listLink({ state }, { class: count(state) ? tone : "none", "data-state": state },
      element("b", {}, number(count(state))), " ", element("span", {}, count(state) === 1 ? one : many));
  }));
}

function deviceNotes(report) {
  const worths = report.tally("worth");
  const link = (worth) => listLink({ worth }, {}, counted(worths.get(worth) ?? 0, "pass", "passes"));
  return [
    element("ul", { id: "worth" },
      element("li", {}, link("confident"), " with confidence: the twin, which is the test without its ordering, showed the weak outcome."),
      element("li", {}, link("twin_silent"), " whose twin showed nothing, so that a fault of ordering would not have shown either."),
      element("li", {}, link("no_twin"), " with no twin to compare with.")),
    element("p", { id: "executions" }, `${counted(report.executions, "execution was", "executions were")} checked. ` +
      `${number(report.discarded)} more did not end, and ${report.discarded === 1 ? "was" : "were"} discarded.`),
  ];
}

function drawNotes(report, count) {
  const knownErrors = (report.tally("status").get("error") ?? 0) - count("error");
  const unchecked = report.names.length - (report.tally("unchecked").get("") ?? 0);
  fill(byId("notes"),
    report.method === "device" && deviceNotes(report),
    knownErrors && paragraph(listLink({ status: "error", state: excusedStates(report) }, {}, counted(knownErrors, "more error")),
      " did not count, being listed as known."),
    count("unrun") && paragraph("The time of --budget ran out before ", listLink({ state: "unrun" }, {}, counted(count("unrun"), "test")), " could run."),
    unchecked && paragraph("This target could check only part of ", listLink({ q: '"partly unchecked"' }, {}, counted(unchecked, "test")), "."),
    report.unmatched.length && element("details", {},
      element("summary", {}, `The baseline names no test of this run in ${counted(report.unmatched.length, "line")}`),
      scroller("Lines that name no test", element("pre", {}, report.unmatched.join("\n")))),
    report.caveats.filter((caveat) => !report.target.includes(caveat)).map((caveat) => remark(caveat)));
}

const traitChips = (traits) => element("span", { class: "chips" }, traits.map(([axis, value]) =>
  listLink({ [`axis.${axis}`]: value }, { class: "chip" }, element("span", { class: "muted" }, axis), ` ${value}`)));

async function groupCard(report, group, at) {
  const fresh = group.tests - group.known;
  const tone = !fresh ? "known" : group.status === "error" ? "error" : "bad";
  const share = (count, word, state, style) =>
    count && [" ", listLink({ group: at, ...state }, { class: `badge ${style}` }, `${number(count)} ${word}`)];
  const smallest = report.find(group.smallest);
  const row = (term, ...value) => [element("dt", {}, term), element("dd", {}, value)];
  return element("li", { class: `group ${tone}` },
    listLink({ group: at }, { class: "size" }, element("b", {}, number(group.tests)), " ",
      element("span", {}, (group.status === "error" ? "error" : "failure") + (group.tests === 1 ? "" : "s"))),
    element("div", {},
      element("h3", {}, group.title,
        share(fresh, "new", { state: group.status === "error" ? "error" : "new" }, tone),
        share(group.known, "known", fresh ? { state: excusedStates(report) } : {}, "known")),
      element("dl", {},
        group.pass && row("Blamed", code(group.pass)),
        group.traits.length && row("Axes", traitChips(group.traits)),
        smallest >= 0 && [
          row("Smallest", element("a", { class: "name", href: addressOfOnly({ group: at, test: group.smallest }) }, breakable(group.smallest))),
          row("Replay", command((await report.details(smallest)).replay))])));
}

async function groupList(report, view) {
  if (!report.groups.length) return [];
  // A run's own news is never folded away behind old news.
  const isUrgent = (group) => group.tests > group.known;
  const ranked = [...report.groups.entries()].sort(([, a], [, b]) => isUrgent(b) - isUrgent(a));
  const showsAll = view.get("groups") === "all";
  const shown = showsAll ? ranked : ranked.slice(0, FIRST_GROUPS);
  return [
    element("h2", {}, `${counted(ranked.length, "group")}, by likely cause`),
    element("ol", {}, await Promise.all(shown.map(([at, group]) => groupCard(report, group, at)))),
    ranked.length > FIRST_GROUPS && element("a", { id: "more-groups", href: address({ groups: showsAll ? null : "all" }, view) },
      showsAll ? `Show only the first ${FIRST_GROUPS} groups` : `Show all ${number(ranked.length)} groups`),
  ];
}

function drawSummary(report) {
  const states = report.tally("state");
  const count = (state) => states.get(state) ?? 0;
  drawVerdict(report, count);
  drawCounts(report, count);
  drawNotes(report, count);
}
