// Failures and errors by any two axes. A cell links to exactly the tests that it counts.
const SCOPE_ORDER = ["none", "subgroup", "workgroup", "queue family", "device"];

const axisName = (key) => key.slice("axis.".length);

// Tests without the axis come last.
function inAxisOrder(key, values) {
  const rank = (value) => (value === "" ? 99 : key === "axis.scope" ? SCOPE_ORDER.indexOf(value) : 0);
  return [...values].sort((a, b) => rank(a) - rank(b) || a.localeCompare(b, "en", { numeric: true }));
}

function countCells(report, rows, columns) {
  const cells = rows.values.map(() => []);
  for (let test = 0; test < report.names.length; test++) {
    const cell = cells[rows.numbers[test]][columns.numbers[test]] ??= { fresh: 0, failed: 0, passed: 0, errors: 0, all: 0 };
    const state = report.fact("state", test);
    const status = report.fact("status", test);
    cell.all++;
    if (status === "error") cell.errors++;
    else if (status === "pass") cell.passed++;
    else if (status === "fail" || state === "new" || state === "known") cell.failed++;
    if (state === "new") cell.fresh++;
  }
  return cells;
}

function heatCell(cell, hasKnown, filters) {
  if (!cell) return element("td", {});
  const { fresh, failed, passed, errors, all } = cell;
  const tone = fresh ? "bad" : errors ? "error" : failed ? "known" : passed ? "good" : "quiet";
  const share = (failed + errors) / (failed + errors + passed || 1);
  const tint = failed + errors ? 16 + 26 * Math.sqrt(share) : 9;
  return element("td", {}, listLink(filters, { class: tone, style: `--tint: ${tint}%` },
    failed + passed ? `${number(failed)} / ${number(failed + passed)}` : !errors && `${number(all)} not judged`,
    fresh && hasKnown && element("small", {}, ` ${number(fresh)} new`),
    errors && element("small", {}, ` ${counted(errors, "error")}`)));
}

function heatMap(report, view) {
  if (!report.axes.length) return [];
  const chosen = (side, usual) => [`axis.${view.get(side)}`, usual, report.axes[0]].find((key) => report.axes.includes(key));
  const down = chosen("rows", "axis.semantics");
  const across = chosen("columns", "axis.scope");
  const picker = (side, key) => element("select",
    { id: `map-${side}`, "aria-label": `Axis of the ${side}`, change: (event) => { location.hash = address({ [side]: event.target.value }); } },
    report.axes.map((each) => element("option", { value: axisName(each), selected: each === key && "" }, axisName(each))));
  const [rows, columns] = [report.column(down), report.column(across)];
  const cells = countCells(report, rows, columns);
  const [rowValues, columnValues] = [down, across].map((key) => inAxisOrder(key, report.tally(key).keys()));
  const hasKnown = report.column("baseline").values.some((value) => value.startsWith("known_"));
  const heading = (scope, value) => element("th", { scope, class: !value && "muted" }, value || "not given");
  const key = (tone, text) => element("span", { class: `badge ${tone}` }, text);
  return [
    element("h2", {}, "Where the failures are"),
    element("div", { class: "line" },
      paragraph(picker("rows", down), " by ", picker("columns", across)),
      element("span", { class: "chips" }, key("bad", "new failures"), key("error", "errors"), key("known", "known failures"), key("good", "only passes"))),
    scroller("Heat map", element("table", { id: "heat" },
      element("tr", {}, element("td", {}), columnValues.map((value) => heading("col", value))),
      rowValues.map((row) => element("tr", {}, heading("row", row), columnValues.map((column) =>
        heatCell(cells[rows.values.indexOf(row)][columns.values.indexOf(column)], hasKnown, { [down]: row, [across]: column })))))),
    remark("A cell gives its failures, out of the tests that passed or failed. Choose one to list its tests."),
  ];
}
