#pragma once

#include <string>

#include "results/result.h"

namespace litmus::results {

inline constexpr const char* hostile_name = "<script>alert(1)</script>,=1+1";

inline TestResult sample(std::string name, Status status = Status::pass) {
  return {.name = std::move(name),
          .status = status,
          .variables = {"P1:r0", "x"},
          .allowed = {{0, 1}, {1, -1}},
          .observed = std::vector<Sighting>{{{0, 1}, 7}},
          .code = MachineCode{"00ff", 2, 3}};
}

// Every optional member is set.
inline TestResult full_sample() {
  TestResult result = sample(hostile_name, Status::fail);
  result.file = "dossier d'été/a.litmus";
  result.reason = "forbidden \"outcome\" & more\nsecond line";
  result.finding = {Finding::Kind::stray_access, Finding::Stage::compile};
  result.standing = Standing::known_failure;
  result.racy = result.condition_holds = result.allowed_is_cut = result.unreadable = true;
  result.is_claim = result.may_hang = result.thin_air = result.is_shader = true;
  result.program = "Vulkan <b>\n";
  result.launch = "2 workgroups";
  result.observed->push_back({{1, 0}, 1, true});
  result.discarded = 5;
  result.role_order = 2;
  result.symptoms = {"P1's loop is gone"};
  result.group = 0;
  result.trace = {"store", "load"};
  result.blame = Blame{"combine_barriers", {"-a", "+b"}};
  result.graph = Graph{
      {{"P0", "W x=1"}, {"P1", "ld x", "reads x = 0"}}, {{1, 0, "from-reads", true}}, {"why"}};
  result.twin = Twin{"twin", 3};
  result.herd = HerdFacts{"00ff", "exists (P1:r0 == 1)", 1, {"x"}, true};
  result.traits = {{"scope", "device"}, {"semantics", "fence"}};
  result.instructions = 4;
  return result;
}

inline Heading full_heading() {
  return {.environment = {.device = "d",
                          .compiler = "mesa",
                          .seed = 1,
                          .version = "v",
                          .driver_version = "dv",
                          .driver_path = "dp",
                          .via = "glsl",
                          .through = "cp {in} {out}",
                          .mutant = "m",
                          .stress = "200 ms",
                          .arguments = {"--seed", "1"},
                          .chains = false,
                          .variables = {{"NIR_SKIP", "a,b"}},
                          .skips = {"^a"},
                          .flakes = {"b$"},
                          .asserts = true,
                          .launch = {"--groups", "3"}},
          .shard = Shard{2, 3, 5, "abc"},
          .unmatched_baseline = {"fails.txt:2: gone"}};
}

inline Heading sample_heading() {
  return {{.device = "interp", .compiler = "bundled", .version = "1"}};
}

}  // namespace litmus::results
