#include "harness/execute/device/sampling.h"

#include <algorithm>
#include <memory>
#include <random>
#include <stdexcept>

#include "generators/shader/values.h"
#include "harness/asahi/pipeline.h"
#include "harness/compile/mesa/capture.h"
#include "harness/compile/rusticl/libclc/libclc.h"
#include "harness/opencl/kernel.h"
#include "harness/vulkan/members.h"
#include "harness/vulkan/pipeline.h"

template <>
struct litmus::process::Members<litmus::generators::StressPlan> {
  static auto of(auto& plan) {
    auto& [arrangement, schedule, token, observed, marks, gave_up] = plan;
    return std::tie(arrangement, schedule, token, observed, marks, gave_up);
  }
};

template <>
struct litmus::process::Members<litmus::device::Code> {
  static auto of(auto& code) {
    auto& [opencl_c, agx] = code;
    return std::tie(opencl_c, agx);
  }
};

namespace litmus::device {
namespace {

using process::Clock;
using process::Message;
enum class Request : std::uint8_t { open, load, dispatch };
using Counts = std::vector<std::pair<State, std::uint64_t>>;

// A software driver compiles during the first dispatch.
constexpr std::chrono::seconds dispatch_limit{20};
constexpr std::chrono::seconds compile_limit{20};

// Memory is reused between tests and between processes, so a token never comes from the seed. Its
// top bit keeps it apart from the small numbers that tests and schedules leave behind.
std::uint32_t fresh_token(std::random_device& entropy) { return entropy() | 1U << 31; }

// Nothing of an instance is believed until all its marks hold this dispatch's token.
Sample count_outcomes(std::span<const std::span<std::uint32_t>> outputs,
                      const generators::StressPlan& plan, std::uint32_t token) {
  Sample sample;
  State state(plan.observed.size());
  bool ran = false;
  for (std::uint32_t i = 0; i < plan.arrangement.instances(); ++i) {
    const auto words = [&](const generators::Column& column) {
      return outputs[index(column.first.memory)].subspan(column.first.word +
                                                         std::size_t{i} * column.pitch);
    };
    const auto read = [&](const generators::Column& column) { return words(column).front(); };
    const auto marked = std::ranges::count(plan.marks, token, read);
    ran |= marked != 0;
    if (marked != std::ssize(plan.marks)) {
      ++sample.unfinished;
    } else if (read(plan.gave_up)) {
      ++sample.gave_up;
    } else {
      std::ranges::transform(plan.observed, state.begin(), [&](const generators::Column& column) {
        return generators::value_in(words(column), column.first.type);
      });
      ++sample.histogram[state];
    }
  }
  if (!ran) {
    throw std::runtime_error(
        "the dispatch did not run: the driver reported it done, but no invocation wrote its token "
        "back");
  }
  return sample;
}

// Dispatches what is loaded, once.
using Run = std::function<Sample()>;

// `pipeline` points to a vulkan::Pipeline, an opencl::Kernel or an asahi::Pipeline.
Run run_of(const auto& pipeline, const generators::Dispatch& dispatch, Message& request) {
  std::vector<std::span<std::uint32_t>> outputs(dispatch.memories.size());
  for (std::uint32_t i = 0; auto& output : outputs)
    output = pipeline->output(generators::MemoryId{i++});
  const auto entropy = std::make_shared<std::random_device>();

  if (!request.take<bool>()) {
    return [=, probes = dispatch.probes] {
      // What an earlier dispatch left must not pass for the result of this one.
      const std::uint32_t token = fresh_token(*entropy);
      for (const std::span<std::uint32_t> output : outputs) std::ranges::fill(output, token);
      pipeline->run(dispatch_limit);
      State state(probes.size());
      std::ranges::transform(probes, state.begin(), [&](const generators::Probe& probe) {
        return static_cast<Value>(outputs[index(probe.memory)][probe.word]);
      });
      return Sample{{{std::move(state), 1}}};
    };
  }
  const auto plan = request.take<generators::StressPlan>();
  return [=, seeds = std::mt19937_64(request.take<std::uint64_t>())]() mutable {
    generators::write_schedule(plan.arrangement, seeds(), pipeline->input(plan.schedule));
    const std::uint32_t token = fresh_token(*entropy);
    pipeline->input(plan.token.memory)[plan.token.word] = token;
    pipeline->run(dispatch_limit);
    return count_outcomes(outputs, plan, token);
  };
}

// Each of these sets `run`, or returns what the device lacks.
std::string load(vulkan::Device& device, Message& request, Run& run) {
  const auto dispatch = request.take<generators::Dispatch>();
  request.take<Code>();
  run = run_of(std::make_shared<vulkan::Pipeline>(device, dispatch), dispatch, request);
  return "";
}

std::string load(opencl::Device& device, Message& request, Run& run) {
  const auto dispatch = request.take<generators::Dispatch>();
  const auto kernel =
      std::make_shared<opencl::Kernel>(device, dispatch, request.take<Code>().opencl_c);
  if (const auto& missing = kernel->missing_support()) return *missing;
  run = run_of(kernel, dispatch, request);
  return "";
}

std::string load(AppleGpu& device, Message& request, Run& run) {
  const auto dispatch = request.take<generators::Dispatch>();
  const harness::Executable code = request.take<Code>().agx;
  if (auto missing = asahi::missing_support(device.params(), code.launch)) return *missing;
  run = run_of(std::make_shared<asahi::Pipeline>(device, dispatch, code.launch, code.places),
               dispatch, request);
  return "";
}

template <typename Device>
process::Handler serve(const std::shared_ptr<Device>& device) {
  return [device, run = Run()](Message& request) mutable {
    const auto kind = request.take<Request>();
    if (kind == Request::open) return Message::of(device->info());
    if (kind == Request::load) {
      run = nullptr;  // the next one reuses its memory
      return Message::of(load(*device, request, run));
    }
    const Sample seen = run();
    return Message::of(Counts(seen.histogram.begin(), seen.histogram.end()), seen.gave_up,
                       seen.unfinished);
  };
}

// The arguments are the device's index and, if it is OpenCL's, its library. An Apple GPU has its
// name.
process::Handler start_sampling(std::span<const std::string> arguments) {
  if (names_apple_gpu(arguments.front()))
    return serve(std::make_shared<AppleGpu>(arguments.front()));
  const std::uint32_t index = std::stoul(arguments.front());
  if (arguments.size() == 1) return serve(std::make_shared<vulkan::Device>(index));
  rusticl::provide_libclc(rusticl::Libclc::whole);
  return serve(std::make_shared<opencl::Device>(arguments.back(), index));
}

}  // namespace

const process::Role sampling_role{"device", start_sampling};

Sample& Sample::operator+=(const Sample& other) {
  for (const auto& [state, count] : other.histogram) histogram[state] += count;
  gave_up += other.gave_up;
  unfinished += other.unfinished;
  seconds += other.seconds;
  return *this;
}

process::WorkerPool workers_for(const ListedDevice& device) {
  if (const auto* listed = std::get_if<ListedAppleGpu>(&device)) {
    return {sampling_role, {listed->choice}, {}};
  }
  if (const auto* listed = std::get_if<opencl::ListedDevice>(&device)) {
    return {sampling_role, {std::to_string(listed->index), listed->icd_library}, listed->runtime};
  }
  const auto& listed = std::get<vulkan::ListedDevice>(device);
  return {sampling_role, {std::to_string(listed.index)}, listed.runtime};
}

DeviceInfo open_device_in(process::WorkerPool& workers, const ListedDevice& device) {
  Message reply = workers.ask(Message::of(Request::open), compile_limit);
  return std::visit(
      [&](const auto& listed) -> DeviceInfo { return reply.take<decltype(listed.info)>(); },
      device);
}

LoadedModule::LoadedModule(process::WorkerPool& workers, const harness::Module& module,
                           const Code& code, std::uint64_t seed)
    : worker_(workers) {
  const Message request =
      Message::of(Request::load, module.dispatch, code, module.stress.has_value(),
                  module.stress.value_or(generators::StressPlan{}), seed);
  lack_ = worker_.ask(request, compile_limit).take<std::string>();
}

Sample LoadedModule::dispatch() {
  Message reply = worker_.ask(Message::of(Request::dispatch), compile_limit + dispatch_limit);
  const auto counts = reply.take<Counts>();
  return {.histogram = {counts.begin(), counts.end()},
          .gave_up = reply.take<std::uint64_t>(),
          .unfinished = reply.take<std::uint64_t>()};
}

}  // namespace litmus::device
