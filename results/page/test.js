// One test, with all that is known of it.
const FIRST_OUTCOMES = 40;

const section = (id, title, ...children) => element("section", { id }, element("h2", {}, title), children);
const listing = (label, ...lines) => scroller(label, element("pre", {}, lines));
const markedLines = (text, styleOf) => text.split("\n").map((line) => element("span", { class: styleOf(line) }, `${line}\n`));
const diffLines = (text) => markedLines(text, (line) => ({ "+": "added", "-": "removed" })[line[0]]);

// A reason may cite a file's lines by number.
const programListing = (text, file) =>
  listing("Program", file ? text.split(/(?<=\n)/).map((line) => element("span", { class: "numbered" }, line)) : text);

// Only a device counts executions. Elsewhere an outcome is reachable or it is not.
function outcomeTable(report, test, { outcomes, cut, launch }) {
  const hasRun = outcomes.some(({ count }) => count);
  const hasCounts = hasRun && report.method === "device";
  const hasBars = hasCounts && report.fact("finding", test) !== "never_ran";
  const most = outcomes.reduce((largest, { count }) => Math.max(largest, count), 1);
  const seenHeading = hasCounts ? "Seen" : report.method === "nir" ? "In the NIR" : "Reached";
  const row = ({ state, count, forbidden }) => element("tr", { class: forbidden ? "forbidden" : hasRun && !count && "muted" },
    element("td", {}, code(state || "(no variables)")),
    element("td", {}, forbidden ? "forbidden" : "allowed"),
    hasRun && element("td", { class: hasCounts && "figure" }, hasCounts ? number(count) : count ? "yes" : "no"),
    hasBars && element("td", {}, count && element("div", { class: "bar", style: `width: ${(10 * Math.log1p(count)) / Math.log1p(most)}rem` })));
  const table = (rows) => scroller("Outcomes", element("table", { class: "outcomes" },
    element("tr", {}, present(["Final state", "The model says", hasRun && seenHeading, hasBars && "Log scale"])
      .map((text) => element("th", { scope: "col", class: text === "Seen" && "figure" }, text))),
    rows.map(row)));
  const sorted = [...outcomes].sort((a, b) => b.forbidden - a.forbidden || b.count - a.count);
  const rest = sorted.slice(FIRST_OUTCOMES);
  return [
    table(sorted.slice(0, FIRST_OUTCOMES)),
    rest.length && element("details", {}, element("summary", {}, counted(rest.length, "more state")), table(rest)),
    cut && remark("The model allows more states than the report lists."),
    launch && hasRun && remark("A shader's state is only a few of its values, and a wrong one may not be among them."),
    !hasRun && report.method !== "model" && remark("No outcome was observed. These are the states that the model allows."),
  ];
}

// A link may lead straight here, and the reader's machine is not the one that ran the test.
function replayNotes(report, test, { replay, launch }) {
  const isShrinkable = report.fact("status", test) === "fail" || report.fact("finding", test) === "invalid_module";
  return [
    remark(`The run was made with ${report.target}.`,
      report.method === "device" && [" Another machine may number its devices differently, and ", code("litmus devices"), " lists them."]),
    report.method === "device" && report.fact("stage", test) === "execute" && report.fact("status", test) === "fail" &&
      remark("A replay can miss a rare outcome by chance. If it passes, repeat it with a longer ", code("--time"), "."),
    isShrinkable && report.method !== "model" && !launch && !replay.endsWith(" --assert") &&
      remark("With ", code("shrink"), " in place of ", code("explain"), ", it writes a bug report."),
  ];
}

function samplingNotes(report, test, { twin, sightings, outcomes }) {
  if (report.method !== "device") return [];
  const worth = report.fact("worth", test);
  const found = twin ? report.find(twin) : -1;
  const named = found < 0 ? code(twin) : element("a", { class: "name", href: address({ test: twin }) }, breakable(twin));
  return [
    twin && paragraph("Its twin, ", named, `, showed the weak outcome ${counted(sightings, "time")}. `,
      worth === "twin_silent" ? "So a fault of ordering would not have shown either, and this pass says little."
        : worth && `That gives this pass a confidence of ${report.fact("confidence", test)}%.`),
    worth === "no_twin" && paragraph("It has no twin, so there is no telling whether a fault would have shown."),
    (outcomes.some(({ count }) => count) || report.fact("discarded", test)) &&
      remark(`Discarded, since they did not end: ${counted(Number(report.fact("discarded", test)), "execution")}.`),
  ];
}

function graphTitle({ edges }, finding) {
  if (edges.some(([, , relation]) => relation === "data-race")) return "The race";
  return finding === "hang" && !edges.some((edge) => edge[3]) ? "The execution that never ends" : "Why the memory model forbids it";
}

function evidence(report, test, { graph, layout, trace, order, diff, exhibits, abridged }) {
  const blamed = report.fact("blame", test);
  const isOdd = (line) => /stale: |ordered before the |for ever/.test(line) && "odd";
  return [
    abridged && section("abridged", "Evidence", paragraph("So many tests failed that the page holds the graph, trace and diff ",
      "of only the first ones in each group. The replay command prints this test's, and the JSON report has them too.")),
    graph && section("why", graphTitle(graph, report.fact("finding", test)),
      execution(graph, layout), graph.reasons.map((reason) => paragraph(reason))),
    trace && section("trace", "How the machine got there",
      order && remark("This is the code of ", code(`litmus compile --order ${order}`), "."),
      listing("Trace", markedLines(trace, isOdd))),
    blamed && section("blame", ["Blamed: ", code(blamed)], diff && listing("What it changed", diffLines(diff))),
    exhibits.map(({ title, text }) => (text ? section(false, title, listing(title, diffLines(text))) : remark(title))),
  ];
}

function testFacts(report, test, { launch, code: figures }) {
  const fact = (key) => report.fact(key, test);
  const traits = report.axes.filter(fact).map((key) => [axisName(key), fact(key)]);
  const row = (term, value) => value && [element("dt", {}, term), element("dd", {}, value)];
  const isNir = report.method === "nir";
  return element("dl", {},
    row("Status", fact("status")),
    row("Finding", fact("finding") && [code(fact("finding")), " at the stage ", code(fact("stage"))]),
    row("Marks", fact("marks")),
    row("File", fact("file") && code(fact("file"))),
    row("Launch", launch),
    row(isNir ? "NIR" : "Code", figures && [counted(figures[0], "barrier"), !isNir && `, ${counted(figures[1], "wait")}`]),
    row("Axes", traits.length && traitChips(traits)));
}

function testNavigation(report, view, test) {
  const matches = matching(report, view);
  const at = matches.indexOf(test);
  const page = at >= PAGE_SIZE ? Math.floor(at / PAGE_SIZE) + 1 : null;
  // A file that was given twice has one address, which would lead back to its first place.
  const isRepeat = (other) => other !== undefined && report.find(report.handle(other)) !== other;
  const step = (by, rel, text) => {
    let to = at + by;
    while (isRepeat(matches[to])) to += by;
    return at >= 0 && matches[to] !== undefined &&
      element("a", { rel, href: address({ test: report.handle(matches[to]) }, view) }, text);
  };
  return element("nav", { class: "line", "aria-label": "Other tests" },
    element("a", { rel: "up", href: address({ test: null, page }, view) }, "← The report"),
    element("span", { class: "chips" }, step(-1, "prev", "Previous"),
      at >= 0 && element("span", { class: "muted" }, `${number(at + 1)} of ${number(matches.length)}`), step(1, "next", "Next")));
}

async function testView(report, view) {
  const test = report.find(view.get("test"));
  const title = (...children) => element("h1", { id: "test-title", tabindex: -1, class: "name" }, children);
  if (test < 0) {
    return [testNavigation(report, view, test), title(view.get("test")), paragraph("This report has no test of that name.")];
  }
  const details = await report.details(test);
  const fact = (key) => report.fact(key, test);
  const group = report.groups[fact("group")];
  return [
    testNavigation(report, view, test),
    element("header", { class: STATES.get(fact("state")).tone },
      badge(report, test),
      title(breakable(report.names[test])),
      fact("reason") && element("p", { id: "reason" }, fact("reason")),
      fact("symptoms") && element("ul", { id: "symptoms" }, fact("symptoms").split("\n").map((each) => element("li", {}, each))),
      fact("baseline") && paragraph(BASELINE_NOTES.get(fact("baseline"))),
      fact("unchecked") && fact("unchecked").split("\n").map((each) => paragraph(element("b", {}, "Not checked: "), each)),
      group && remark("Its group: ", listLink({ group: fact("group") }, {}, group.title), ` (${counted(group.tests, "test")})`)),
    section("replay", "Replay", command(details.replay), replayNotes(report, test, details)),
    section("program", "Program", details.program ? programListing(details.program, fact("file")) : remark("The report does not hold this test's text.")),
    (details.outcomes.length || details.twin || fact("discarded")) && section("outcomes", "Outcomes",
      details.outcomes.length && outcomeTable(report, test, details), samplingNotes(report, test, details)),
    evidence(report, test, details),
    section("about", "About this test", testFacts(report, test, details)),
  ];
}
