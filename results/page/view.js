// All that the page shows is decided by what follows the "#", so that any view can be sent to
// someone, and the browser's history does the rest.
const FACT_FILTERS = new Map(Object.entries({
  state: "Result", status: "Status", group: "Group", finding: "Finding", blame: "Blamed pass",
  worth: "Worth of a pass", confidence: "Confidence",
}));

// Each takes a pass's percentage, which is empty if it has no twin.
const CONFIDENCE_FILTERS = new Map([
  ["at_least_99.9", (percent) => percent >= 99.9],
  ["at_least_95", (percent) => percent >= 95],
  ["below_95", (percent) => percent !== "" && percent < 95],
]);

const currentView = () => new URLSearchParams(location.hash.slice(1));
const isFilter = (key) => key === "q" || FACT_FILTERS.has(key) || key.startsWith("axis.");
const filtersOf = (view) => [...view].filter(([key]) => isFilter(key));

// This view with some keys changed: to a value, to an array of them, or with null to none.
function address(changes, view = currentView()) {
  const changed = new URLSearchParams(view);
  for (const [key, value] of Object.entries(changes)) {
    const [first, ...others] = [value ?? []].flat();
    if (first === undefined) changed.delete(key);
    else changed.set(key, first);
    for (const other of others) changed.append(key, other);
  }
  return `#${changed}`;
}

// The overview as it is now, with only these filters.
function addressOfOnly(filters) {
  const kept = [...currentView()].filter(([key]) => !isFilter(key) && key !== "page" && key !== "test");
  return address(filters, kept);
}

// Following it brings the list into sight.
const listLink = (filters, attributes, ...children) =>
  element("a", { href: addressOfOnly(filters), "data-lists": "", ...attributes }, children);

const accepts = (key, wanted, value) =>
  (key === "confidence" ? CONFIDENCE_FILTERS.get(wanted)?.(value) ?? false : wanted === value);

// What the search sees of a value. A baseline's state is found by the report's word or the page's.
function searchedText(key, value) {
  if (key === "state" && value) return `${STATES.get(value).one}\n${STATES.get(value).many}`;
  if (key === "worth") return `${value}\n${WORTHS.get(value) ?? ""}`;
  return key === "baseline" || key === "finding" ? `${value}\n${spaced(value)}` : value;
}

const SEARCHED = ["file", "state", "status", "baseline", "reason", "finding", "blame", "symptoms", "marks",
  "unchecked", "worth"];

// 1 for each test that has every word, or "phrase in quotes", somewhere.
function search(report, query) {
  const found = new Uint8Array(report.names.length).fill(1);
  for (const [, phrase, single] of query.toLowerCase().matchAll(/"([^"]*)"|(\S+)/g)) {
    const word = phrase ?? single;
    const has = new Uint8Array(found.length);
    for (const key of [...SEARCHED, ...report.axes]) {
      const { values, numbers } = report.column(key);
      const hits = Uint8Array.from(values, (value) => searchedText(key, value).toLowerCase().includes(word));
      if (hits.includes(1)) for (let test = 0; test < has.length; test++) has[test] |= hits[numbers[test]];
    }
    report.lowerNames ??= report.names.map((name) => name.toLowerCase());
    for (let test = 0; test < has.length; test++) {
      found[test] &&= has[test] || report.lowerNames[test].includes(word);
    }
  }
  return found;
}

// The tests that pass every filter but `ignored`. A key that is given twice takes either value.
function matching(report, view, ignored) {
  let tests = report.byUrgency;
  for (const key of new Set(filtersOf(view).map(([each]) => each))) {
    if (key === ignored) continue;
    if (key === "q") {
      if (report.searched?.query !== view.get(key)) {
        report.searched = { query: view.get(key), found: search(report, view.get(key)) };
      }
      const { found } = report.searched;
      tests = tests.filter((test) => found[test]);
      continue;
    }
    const { values, numbers } = report.column(key);
    const kept = values.map((value) => view.getAll(key).some((wanted) => accepts(key, wanted, value)));
    tests = tests.filter((test) => kept[numbers[test]]);
  }
  return tests;
}
