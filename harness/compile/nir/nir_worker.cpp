#include "harness/compile/nir/nir_worker.h"

#include <array>
#include <cstdio>
#include <optional>
#include <spirv-tools/libspirv.hpp>

#include "harness/compile/mesa/kernel_tap.h"
#include "harness/compile/nir/pass_log.h"
#include "harness/compile/nir/transcript.h"
#include "harness/process/cpu_time.h"
#include "harness/vulkan/device.h"

namespace litmus::mesa {
namespace {

constexpr const char* empty_shader = R"(
    OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main"
    OpExecutionMode %main LocalSize 1 1 1
    %void = OpTypeVoid
    %function = OpTypeFunction %void
    %main = OpFunction %void None %function
    %entry = OpLabel
    OpReturn
    OpFunctionEnd
)";

class NirWorker {
 public:
  NirWorker(const std::string& library, const std::string& name, bool must_print)
      : driver_(name == nir::honeykrisp.name ? nir::honeykrisp : *nir::find_driver(name)),
        tap_(&driver_ == &nir::honeykrisp ? std::make_unique<KernelTap>() : nullptr),
        device_(library),
        must_print_(must_print) {
    // RADV frees its memory for code with its last pipeline, and the shim never reuses what is
    // freed. It would run out, and crash, after some 500 shaders.
    device_.keep_compiled(empty_dispatch());
  }

  process::Message answer(process::Message& request) {
    const auto kind = request.take<NirRequest>();
    if (kind == NirRequest::describe) return process::Message::of(device_.info());
    const auto dispatch = request.take<generators::Dispatch>();
    const std::chrono::nanoseconds start = process::thread_cpu_time();
    NirReply reply = kind == NirRequest::pass_log ? log_passes(dispatch) : compile(dispatch, kind);
    reply.nanoseconds_in_driver = (process::thread_cpu_time() - start).count();
    return process::Message::of(reply);
  }

 private:
  NirReply log_passes(const generators::Dispatch& dispatch) {
    const Transcript printed({stdout});
    device_.represent(dispatch, {});
    return {printed.text()};
  }

  NirReply compile(const generators::Dispatch& dispatch, NirRequest kind) {
    const std::array names{driver_.final_nir, driver_.assembly};
    std::optional<Transcript> printed;
    if (must_print_) printed.emplace(std::vector{stderr});
    auto [subgroup_size, texts] =
        device_.represent(dispatch, std::span(names).first(kind == NirRequest::last_nir ? 1 : 2));
    texts.resize(names.size());
    if (texts[0].empty() && printed) {
      texts[0] = last_shader_under(driver_.print_heading, printed->text(), dispatch.stage);
    }
    return {std::move(texts[0]), std::move(texts[1]), subgroup_size};
  }

  const nir::Driver& driver_;
  // Honeykrisp compiles differently with the soft faults that the tap tells it of.
  std::unique_ptr<KernelTap> tap_;
  vulkan::Device device_;
  bool must_print_;
};

process::Handler start_nir_worker(std::span<const std::string> arguments) {
  return [worker = std::make_shared<NirWorker>(arguments[0], arguments[1], arguments.size() > 2)](
             process::Message& request) { return worker->answer(request); };
}

}  // namespace

generators::Dispatch empty_dispatch() {
  generators::Dispatch dispatch;
  spvtools::SpirvTools(SPV_ENV_VULKAN_1_0).Assemble(empty_shader, &dispatch.spirv);
  return dispatch;
}

const process::Role nir_role{"nir", start_nir_worker};

}  // namespace litmus::mesa
