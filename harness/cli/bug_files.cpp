#include "harness/cli/bug_files.h"

#include <fmt/format.h>

#include <algorithm>

#include "harness/amber/export.h"
#include "harness/cli/listings.h"
#include "harness/opencl/to_c/to_c.h"
#include "harness/pipeline.h"
#include "harness/reduce/module_diff.h"
#include "harness/reduce/modules.h"
#include "litmus/format/format.h"
#include "litmus/shader_stage.h"
#include "results/output_file.h"
#include "results/text.h"

namespace litmus::cli {
namespace {

using harness::Module;

// Enough that a failure at the rate seen shows this many times, within a few minutes.
std::uint32_t repeats_for(double forbidden_per_dispatch) {
  constexpr double sightings = 30;
  return static_cast<std::uint32_t>(std::min(sightings / forbidden_per_dispatch, 3000.0));
}

// The bound that a stressed shader puts on a spin keeps a compiler from deleting it.
bool needs_written_spins(const results::TestResult& result) {
  return std::ranges::any_of(result.symptoms, [](const std::string& symptom) {
    return symptom.ends_with("loop is gone");
  });
}

std::string describe_launch(const generators::Dispatch& dispatch) {
  const std::uint32_t count = dispatch.workgroups.x;
  if (dispatch.stage == ShaderStage::vertex) return fmt::format("It is run on {} vertices.", count);
  if (dispatch.stage == ShaderStage::compute) {
    return fmt::format("It is run as {} of {}.", results::counted(count, "workgroup"),
                       results::counted(dispatch.workgroup_size.count(), "invocation"));
  }
  return fmt::format("It is drawn over {} of 2 by 2 pixels{}.", results::counted(count, "quad"),
                     dispatch.sample_shading ? ", with `sampleShadingEnable` set" : "");
}

class BugFolder {
 public:
  BugFolder(const harness::Failure& failure, const harness::Target& target,
            std::filesystem::path folder)
      : failure_(failure),
        target_(target),
        folder_(std::move(folder)),
        listings_(failure.test, target,
                  failure.of_tool ? failure.of_tool->input.role_order : failure.result.role_order),
        input_(failure.of_tool ? failure.of_tool->input : listings_.module()) {}

  BugFiles write_all(const harness::TargetOptions& options) && {
    write("test.litmus", "the test", write_litmus(failure_.test));
    write_input();
    if (failure_.of_tool) {
      const std::vector<std::uint32_t>& words = failure_.of_tool->error.output;
      if (!words.empty()) write_output(words);
      files_.no_amber = "the tool gives no module that could run";
      return std::move(files_);
    }
    const Module sent = required(transform(target_, input_));
    if (target_.tool) write_output(sent.dispatch.spirv);
    if (target_.compiler) write_compiled(sent.dispatch);
    try {
      write_scripts(sent, options);
    } catch (const amber::Inexpressible& refusal) {
      if (files_.amber_command.empty()) files_.no_amber = refusal.what();
    }
    return std::move(files_);
  }

 private:
  void write(const std::string& name, std::string_view what, const std::string& content) {
    results::write_file(folder_ / name, content);
    files_.list += fmt::format("- `{}`: {}\n", name, what);
  }

  void write_input() {
    const std::string module =
        input_.stress
            ? "many instances of the test"
            : fmt::format("one instance of the test, for subgroups of {}", target_.subgroup_size);
    write("test.spv", (target_.tool ? "the tool's input, which is " : "the SPIR-V of ") + module,
          spirv_bytes(input_.dispatch.spirv));
    if (!input_.stress) files_.launch = describe_launch(input_.dispatch);
    write("test.spvasm", "the disassembly of `test.spv`", spirv_text(input_.dispatch.spirv));
    const bool is_kernel = failure_.test.memory_model == MemoryModel::opencl;
    const Result<std::string> source =
        is_kernel ? listings_.opencl_c_before_tool() : listings_.glsl();
    const char* language = is_kernel ? "OpenCL C" : "GLSL";
    if (!source) {
      files_.list += fmt::format("- There is no {}: {}\n", language, source.error().what);
      return;
    }
    files_.source = *source;
    write(fmt::format("test.{}",
                      is_kernel ? "cl" : properties_of(failure_.test.stage).glsl_extension),
          fmt::format("{} as {}", input_.stress ? "one instance" : "the same shader", language),
          *source);
  }

  void write_output(const std::vector<std::uint32_t>& words) {
    write("test.out.spv", "the tool's output", spirv_bytes(words));
    std::string text;
    try {
      text = spirv_text(words);
    } catch (const std::runtime_error& error) {
      files_.list += fmt::format("- There is no diff: {}\n", error.what());
      return;
    }
    write("test.out.spvasm", "the disassembly of `test.out.spv`", text);
    files_.diff = harness::module_diff(spirv_text(input_.dispatch.spirv), text);
    write("test.diff", "what the tool changed, with the output's ids renamed to match the input's",
          fmt::format("--- test.spvasm\n+++ test.out.spvasm\n{}\n", fmt::join(files_.diff, "\n")));
    if (failure_.of_tool || failure_.test.memory_model != MemoryModel::opencl) return;
    if (const Result<std::string> source = opencl::to_opencl_c(words))
      write("test.out.cl", "the tool's output, translated to OpenCL C", *source);
  }

  void write_compiled(const generators::Dispatch& dispatch) {
    const auto stages =
        target_.environment.judges_nir() ? harness::Stages::all : harness::Stages::checkpoints;
    const Result<harness::Compiled> compiled = target_.compiler->compile(dispatch, stages);
    if (!compiled) {
      files_.list += fmt::format("- There is no machine code: {}\n", compiled.error().what);
    } else if (compiled->code) {
      write("test.agx.txt", "the compiler's machine code", agx_text(compiled->code->launch));
    } else {
      write("test.nir.txt", "the driver's last NIR, which was judged", compiled->nir->last);
      write("test.asm.txt", "what its back end made of that", compiled->nir->assembly);
    }
  }

  void write_script(const harness::Plan& plan, std::span<const Module> modules,
                    const amber::Destination& where, std::string_view what) {
    const amber::Written script = amber::export_test(failure_.test, plan, modules, target_, where);
    write(
        where.file,
        fmt::format("an Amber script that runs {}{}", what, target_.tool ? ", after the tool" : ""),
        script.text);
    files_.amber_command = script.command;
  }

  void write_scripts(const Module& sent, const harness::TargetOptions& options) {
    const harness::Plan plan = amber::plan_for_amber(failure_.test);
    amber::Destination where = amber::destination_of(target_, options);
    where.file = "test.amber";
    const bool ran_there = failure_.result.finding->stage == Finding::Stage::execute;
    if (where.frame && ran_there) {
      if (const auto failing = harness::find_failing_module(plan, target_)) {
        where.least_repeats = repeats_for(failing->per_dispatch);
        files_.amber_form = BugFiles::Form::failing_shader;
        return write_script(plan, {&failing->module, 1}, where, "the stressed shader that failed");
      }
      files_.amber_form = BugFiles::Form::every_shader;
      return write_script(plan, stressed_modules(plan, target_, where), where,
                          "each of the test's stressed shaders");
    }
    write_script(plan, {&sent, 1}, {.file = "test.amber"}, "that module once");
    // A stressed shader drops each instance whose spin does not end, and so would pass.
    if (failure_.result.finding->kind == Finding::Kind::hang) return;
    if (!where.frame) where = amber::some_gpu(target_.subgroup_size, options.seed);
    where.file = "test.stress.amber";
    if (needs_written_spins(failure_.result)) return write_spinning_script(plan, std::move(where));
    write_script(plan, stressed_modules(plan, target_, where), where, "many instances of the test");
    files_.stress_script = BugFiles::Stress::many_instances;
  }

  // It is safer than test.amber, whose spins do not first wait to see that the writer is running.
  void write_spinning_script(const harness::Plan& plan, amber::Destination where) {
    constexpr std::uint32_t patience_on_a_gpu = 100'000;
    std::uint32_t& patience = where.frame->stress.writer_patience;
    patience = std::max(patience, patience_on_a_gpu);
    const Module last = stressed_modules(plan, target_, where).back();
    if (!last.stress->arrangement.has_written_spins) return;
    write_script(plan, {&last, 1}, where, "the test many times, with its spins as written");
    files_.stress_script = BugFiles::Stress::written_spins;
  }

  const harness::Failure& failure_;
  const harness::Target& target_;
  std::filesystem::path folder_;
  Listings listings_;
  Module input_;
  BugFiles files_;
};

}  // namespace

BugFiles write_bug_files(const harness::Failure& failure, const harness::Target& target,
                         const harness::TargetOptions& options,
                         const std::filesystem::path& folder) {
  return BugFolder(failure, target, folder).write_all(options);
}

}  // namespace litmus::cli
