#include "harness/cli/examples.h"

#include <fmt/format.h>

#include <array>

namespace litmus::cli {
namespace {

constexpr auto all_examples = std::to_array<Example>({
    {"Run the smoke suite through the bundled compiler, on the interpreter", "litmus run"},
    {"Run your own tests and shaders", "litmus run mp.litmus scan.comp tests/"},
    {"Run the gate's message passing, but not on images",
     "litmus run --suite gate --filter 'mp.*' --exclude '*_image*'"},
    {"Gate a build of Mesa against its known failures, and write a page",
     "litmus run --suite gate --compiler mesa:build --baseline fails.txt --html run.html"},
    {"Test a driver on its device", "litmus run --device lavapipe"},
    {"Sample the whole gate on a device in ten minutes",
     "litmus run --suite gate --device 0 --budget 10m"},
    {"Run the bundled compiler's code on an Apple GPU", "litmus run --device agx"},
    {"Test a SPIR-V tool", "litmus run --through 'spirv-opt -O {in} -o {out}'"},

    {"List the states that the model allows, as herd7 would", "litmus check mp.litmus"},
    {"Look for races in a shader, launched as 4 workgroups on these inputs",
     "litmus check scan.comp --groups 4 --buffer 0=1,2,3,4"},
    {"Fail if any test's claim is false", "litmus check tests/ --assert"},
    {"Write a log that mcompare7 can set beside one of `litmus run -v`",
     "litmus check --suite smoke > model.log"},

    {"List the names of some of the gate's tests",
     "litmus gen --list --suite gate --filter 'sb.*'"},
    {"Print a test", "litmus gen coww.payload_buffer.avail_plain"},
    {"Write the smoke suite as files", "litmus gen --out tests/"},
    {"Build the test of a cycle", "litmus gen --cycle 'Rfe PodRR Fre PodWW' --sync fence"},

    {"Find the index or name to give to --device", "litmus devices"},

    {"Print a test as a GLSL shader", "litmus compile mp.litmus --emit glsl"},
    {"Write its SPIR-V", "litmus compile mp.litmus --emit spirv -o mp.spv"},
    {"Write a script that Google's Amber runs with no litmus, stressed as on that device",
     "litmus compile mp.litmus --emit amber --device lavapipe -o mp.amber"},
    {"Show the NIR that RADV makes of a shader",
     "litmus compile scan.comp --compiler radv --emit nir"},

    {"Say why the test's condition is allowed or forbidden", "litmus explain mp.litmus"},
    {"Ask about another outcome, and write its graph for Graphviz",
     "litmus explain mp.litmus --outcome 'P1:r0=0 P1:r1=1' --dot mp.dot"},
    {"Say how a faulty compiler fails the test, and in which pass",
     "litmus explain mp.litmus --mutant release_dropped"},

    {"Write a bug report on a test that fails with Mesa",
     "litmus shrink mp.litmus --compiler mesa --out bug/"},
    {"The same for a failure on a device", "litmus shrink mp.litmus --device lavapipe"},

    {"Show that the smoke suite catches each seeded fault", "litmus mutants --suite smoke"},
    {"Describe the faults that concern releases", "litmus mutants --list --mutant '*release*'"},

    {"Try random programs on Mesa for five minutes", "litmus fuzz --compiler mesa --time 300"},
    {"Try the same 500 programs each time", "litmus fuzz --count 500 --seed 7"},

    {"Search for two minutes, and save a profile for `litmus run --profile`",
     "litmus tune --device 0 --time 120 --out profile.json"},

    {"Test the interpreter's rules on this Apple GPU", "litmus calibrate"},
    {"See a rule refuted, with no GPU", "litmus calibrate --device agx:simulated,break=coherence"},

    {"Print the summary of a stored run", "litmus report run.json"},
    {"Make a page and a JUnit file of it",
     "litmus report run.json --html run.html --junit run.xml"},

    {"Join the reports of `litmus run --shard 1/2` and `--shard 2/2`",
     "litmus merge shard1.json shard2.json --json run.json"},

    {"See what a change broke or fixed", "litmus diff before.json after.json"},

    {"Read the man page without installing it", "litmus manual man | man -l -"},
    {"Write the completion script", "litmus manual bash > litmus.bash"},
});

}  // namespace

std::vector<Example> examples_of(std::string_view command) {
  std::vector<Example> examples;
  for (const Example& example : all_examples) {
    if (fmt::format("{} ", example.line).starts_with(fmt::format("litmus {} ", command)))
      examples.push_back(example);
  }
  return examples;
}

std::string describe_examples(std::string_view command) {
  std::string text = "Examples:";
  for (const auto& [purpose, line] : examples_of(command))
    text += fmt::format("\n  # {}\n  {}", purpose, line);
  return text;
}

}  // namespace litmus::cli
