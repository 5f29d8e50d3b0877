// What a result means for the run, most urgent first. index.cpp gives each test one of these keys.
const STATES = new Map(Object.entries({
  new: { tone: "bad", one: "new failure", many: "new failures" },
  fixed: { tone: "fixed", one: "newly passing", many: "newly passing" },
  unjudged: { tone: "bad", one: "no longer judged", many: "no longer judged" },
  error: { tone: "error", one: "error", many: "errors" },
  known: { tone: "known", one: "known failure", many: "known failures" },
  flake: { tone: "known", one: "known flake", many: "known flakes" },
  inconclusive: { tone: "quiet", one: "inconclusive", many: "inconclusive" },
  racy: { tone: "quiet", one: "racy", many: "racy" },
  pass: { tone: "good", one: "pass", many: "passes" },
  skip: { tone: "quiet", one: "skipped", many: "skipped" },
  unrun: { tone: "quiet", one: "out of budget", many: "out of budget" },
}));

const BASELINE_NOTES = new Map(Object.entries({
  known_failure: "The baseline lists this result, so it does not fail the run.",
  known_flake: "--flakes excuses this result, so it does not fail the run.",
  unexpected_pass: "The baseline lists this test as a failure, and it now passes. Remove its line from the baseline.",
  failure_not_judged: "The baseline lists this test as a failure, and this run did not judge it. That fails the run.",
  pass_not_judged: "The baseline lists this test as a pass, and this run did not judge it. That fails the run.",
}));

const WORTHS = new Map(Object.entries({
  confident: "with confidence",
  twin_silent: "twin showed nothing",
  no_twin: "no twin",
}));

const RELATIONS = new Map(Object.entries({
  "program-order": "comes before, in the same thread",
  "reads-from": "the write supplies the value that the read sees",
  "from-reads": "the read sees a value that the write replaces",
  "modification-order": "one atomic write comes before another to the same location",
  "synchronizes-with": "the acquire sees the release, so what came before the release is ordered",
  "system-synchronizes-with": "the API orders one after the other",
  "location-ordered": "the model promises that the second access sees or follows the first",
  "sequential-order": "the single order of sequentially consistent operations",
  "data-race": "nothing orders these two accesses",
}));

const spaced = (key) => key.replaceAll("_", " ");

function badge(report, test) {
  const state = report.fact("state", test);
  const isError = report.fact("status", test) === "error";
  const { tone, one } = STATES.get(state);
  return element("span", { class: `badge ${tone}` }, state === "known" && isError ? "known error" : one);
}
