#include <fmt/core.h>
#include <unistd.h>

#include "compiler/ir/text.h"
#include "compiler/spirv/source.h"
#include "generators/suite/shaders.h"
#include "harness/cli/amber_script.h"
#include "harness/cli/commands.h"
#include "harness/cli/listings.h"
#include "harness/compile/bundled/bundled_compiler.h"
#include "harness/script/run/run_script.h"
#include "harness/select/selection.h"
#include "litmus/format/format.h"
#include "results/input_file.h"
#include "results/output_file.h"
#include "results/text.h"

namespace litmus::cli {
namespace {

using harness::UsageError;

std::string as_given(Emit emit) { return std::string("--emit ") + emit_names.at(index(emit)); }

std::string final_ir(compiler::Shader shader, const CompileOptions& options) {
  compiler::run_ir_passes(shader, harness::bundled_pipeline(options.target));
  return compiler::print(shader);
}

std::string machine_code(const agx::Launch& launch, const CompileOptions& options) {
  return options.emit == Emit::agx_bin ? std::string(launch.main.begin(), launch.main.end())
                                       : agx_text(launch);
}

std::string passes_text(const harness::NirText& nir) {
  if (nir.stages.empty()) {
    throw UsageError("this Mesa prints no passes; name a build with assertions, as --compiler " +
                     std::string(nir.machine.driver->name) + ":DIR");
  }
  std::string text;
  for (const auto& [pass, shader] : nir.stages)
    text += fmt::format("// after {}\n{}\n", pass, shader);
  return text;
}

std::string compiled_text(const harness::Target& target, const generators::Dispatch& dispatch,
                          const CompileOptions& options) {
  const bool needs_all = options.emit == Emit::passes ||
                         (options.emit == Emit::assembly && target.environment.judges_nir());
  const harness::Compiled compiled = required(target.compiler->compile(
      dispatch, needs_all ? harness::Stages::all : harness::Stages::checkpoints));
  if (options.emit == Emit::passes) {
    if (!compiled.nir) throw UsageError("--emit passes is for Vulkan shaders");
    return passes_text(*compiled.nir);
  }
  if (compiled.code) return machine_code(compiled.code->launch, options);
  if (options.emit == Emit::nir) return compiled.nir->last;
  if (compiled.nir->assembly.empty()) throw std::runtime_error("the driver returned no assembly");
  return compiled.nir->assembly;
}

void require_stage_of_compiler(const CompileOptions& options) {
  const bool is_bundled = options.target.uses_bundled_compiler();
  const bool ends_at_nir = options.target.nir_driver() != nullptr;
  const auto refuse = [&](bool is_wrong, const char* why) {
    if (is_wrong) throw UsageError(as_given(options.emit) + why);
  };
  refuse(options.emit != Emit::amber && (options.stress || !options.target.on_interpreter()),
         " takes no --device or --stress; those are for --emit amber");
  refuse(options.emit == Emit::ir && !is_bundled, " is for the bundled compiler");
  refuse(options.emit == Emit::nir && !ends_at_nir,
         " is for a driver that is judged at NIR, such as --compiler radv");
  refuse(options.emit == Emit::passes && is_bundled, " is for Mesa's drivers; give --compiler");
  refuse((options.emit == Emit::agx || options.emit == Emit::agx_bin) && ends_at_nir,
         " is for the bundled compiler and mesa; emit nir or asm");
}

std::string spirv(const std::vector<std::uint32_t>& words, const CompileOptions& options) {
  return options.emit == Emit::spirv ? spirv_bytes(words) : spirv_text(words);
}

bool emits_spirv(const CompileOptions& options) {
  return options.emit == Emit::spirv || options.emit == Emit::spvasm;
}

// The bundled compiler needs no launch, so this may be a kernel or a fragment shader too.
std::string compile_module(std::string_view contents, const CompileOptions& options) {
  try {
    compiler::SpirvSource source(options.input, contents);
    if (const auto through = harness::open_target(options.target).tool) {
      source = {options.input + " after --through", spirv_bytes((*through)(source.words()))};
    }
    if (emits_spirv(options)) return spirv(source.words(), options);
    if (options.emit == Emit::ir) return final_ir(source.translate(), options);
    return machine_code(
        {.main =
             compiler::compile(source.translate(), harness::bundled_pipeline(options.target)).code},
        options);
  } catch (const compiler::InvalidSpirv& error) {
    throw ParseError(error.what());
  }
}

std::size_t chosen_run(const script::Script& script, const CompileOptions& options) {
  const std::size_t runs = script.runs.size();
  if (options.run ? *options.run <= runs : runs == 1) return options.run.value_or(1) - 1;
  throw UsageError(fmt::format("{} has {}{}", options.input, results::counted(runs, "RUN"),
                               runs == 0 ? "" : fmt::format("; give --run N, from 1 to {}", runs)));
}

std::string compile_shader(const harness::Case& given, const CompileOptions& options) {
  const std::string& path = given.handle;
  if (options.emit == Emit::glsl && given.is_generated_shader()) {
    std::string glsl = generators::generate_shader(path).value().glsl;
    if (glsl.empty()) throw UsageError(path + " is written in SPIR-V, and has no GLSL");
    return glsl;
  }
  if (options.emit == Emit::litmus || options.emit == Emit::glsl || options.emit == Emit::opencl) {
    throw UsageError(as_given(options.emit) + " needs a test, and " + path + " is a shader");
  }
  const bool needs_dispatch = !options.target.uses_bundled_compiler() && !emits_spirv(options);
  const bool is_module = has_extension(path, ".spv") || has_extension(path, ".spvasm");
  if (is_module && !needs_dispatch && !options.run && options.launch.as_arguments().empty()) {
    return compile_module(results::read_input(path), options);
  }
  const script::Script script = given.read_script();
  const std::size_t run = chosen_run(script, options);
  if (!needs_dispatch) return compile_module(spirv_bytes(script.runs[run].shader.spirv), options);

  const harness::Target target = harness::open_target(options.target);
  generators::Dispatch dispatch = required(dispatch_for(script, run));
  if (target.tool) dispatch.spirv = (*target.tool)(dispatch.spirv);
  return compiled_text(target, dispatch, options);
}

std::string compile_test(const Test& test, const CompileOptions& options) {
  if (options.emit == Emit::litmus) return write_litmus(test);
  const harness::Target target = harness::open_target(options.target);
  const Listings listings(test, target, options.role_order.value_or(1));
  if (options.emit == Emit::glsl) return required(listings.glsl());
  if (options.emit == Emit::opencl) return required(listings.opencl_c());
  if (emits_spirv(options)) return spirv(listings.dispatch().spirv, options);
  if (options.emit != Emit::ir) return compiled_text(target, listings.dispatch(), options);
  return final_ir(required(harness::translate(listings.dispatch())), options);
}

}  // namespace

results::ExitStatus compile_command(const CompileOptions& options) {
  const std::string output = options.out.empty() ? "-" : options.out;
  const bool is_binary = options.emit == Emit::spirv || options.emit == Emit::agx_bin;
  if (is_binary && output == "-" && isatty(STDOUT_FILENO) != 0) {
    throw UsageError(as_given(options.emit) + " is binary: give -o FILE, or emit spvasm or agx");
  }
  require_stage_of_compiler(options);
  const harness::Case given = harness::Case::named(options.input, options.launch);
  harness::require_use_for(options.launch, {&given, 1});
  if (options.run && !given.read_script) throw UsageError("--run is for an Amber script");
  results::write_file(output, options.emit == Emit::amber ? amber_script(given, options)
                              : given.read_script         ? compile_shader(given, options)
                                                  : compile_test(given.load().test, options));
  return results::ExitStatus::success;
}

}  // namespace litmus::cli
