// Only a page of rows is in the document at a time, and a test's details are built when opened.
const PAGE_SIZE = 100;
const STATUS_ORDER = ["fail", "error", "inconclusive", "racy", "skip", "pass"];
const SCOPE_ORDER = ["none", "subgroup", "workgroup", "queue family", "device"];

const byId = (id) => document.getElementById(id);
const number = (count) => count.toLocaleString("en");
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const describeState = (state) => Object.entries(state).map(([name, value]) => `${name}=${value}`).join(" ");
const cellOf = (test) => `${test.traits?.scope}|${test.traits?.semantics}`;

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

// The model judged a driver's NIR, so a state is one that it allows, and was never counted.
let judgesNir = false;

function histogram(test) {
  const rows = new Map(test.allowed.map((state) => [describeState(state), { count: 0 }]));
  for (const seen of test.observed ?? []) rows.set(describeState(seen.state), seen);
  const most = [...rows.values()].reduce((largest, row) => Math.max(largest, row.count), 1);
  const table = element("table", { className: "histogram" });
  const sorted = [...rows].sort(([, a], [, b]) => !!b.forbidden - !!a.forbidden);
  for (const [state, { count, forbidden }] of sorted) {
    const bar = element("div", { className: "bar" });
    bar.style.width = `${(12 * Math.log1p(count)) / Math.log1p(most)}rem`;
    table.append(element("tr", { className: forbidden ? "forbidden" : count ? "pass" : "muted" },
      element("td", { className: "state" }, state),
      element("td", {}, forbidden ? "forbidden" : "allowed"),
      element("td", { className: "count" }, judgesNir ? (count ? "in the NIR" : "") : test.observed ? number(count) : ""),
      element("td", {}, judgesNir ? "" : bar)));
  }
  return table;
}

const marks = (test) => [
  test.is_claim && !test.condition_holds && "false claim",
  test.may_hang && "may hang",
  test.thin_air && "thin air",
].filter(Boolean);

function facts({ reason, file, traits, twin, code }) {
  return [
    reason,
    file && `File: ${file}`,
    traits && Object.entries(traits).map(([axis, value]) => `${axis} ${value}`).join(", "),
    twin && `Its twin ${twin.name} showed the weak outcome ${counted(twin.sightings, "time")}: ` +
      `confidence ${(100 * twin.confidence).toFixed(1)}%`,
    code && (judgesNir ? `NIR ${code.hash}: ${counted(code.barriers, "barrier")}` :
      `Machine code ${code.hash}: ${counted(code.barriers, "barrier")}, ${counted(code.waits, "wait")}`),
  ].filter(Boolean);
}

function details(test) {
  const body = element("div", {}, ...facts(test).map((fact) => element("p", {}, fact)));
  const section = (title, content) => body.append(element("h3", {}, title), content);
  if (test.allowed.length || test.observed?.length) section(judgesNir ? "Outcomes that the model allows the NIR" : "Outcomes (logarithmic bars)", histogram(test));
  if (test.graph) {
    section("Why the memory model forbids it", test.graph.events.length ? drawGraph(test.graph) : "");
    body.append(...test.graph.reasons.map((reason) => element("p", {}, reason)));
  }
  if (test.trace) section("How the machine got there", element("pre", {}, test.trace.join("\n")));
  if (test.blame) {
    const kinds = { "+": "added", "-": "removed" };
    const lines = test.blame.diff.map((line) => element("div", { className: kinds[line[0]] ?? "" }, line));
    section(`Blamed: ${test.blame.pass}`, lines.length ? element("pre", {}, ...lines) : "");
  }
  return body;
}

function row(test, open) {
  const notes = [test.baseline?.replaceAll("_", " "), ...marks(test)].filter(Boolean);
  const standing = notes.length ? ` (${notes.join(", ")})` : "";
  const node = element("details", { open }, element("summary", {},
    element("b", { className: test.status }, test.status),
    element("span", { className: "name" }, test.name),
    element("span", { className: "muted" }, standing)));
  const fill = () => node.append(details(test));
  if (open) fill();
  else node.addEventListener("toggle", fill, { once: true });
  return node;
}

class Listing {
  choice = { status: null, cell: null };

  constructor(tests) {
    const rank = (test) => STATUS_ORDER.indexOf(test.status) + (test.baseline?.startsWith("known_") ? 1.5 : 0);
    this.tests = [...tests].sort((a, b) => rank(a) - rank(b));
    byId("search").addEventListener("input", () => this.refresh());
    byId("more").addEventListener("click", () => this.showMore());
  }

  // A button that narrows the list, and widens it again when pressed a second time.
  toggle(kind, value, ...label) {
    const button = element("button", { name: kind, value, ariaPressed: "false" }, ...label);
    button.addEventListener("click", () => {
      this.choice[kind] = this.choice[kind] === value ? null : value;
      for (const other of document.getElementsByName(kind)) {
        other.ariaPressed = String(other.value === this.choice[kind]);
      }
      this.refresh();
    });
    return button;
  }

  refresh() {
    const words = byId("search").value.toLowerCase().split(/\s+/).filter(Boolean);
    const { status, cell } = this.choice;
    const text = (test) => (test.text ??= [test.name, ...marks(test), ...facts(test)].join("\n").toLowerCase());
    this.matching = this.tests.filter((test) =>
      (!status || test.status === status) && (!cell || cellOf(test) === cell) &&
      words.every((word) => text(test).includes(word)));
    byId("matches").textContent = `${number(this.matching.length)} of ${counted(this.tests.length, "test")}`;
    byId("tests").replaceChildren();
    this.showMore();
  }

  showMore() {
    const shown = byId("tests").childElementCount;
    const next = this.matching.slice(shown, shown + PAGE_SIZE);
    byId("tests").append(...next.map((test, at) => row(test, shown + at === 0 && test.status === "fail")));
    byId("more").hidden = shown + next.length === this.matching.length;
  }
}

function drawHeatMap(tests, listing) {
  const cells = new Map();
  const described = tests.filter((test) => test.traits?.scope);
  for (const test of described) {
    if (!cells.has(cellOf(test))) cells.set(cellOf(test), { pass: 0, fail: 0 });
    if (test.status === "pass" || test.status === "fail") cells.get(cellOf(test))[test.status]++;
  }
  const values = (axis) => [...new Set(described.map((test) => test.traits[axis]))].sort();
  const scopes = values("scope").sort((a, b) => SCOPE_ORDER.indexOf(a) - SCOPE_ORDER.indexOf(b));
  const button = (key) => {
    if (!cells.has(key)) return "";
    const { pass, fail } = cells.get(key);
    const node = listing.toggle("cell", key, `${number(fail)} / ${number(pass + fail)}`);
    if (fail) node.style.background = `rgb(209 36 47 / ${0.25 + (0.55 * fail) / (pass + fail)})`;
    else if (pass) node.style.background = "rgb(26 127 55 / 0.18)";
    return node;
  };
  byId("heat").append(
    element("tr", {}, element("td", {}), ...scopes.map((scope) => element("th", { scope: "col" }, scope))),
    ...values("semantics").map((semantics) => element("tr", {},
      element("th", { scope: "row" }, semantics),
      ...scopes.map((scope) => element("td", {}, button(`${scope}|${semantics}`))))));
}

function verdict(tests) {
  const statusOf = (test) => (test.is_shader && test.status === "racy" ? "fail" : test.status);
  const any = (status) => tests.some((test) => statusOf(test) === status && !test.baseline);
  if (any("fail") || tests.some((test) => test.baseline && !test.baseline.startsWith("known_"))) return ["failed", "fail"];
  if (any("error")) return ["incomplete", "error"];
  const judged = any("pass") || tests.some((test) => statusOf(test) === "fail");
  return judged ? ["passed", "pass"] : ["checked nothing", "skip"];
}

document.addEventListener("DOMContentLoaded", () => {
  const { target, report } = JSON.parse(byId("report").textContent);
  judgesNir = report.environment.device === "model" && report.environment.compiler !== "";
  [byId("verdict").textContent, byId("verdict").className] = verdict(report.tests);
  const shard = report.shard ? ` (shard ${report.shard.index} of ${report.shard.count})` : "";
  byId("target").textContent = `${counted(report.tests.length, "test")}${shard} with ${target}.`;
  byId("caveat").textContent = report.environment.caveat ?? "";

  const listing = new Listing(report.tests);
  for (const status of STATUS_ORDER.filter((each) => report.summary[each])) {
    const button = listing.toggle("status", status, `${number(report.summary[status])} ${status}`);
    button.className = status;
    byId("statuses").append(button);
  }
  drawHeatMap(report.tests, listing);
  listing.refresh();
});
