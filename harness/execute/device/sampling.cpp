#include "harness/execute/device/sampling.h"

#include <algorithm>
#include <memory>
#include <random>
#include <stdexcept>

#include "generators/shader/values.h"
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

namespace litmus::device {
namespace {

using process::Clock;
using process::Message;
enum class Request : std::uint8_t { open, sample, repeat };
using Counts = std::vector<std::pair<State, std::uint64_t>>;

// A software driver compiles during the first dispatch.
constexpr std::chrono::seconds dispatch_limit{20};
constexpr std::chrono::seconds compile_limit{20};
// Far more than any test allows, so a histogram that is this large has already failed.
constexpr std::size_t most_outcomes = 100'000;

// Memory is reused between tests and between processes, so a token never comes from the seed. Its
// top bit keeps it apart from the small numbers that tests and schedules leave behind.
std::uint32_t fresh_token(std::random_device& entropy) { return entropy() | 1U << 31; }

// Nothing of an instance is believed until all its marks hold this dispatch's token.
void count_outcomes(std::span<const std::span<const std::uint32_t>> outputs,
                    const generators::StressPlan& plan, std::uint32_t token, Sample& sample) {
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
}

// `pipeline` is a vulkan::Pipeline or an opencl::Kernel. The reply begins with what it lacks.
Message sample_with(auto& pipeline, const generators::Dispatch& dispatch, Message& request) {
  std::vector<std::span<const std::uint32_t>> outputs(dispatch.memories.size());
  for (std::uint32_t i = 0; auto& output : outputs)
    output = pipeline.output(generators::MemoryId{i++});
  const auto plan = request.take<generators::StressPlan>();
  const auto time = request.take<std::chrono::milliseconds>();
  std::mt19937_64 seeds(request.take<std::uint64_t>());
  std::random_device entropy;

  Sample sample;
  const auto run_once = [&] {
    generators::write_schedule(plan.arrangement, seeds(), pipeline.input(plan.schedule));
    const std::uint32_t token = fresh_token(entropy);
    pipeline.input(plan.token.memory)[plan.token.word] = token;
    pipeline.run(dispatch_limit);
    count_outcomes(outputs, plan, token, sample);
  };
  run_once();
  const Clock::time_point start = Clock::now();
  unsigned timed = 0;
  do {
    run_once();
    ++timed;
  } while (Clock::now() - start < time && sample.histogram.size() < most_outcomes);
  if (sample.histogram.empty() && sample.gave_up == 0) {
    throw std::runtime_error(
        "no instance ran with all its threads in their stated places: the driver's subgroups are "
        "not of the size that it reports, or only a part of each dispatch ran");
  }
  // The first dispatch may have compiled, so it is taken to have lasted as long as the others.
  const auto elapsed = std::chrono::duration<double>(Clock::now() - start) * (timed + 1) / timed;
  return Message::of(std::string(), Counts(sample.histogram.begin(), sample.histogram.end()),
                     sample.gave_up, sample.unfinished, elapsed.count());
}

Message take_sample(vulkan::Device& device, Message& request) {
  const auto dispatch = request.take<generators::Dispatch>();
  request.take<std::string>();
  vulkan::Pipeline pipeline(device, dispatch);
  return sample_with(pipeline, dispatch, request);
}

Message take_sample(opencl::Device& device, Message& request) {
  const auto dispatch = request.take<generators::Dispatch>();
  opencl::Kernel kernel(device, dispatch, request.take<std::string>());
  if (const auto& missing = kernel.missing_support()) return Message::of(*missing);
  return sample_with(kernel, dispatch, request);
}

Message take_repeats(vulkan::Device& device, Message& request) {
  constexpr std::size_t most_words = 8 << 20;
  const auto dispatch = request.take<generators::Dispatch>();
  const auto time = request.take<std::chrono::milliseconds>();
  vulkan::Pipeline pipeline(device, dispatch);
  std::vector<std::span<std::uint32_t>> outputs(dispatch.memories.size());
  for (std::uint32_t i = 0; auto& output : outputs)
    output = pipeline.output(generators::MemoryId{i++});
  std::random_device entropy;

  Histogram histogram;
  State state(dispatch.probes.size());
  std::optional<Clock::time_point> end;
  do {
    // What an earlier dispatch left must not pass for the result of this one.
    const std::uint32_t token = fresh_token(entropy);
    for (const std::span<std::uint32_t> output : outputs) std::ranges::fill(output, token);
    pipeline.run(dispatch_limit);
    std::ranges::transform(dispatch.probes, state.begin(), [&](const generators::Probe& probe) {
      return static_cast<Value>(outputs[index(probe.memory)][probe.word]);
    });
    ++histogram[state];
    if (!end) end = Clock::now() + time;
  } while (Clock::now() < *end && histogram.size() < most_outcomes &&
           histogram.size() * state.size() < most_words);
  return Message::of(Counts(histogram.begin(), histogram.end()));
}

template <typename Device>
process::Handler serve(const std::shared_ptr<Device>& device) {
  return [device](Message& request) {
    const auto kind = request.take<Request>();
    if (kind == Request::sample) return take_sample(*device, request);
    if constexpr (std::is_same_v<Device, vulkan::Device>) {
      if (kind == Request::repeat) return take_repeats(*device, request);
    }
    return Message::of(device->info());
  };
}

// The arguments are the device's index and, if it is OpenCL's, its library.
process::Handler start_sampling(std::span<const std::string> arguments) {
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

Result<Sample> sample_in(process::WorkerPool& workers, const generators::StressDispatch& shader,
                         std::chrono::milliseconds time, std::uint64_t seed) {
  Message reply = workers.ask(
      Message::of(Request::sample, shader.dispatch, shader.opencl_c, shader.plan, time, seed),
      compile_limit + time + 2 * dispatch_limit);
  if (auto missing = reply.take<std::string>(); !missing.empty()) {
    return unsupported(Finding::Stage::execute, std::move(missing));
  }
  const auto counts = reply.take<Counts>();
  return Sample{.histogram = {counts.begin(), counts.end()},
                .gave_up = reply.take<std::uint64_t>(),
                .unfinished = reply.take<std::uint64_t>(),
                .seconds = reply.take<double>()};
}

Histogram repeat_in(process::WorkerPool& workers, const generators::Dispatch& dispatch,
                    std::chrono::milliseconds time) {
  const auto counts = workers
                          .ask(Message::of(Request::repeat, dispatch, time),
                               compile_limit + time + 2 * dispatch_limit)
                          .take<Counts>();
  return {counts.begin(), counts.end()};
}

}  // namespace litmus::device
