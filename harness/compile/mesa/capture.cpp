// The worker: dispatches through Vulkan, and reads the launch back from what was submitted.
#include "harness/compile/mesa/capture.h"

#include <optional>

#include "harness/compile/mesa/kernel_tap.h"
#include "harness/compile/mesa/launch_memory.h"
#include "harness/compile/mesa/mesa_compiler.h"
#include "harness/compile/mesa/submitted_launch.h"
#include "harness/compile/mesa/usc_words.h"
#include "harness/process/cpu_time.h"

namespace litmus::mesa {
namespace {

using process::Message;

constexpr std::chrono::seconds submit_limit{10};

std::int64_t cpu_nanoseconds() { return process::thread_cpu_time().count(); }

class Capturer {
 public:
  explicit Capturer(const std::string& driver_library) : device_(driver_library) {
    // A queue shows that this is Honeykrisp, and that the tap hears it.
    tap_.take_commands();
  }

  Message answer(Message& request) {
    if (request.take<Request>() == Request::describe) return Message::of(device_.info());
    const auto dispatch = request.take<generators::Dispatch>();

    const std::int64_t start = cpu_nanoseconds();
    std::optional<vulkan::Pipeline> pipeline(std::in_place, device_, dispatch,
                                             vulkan::Copies::none);
    pipeline->run(submit_limit);
    const std::int64_t submitted = cpu_nanoseconds();
    Message reply;
    try {
      reply = Message::of(true, capture(dispatch, *pipeline));
    } catch (const NeedsScratch&) {
      return Message::of(false);
    }
    const std::int64_t captured = cpu_nanoseconds();
    pipeline.reset();
    reply.put<std::int64_t>(submitted - start + cpu_nanoseconds() - captured);
    return reply;
  }

 private:
  harness::Executable capture(const generators::Dispatch& dispatch,
                              const vulkan::Pipeline& pipeline) {
    std::vector<std::uint64_t> addresses;
    addresses.reserve(dispatch.memories.size());
    for (std::uint32_t i = 0; i < dispatch.memories.size(); ++i) {
      addresses.push_back(pipeline.address(generators::MemoryId{i}));
    }
    return with_memory(submitted_launch(tap_, dispatch), tap_, dispatch, addresses);
  }

  KernelTap tap_;  // first, to hear the device open
  vulkan::Device device_;
};

process::Handler start_capturing(std::span<const std::string> arguments) {
  return [capturer = std::make_shared<Capturer>(arguments.front())](Message& request) {
    return capturer->answer(request);
  };
}

}  // namespace

const process::Role capture_role{"mesa", start_capturing};

}  // namespace litmus::mesa
