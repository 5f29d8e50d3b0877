// The worker: launches a kernel through OpenCL, and reads the launch back from what was submitted.
#include "harness/compile/rusticl/capture_kernel.h"

#include <algorithm>
#include <cstring>
#include <optional>

#include "harness/compile/mesa/kernel_tap.h"
#include "harness/compile/mesa/launch_memory.h"
#include "harness/compile/mesa/submitted_launch.h"
#include "harness/compile/mesa/usc_words.h"
#include "harness/compile/nir/transcript.h"
#include "harness/compile/rusticl/libclc/libclc.h"
#include "harness/compile/rusticl/rusticl_compiler.h"
#include "harness/opencl/kernel.h"

namespace litmus::rusticl {
namespace {

using generators::Dispatch;
using process::Message;

constexpr std::chrono::seconds launch_limit{10};

// Rusticl tells no buffer's address on Asahi, so each is given a label in place of its contents,
// and is sought in the GPU's memory. The arguments would not do: a wrong one must be a stray
// access. The driver reuses memory, so no two labels of one process are the same.
using Label = std::array<std::uint32_t, 4>;

class KernelCapturer {
 public:
  explicit KernelCapturer(std::string library) : library_(std::move(library)) {}

  Message answer(Message& request) {
    const auto kind = request.take<Request>();
    if (kind == Request::describe) return Message::of(opencl::describe_devices(library_));
    if (!device_) device_.emplace(library_);
    const auto dispatch = request.take<Dispatch>();
    return kind == Request::compile ? compile(dispatch) : Message::of(pass_log(dispatch));
  }

 private:
  // Rusticl prints a pass's name to one stream and the shader to the other.
  std::string pass_log(const Dispatch& dispatch) {
    const mesa::Transcript printed({stdout, stderr});
    const opencl::Kernel built(*device_, dispatch);
    return printed.text();
  }

  Message compile(const Dispatch& dispatch) {
    Dispatch labelled = dispatch;
    std::vector<Label> labels;
    for (generators::Memory& memory : labelled.memories) {
      const Label& label = labels.emplace_back(Label{0x6d74696c, 0x62207375, 0x65666675, ++count_});
      memory.words.resize(std::max(memory.words.size(), label.size()));
      std::ranges::copy(label, memory.words.begin());
    }
    opencl::Kernel kernel(*device_, labelled);
    if (kernel.missing_support()) return Message::of(*kernel.missing_support());
    kernel.launch(launch_limit);
    try {
      return Message::of(std::string(), capture(dispatch, labels));
    } catch (const mesa::NeedsScratch& lack) {
      return Message::of(std::string(lack.what()));
    }
  }

  harness::Executable capture(const Dispatch& dispatch, std::span<const Label> labels) {
    const auto still = tap_.hold();  // Rusticl frees memory from a thread of its own
    std::vector<std::uint64_t> addresses;
    for (const Label& label : labels) addresses.push_back(address_of(label));
    return with_memory(submitted_launch(tap_, dispatch), tap_, dispatch, addresses);
  }

  agx::Address address_of(const Label& label) {
    std::vector<agx::Address> found = tap_.binding_starts();
    std::erase_if(found, [&](agx::Address start) {
      const std::span<const std::uint8_t> bytes = tap_.from(start);
      return bytes.size() < sizeof label || std::memcmp(bytes.data(), &label, sizeof label) != 0;
    });
    if (found.size() != 1) {
      throw std::runtime_error("cannot tell where Mesa put a buffer of the kernel's");
    }
    return found.front();
  }

  mesa::KernelTap tap_;  // first, to hear the device open
  std::string library_;
  std::optional<opencl::Device> device_;
  std::uint32_t count_ = 0;
};

process::Handler start_capturing_kernels(std::span<const std::string> arguments) {
  provide_libclc(
      static_cast<Libclc>(std::ranges::find(libclc_names, arguments[1]) - libclc_names.begin()));
  return [capturer = std::make_shared<KernelCapturer>(arguments[0])](Message& request) {
    return capturer->answer(request);
  };
}

}  // namespace

const process::Role capture_role{"rusticl", start_capturing_kernels};

}  // namespace litmus::rusticl
