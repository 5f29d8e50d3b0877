#include "harness/device/sampling.h"

#include <algorithm>
#include <memory>
#include <random>

#include "harness/vulkan/members.h"
#include "harness/vulkan/pipeline.h"

template <>
struct litmus::process::Members<litmus::generators::StressPlan> {
  static auto of(auto& plan) {
    auto& [arrangement, schedule, observed, finished, gave_up] = plan;
    return std::tie(arrangement, schedule, observed, finished, gave_up);
  }
};

namespace litmus::device {
namespace {

using process::Clock;
using process::Message;
enum class Request : std::uint8_t { open, sample };
using Counts = std::vector<std::pair<State, std::uint64_t>>;

// A software driver compiles during the first dispatch.
constexpr std::chrono::seconds dispatch_limit{20};
constexpr std::chrono::seconds compile_limit{20};
// Far more than any test allows, so a histogram that is this large has already failed.
constexpr std::size_t most_outcomes = 100'000;

class ColumnReader {
 public:
  ColumnReader(const vulkan::Pipeline& pipeline, const generators::Column& column)
      : words_(pipeline.output(column.first.memory).subspan(column.first.word)),
        pitch_(column.pitch) {}

  std::uint32_t operator[](std::size_t instance) const { return words_[instance * pitch_]; }

 private:
  std::span<const std::uint32_t> words_;
  std::size_t pitch_;
};

void count_outcomes(const vulkan::Pipeline& pipeline, const generators::StressPlan& plan,
                    Sample& sample) {
  const auto readers = [&](const std::vector<generators::Column>& columns) {
    std::vector<ColumnReader> result;
    result.reserve(columns.size());
    for (const generators::Column& column : columns) result.emplace_back(pipeline, column);
    return result;
  };
  const std::vector<ColumnReader> observed = readers(plan.observed);
  const std::vector<ColumnReader> finished = readers(plan.finished);
  const ColumnReader gave_up(pipeline, plan.gave_up);

  State state(observed.size());
  for (std::uint32_t i = 0; i < plan.arrangement.instances(); ++i) {
    if (gave_up[i]) {
      ++sample.gave_up;
    } else if (!std::ranges::all_of(finished,
                                    [&](const ColumnReader& mark) { return mark[i] == 1; })) {
      ++sample.unfinished;
    } else {
      for (std::size_t v = 0; v < state.size(); ++v) state[v] = static_cast<Value>(observed[v][i]);
      ++sample.histogram[state];
    }
  }
}

Message take_sample(vulkan::Device& device, Message& request) {
  vulkan::Pipeline pipeline(device, request.take<generators::Dispatch>());
  const auto plan = request.take<generators::StressPlan>();
  const auto time = request.take<std::chrono::milliseconds>();
  std::mt19937_64 seeds(request.take<std::uint64_t>());

  Sample sample;
  const auto run_once = [&] {
    generators::write_schedule(plan.arrangement, seeds(), pipeline.input(plan.schedule));
    pipeline.run(dispatch_limit);
    count_outcomes(pipeline, plan, sample);
  };
  run_once();
  const Clock::time_point start = Clock::now();
  unsigned timed = 0;
  do {
    run_once();
    ++timed;
  } while (Clock::now() - start < time && sample.histogram.size() < most_outcomes);
  // The first dispatch may have compiled, so it is taken to have lasted as long as the others.
  const auto elapsed = std::chrono::duration<double>(Clock::now() - start) * (timed + 1) / timed;
  return Message::of(Counts(sample.histogram.begin(), sample.histogram.end()), sample.gave_up,
                     sample.unfinished, elapsed.count());
}

process::Handler start_sampling(std::span<const std::string> arguments) {
  auto device = std::make_shared<vulkan::Device>(std::stoul(arguments.front()));
  return [device](Message& request) {
    return request.take<Request>() == Request::open ? Message() : take_sample(*device, request);
  };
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

void open_device_in(process::WorkerPool& workers) {
  workers.ask(Message::of(Request::open), compile_limit);
}

Sample sample_in(process::WorkerPool& workers, const generators::StressDispatch& shader,
                 std::chrono::milliseconds time, std::uint64_t seed) {
  Message reply =
      workers.ask(Message::of(Request::sample, shader.dispatch, shader.plan, time, seed),
                  compile_limit + time + 2 * dispatch_limit);
  const auto counts = reply.take<Counts>();
  return {.histogram = {counts.begin(), counts.end()},
          .gave_up = reply.take<std::uint64_t>(),
          .unfinished = reply.take<std::uint64_t>(),
          .seconds = reply.take<double>()};
}

}  // namespace litmus::device
