#include <unistd.h>

#include "compiler/ir/text.h"
#include "compiler/spirv/source.h"
#include "harness/cli/commands.h"
#include "harness/cli/listings.h"
#include "harness/compile/bundled/bundled_compiler.h"
#include "harness/select/selection.h"
#include "litmus/format/format.h"
#include "results/input_file.h"
#include "results/output_file.h"

namespace litmus::cli {
namespace {

using harness::UsageError;

std::string final_ir(compiler::Shader shader, const Options& options) {
  compiler::run_ir_passes(shader, harness::bundled_pipeline(options.target));
  return compiler::print(shader);
}

std::string machine_code(const agx::Launch& launch, const Options& options) {
  return options.emit == "agx" ? agx_text(launch)
                               : std::string(launch.main.begin(), launch.main.end());
}

std::string spirv(const std::vector<std::uint32_t>& words, const Options& options) {
  return options.emit == "spirv" ? spirv_bytes(words) : spirv_text(words);
}

std::string compile_module(const std::string& path, const Options& options) {
  if (options.emit == "litmus" || options.emit == "glsl") {
    throw UsageError("--emit " + options.emit + " needs a test, and " + path + " is SPIR-V");
  }
  if (!options.target.uses_bundled_compiler()) {
    throw UsageError(
        "Mesa needs a test's buffers and grid; a bare module goes to the bundled compiler");
  }
  try {
    compiler::SpirvSource source(path, results::read_input(path));
    if (const auto through = harness::open_target(options.target).tool) {
      source = {path + " after --through", spirv_bytes((*through)(source.words()))};
    }
    if (options.emit.starts_with("sp")) return spirv(source.words(), options);
    if (options.emit == "ir") return final_ir(source.translate(), options);
    return machine_code(
        {.main =
             compiler::compile(source.translate(), harness::bundled_pipeline(options.target)).code},
        options);
  } catch (const compiler::InvalidSpirv& error) {
    throw ParseError(error.what());
  }
}

std::string compile_test(const Test& test, const Options& options) {
  if (options.emit == "litmus") return write_litmus(test);
  const harness::Target target = harness::open_target(options.target);
  const Listings listings(test, target, options.role_order);
  if (options.emit == "glsl") return required(listings.glsl());
  if (options.emit.starts_with("sp")) return spirv(listings.dispatch().spirv, options);
  if (options.emit != "ir") return machine_code(listings.launch(), options);
  if (!options.target.uses_bundled_compiler())
    throw UsageError("--emit ir is for the bundled compiler");
  return final_ir(required(harness::translate(listings.dispatch())), options);
}

}  // namespace

results::ExitStatus compile_command(const Options& options) {
  const std::string& input = options.paths.at(0);
  const std::string output = options.out.empty() ? "-" : options.out;
  const bool is_binary = options.emit == "spirv" || options.emit == "agx-bin";
  if (is_binary && output == "-" && isatty(STDOUT_FILENO) != 0) {
    throw UsageError("--emit " + options.emit + " is binary: give -o FILE, or emit spvasm or agx");
  }
  const bool is_module = has_extension(input, ".spv") || has_extension(input, ".spvasm");
  results::write_file(output, is_module
                                  ? compile_module(input, options)
                                  : compile_test(harness::Case::named(input).load().test, options));
  return results::ExitStatus::success;
}

}  // namespace litmus::cli
