#include "harness/judge/blame_shader.h"

#include "compiler/agx/encoding.h"
#include "compiler/ir/text.h"
#include "compiler/mutants/mutants.h"
#include "harness/compile/bundled/bundled_compiler.h"
#include "harness/script/run/run_script.h"
#include "results/line_diff.h"

namespace litmus::harness {
namespace {

using Listings = std::vector<AfterPass<std::string>>;

Listings listings_of(const compiler::Shader& shader, const compiler::Pipeline& pipeline) {
  Listings listings;
  const auto keep_ir = [&](std::string_view pass, const compiler::Shader& after, bool) {
    listings.push_back({std::string(pass), print(after)});
  };
  const auto keep_machine = [&](std::string_view pass, const compiler::MachineShader& after) {
    listings.push_back({std::string(pass)});
    for (const agx::Decoded& each : agx::decode_program(compiler::pack(after).code))
      listings.back().program += agx::print(each.instruction) + '\n';
  };
  compiler::compile(shader, pipeline, {keep_ir, keep_machine});
  return listings;
}

}  // namespace

std::optional<results::Blame> first_departure(const script::Script& script,
                                              std::string_view mutant) {
  const compiler::Shader shader = script::dispatch_for(script, 0).and_then(translate).value();
  const Listings standard = listings_of(shader, compiler::standard_pipeline());
  // Both begin with the front end. A pass that the mutant adds is held against the one before it.
  auto next = standard.begin();
  for (const auto& [pass, code] : listings_of(shader, compiler::find_mutant(mutant)->pipeline)) {
    if (next != standard.end() && next->pass == pass) ++next;
    if (code != next[-1].program)
      return results::Blame{pass, results::line_diff(next[-1].program, code)};
  }
  return std::nullopt;
}

}  // namespace litmus::harness
