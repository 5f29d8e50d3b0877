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

std::string as_given(Emit emit) { return std::string("--emit ") + emit_names.at(index(emit)); }

std::string final_ir(compiler::Shader shader, const CompileOptions& options) {
  compiler::run_ir_passes(shader, harness::bundled_pipeline(options.target));
  return compiler::print(shader);
}

std::string machine_code(const agx::Launch& launch, const CompileOptions& options) {
  return options.emit == Emit::agx ? agx_text(launch)
                                   : std::string(launch.main.begin(), launch.main.end());
}

std::string spirv(const std::vector<std::uint32_t>& words, const CompileOptions& options) {
  return options.emit == Emit::spirv ? spirv_bytes(words) : spirv_text(words);
}

std::string compile_module(const std::string& path, const CompileOptions& options) {
  if (options.emit == Emit::litmus || options.emit == Emit::glsl) {
    throw UsageError(as_given(options.emit) + " needs a test, and " + path + " is SPIR-V");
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
    if (options.emit == Emit::spirv || options.emit == Emit::spvasm)
      return spirv(source.words(), options);
    if (options.emit == Emit::ir) return final_ir(source.translate(), options);
    return machine_code(
        {.main =
             compiler::compile(source.translate(), harness::bundled_pipeline(options.target)).code},
        options);
  } catch (const compiler::InvalidSpirv& error) {
    throw ParseError(error.what());
  }
}

std::string compile_test(const Test& test, const CompileOptions& options) {
  if (options.emit == Emit::litmus) return write_litmus(test);
  const harness::Target target = harness::open_target(options.target);
  const Listings listings(test, target, options.role_order);
  if (options.emit == Emit::glsl) return required(listings.glsl());
  if (options.emit == Emit::spirv || options.emit == Emit::spvasm)
    return spirv(listings.dispatch().spirv, options);
  if (options.emit != Emit::ir) return machine_code(listings.launch(), options);
  if (!options.target.uses_bundled_compiler())
    throw UsageError("--emit ir is for the bundled compiler");
  return final_ir(required(harness::translate(listings.dispatch())), options);
}

}  // namespace

results::ExitStatus compile_command(const CompileOptions& options) {
  const std::string& input = options.input;
  const std::string output = options.out.empty() ? "-" : options.out;
  const bool is_binary = options.emit == Emit::spirv || options.emit == Emit::agx_bin;
  if (is_binary && output == "-" && isatty(STDOUT_FILENO) != 0) {
    throw UsageError(as_given(options.emit) + " is binary: give -o FILE, or emit spvasm or agx");
  }
  const bool is_module = has_extension(input, ".spv") || has_extension(input, ".spvasm");
  results::write_file(output, is_module
                                  ? compile_module(input, options)
                                  : compile_test(harness::Case::named(input).load().test, options));
  return results::ExitStatus::success;
}

}  // namespace litmus::cli
