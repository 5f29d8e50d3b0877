// The filters and the list of tests. Only one page of rows is in the document at a time.
const PAGE_SIZE = 50;

const filterName = (key) => (key === "q" ? "Search" : FACT_FILTERS.get(key) ?? axisName(key));

function valueName(report, key, value) {
  const names = { state: STATES.get(value)?.one, group: report.groups[value]?.title, worth: WORTHS.get(value),
    confidence: `${spaced(value)}%`, finding: spaced(value) };
  return (FACT_FILTERS.has(key) && names[key]) || value || "not given";
}

// [value, how many tests it would leave], given the other filters.
function choices(report, key, tests) {
  const counts = report.tally(key, tests);
  if (key === "confidence") {
    return [...CONFIDENCE_FILTERS].map(([name, keeps]) =>
      [name, [...counts].reduce((sum, [value, count]) => sum + (keeps(value) ? count : 0), 0)]).filter(([, count]) => count);
  }
  const order = key === "state" ? [...STATES.keys()] : inAxisOrder(key, counts.keys());
  return order.filter((value) => value && counts.has(value)).map((value) => [value, counts.get(value)]);
}

function filterMenu(report, view, key, matches) {
  const wanted = view.get(key);
  const options = choices(report, key, wanted === null ? matches : matching(report, view, key));
  if (wanted !== null && !options.some(([value]) => value === wanted)) options.push([wanted]);
  if (!options.length) return null;
  const change = ({ target }) => {
    location.hash = address({ [key]: target.selectedIndex ? target.value : null, page: null });
  };
  return element("label", { class: wanted !== null && "active" }, filterName(key),
    element("select", { id: `filter-${key}`, change }, element("option", {}, "any"), options.map(([value, count]) =>
      element("option", { value, selected: value === wanted && "" }, valueName(report, key, value), count && ` (${number(count)})`))));
}

function confidenceOf(report, test) {
  const worth = report.fact("worth", test);
  const percent = report.fact("confidence", test);
  return worth === "confident" && percent ? `${percent}%` : present([percent && `${percent}%`, WORTHS.get(worth)]).join(", ");
}

function testRow(report, view, test) {
  const fact = (key) => report.fact(key, test);
  const notes = present([fact("symptoms").split("\n")[0], fact("reason").split("\n")[0],
    fact("blame") && `blamed: ${fact("blame")}`, fact("marks")]);
  return element("tr", {},
    element("td", {}, badge(report, test)),
    element("td", {},
      element("a", { id: `row-${test}`, class: "name", href: address({ test: report.handle(test) }, view) }, breakable(report.names[test])),
      fact("file") && fact("file") !== report.names[test] && element("span", { class: "muted file" }, ` ${fact("file")}`),
      notes.length && element("div", { class: "muted why" }, notes.join(" · "))),
    report.method === "device" && [
      element("td", { class: "figure confidence", "data-label": "Confidence" }, confidenceOf(report, test)),
      element("td", { class: "figure discarded", "data-label": "Discarded" }, fact("discarded") && number(fact("discarded")))]);
}

function drawList(report, view) {
  const matches = matching(report, view);
  const filters = filtersOf(view);
  const menus = (keys) => keys.map((key) => filterMenu(report, view, key, matches));
  if (byId("search").value !== (view.get("q") ?? "")) byId("search").value = view.get("q") ?? "";
  fill(byId("facts"), menus([...FACT_FILTERS.keys()]));
  fill(byId("axis-filters"), menus(report.axes));
  byId("axes").hidden = !byId("axis-filters").childElementCount;

  const without = (gone) => address({ page: null }, [...view].filter(([key, value]) => key !== gone[0] || value !== gone[1]));
  byId("matches").textContent = `${number(matches.length)} of ${counted(report.names.length, "test")}`;
  fill(byId("chips"),
    filters.map((filter) => element("a", { class: "chip", href: without(filter), title: "Remove this filter" },
      element("span", { class: "muted" }, filterName(filter[0])), ` ${valueName(report, ...filter)} ×`)),
    filters.length > 1 && element("a", { href: addressOfOnly({}) }, "Clear all"),
    matches.length && copyButton("Copy their names", () => Array.from(matches, (test) => `${report.handle(test)}\n`).join("")));

  const pages = Math.ceil(matches.length / PAGE_SIZE);
  const page = Math.max(1, Math.min(parseInt(view.get("page"), 10) || 1, pages));
  const heading = (text, attributes) => element("th", { scope: "col", ...attributes }, text);
  fill(byId("tests"),
    matches.length && element("thead", {}, element("tr", {}, heading("Result"), heading("Test"),
      report.method === "device" && ["Confidence", "Discarded"].map((text) => heading(text, { class: "figure" })))),
    element("tbody", {}, Array.from(matches.subarray((page - 1) * PAGE_SIZE, page * PAGE_SIZE), (test) => testRow(report, view, test))));
  const turn = (to, rel, text) => (to < 1 || to > pages ? element("span", {})
    : element("a", { rel, href: address({ page: to > 1 ? to : null }, view), "data-lists": "" }, text));
  fill(byId("pages"), pages > 1 && [turn(page - 1, "prev", "← Previous page"),
    element("span", { class: "muted" }, `Page ${number(page)} of ${number(pages)}`), turn(page + 1, "next", "Next page →")]);
}
