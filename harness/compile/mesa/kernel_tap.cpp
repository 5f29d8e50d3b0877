#include "harness/compile/mesa/kernel_tap.h"

#include <dlfcn.h>
#include <sys/eventfd.h>
#include <sys/ioctl.h>
#include <sys/mman.h>

#include <cstdarg>
#include <cstring>
#include <stdexcept>
#include <system_error>
#include <utility>

#include "harness/asahi/uapi.h"

namespace litmus::mesa {
namespace {

namespace uapi = asahi::uapi;

// The shim reports success and gives no file, and the Gallium driver cannot flush without one.
void give_signalled_file(uapi::SyncExport& request) {
  if (request.file < 0) request.file = eventfd(1, EFD_CLOEXEC);
}

template <typename T>
T copy_of(const void* source) {
  T value;
  std::memcpy(&value, source, sizeof value);
  return value;
}

// ioctl() takes no context, so this is the only way to the tap.
KernelTap* active_tap = nullptr;

}  // namespace

KernelTap::KernelTap(Listener listener) : listener_(std::move(listener)) { active_tap = this; }

KernelTap::~KernelTap() {
  active_tap = nullptr;
  unbind(0, ~std::uint64_t{0});
}

void KernelTap::observe(int descriptor, unsigned long request, void* argument) {
  if (_IOC_TYPE(request) != uapi::drm_type) return;
  const auto alone = hold();
  if (listener_) listener_(request, argument);
  if (_IOC_NR(request) == uapi::GetParams::code.number) {
    observe_params(argument);
  } else if (_IOC_NR(request) == uapi::VmBind::code.number) {
    observe_binds(argument);
  } else if (_IOC_NR(request) == uapi::Submit::code.number) {
    observe_submit(argument);
  } else if (_IOC_NR(request) == uapi::SyncExport::code.number) {
    give_signalled_file(*static_cast<uapi::SyncExport*>(argument));
  } else if (_IOC_NR(request) == uapi::QueueCreate::code.number) {
    descriptor_ = descriptor;
    code_base_ = copy_of<uapi::QueueCreate>(argument).code_base;
  }
}

// Linux turns soft faults on by default, and Mesa then speculates loads, so users run different
// code.
void KernelTap::observe_params(const void* argument) {
  const auto asked = copy_of<uapi::GetParams>(argument);
  if (asked.group != 0 || asked.size < sizeof(uapi::Params)) return;
  asked.params->features |= uapi::Params::soft_faults_feature;
  is_g14x_ = asked.params->generation >= 14 && asked.params->clusters > 1;
  reported_soft_faults_ = true;
}

void KernelTap::observe_binds(const void* argument) {
  const auto bind = copy_of<uapi::VmBind>(argument);
  const auto* operations = static_cast<const std::uint8_t*>(bind.operations);
  for (std::size_t i = 0; i < bind.count; ++i) {
    const auto operation = copy_of<uapi::BindOperation>(operations + i * bind.stride);
    unbind(operation.address, operation.size);
    // A repeated page backs the holes of sparse resources, which a launch of ours must not touch.
    if ((operation.flags &
         (uapi::BindOperation::unbind_flag | uapi::BindOperation::repeat_one_page_flag)) == 0) {
      bindings_[operation.address] = {operation.handle, operation.offset, operation.size};
    }
  }
}

void KernelTap::observe_submit(const void* argument) {
  const auto submit = copy_of<uapi::Submit>(argument);
  const auto* commands = static_cast<const std::uint8_t*>(submit.commands);
  for (std::size_t at = 0; at < submit.commands_size;) {
    const auto header = copy_of<uapi::CommandHeader>(commands + at);
    at += sizeof header;
    if (header.type == uapi::CommandHeader::compute) {
      commands_.compute.push_back(
          {copy_of<uapi::ComputePayload>(commands + at).stream, code_base_, is_g14x_});
    } else if (header.type == uapi::CommandHeader::render) {
      const auto render = copy_of<uapi::RenderPayload>(commands + at);
      commands_.render.push_back(
          {render.stream, code_base_, render.width, render.height, render.samples});
    }
    at += header.size;
  }
}

// Drops whole each binding that the range touches: only sparse resources are unbound in part.
void KernelTap::unbind(agx::Address start, std::uint64_t size) {
  auto each = bindings_.lower_bound(start);
  if (each != bindings_.begin()) {
    const auto& [address, binding] = *std::prev(each);
    if (start - address < binding.size) --each;
  }
  while (each != bindings_.end() && each->first < start + size) {
    const Binding& binding = each->second;
    if (binding.object != nullptr) munmap(binding.object, binding.offset + binding.size);
    each = bindings_.erase(each);
  }
}

Commands KernelTap::take_commands() {
  if (descriptor_ < 0)
    throw std::runtime_error("the driver made no queue of Asahi's kernel driver");
  if (!reported_soft_faults_) {
    throw std::runtime_error("the driver did not ask Asahi's kernel driver for its features");
  }
  return std::exchange(commands_, {});
}

std::vector<agx::Address> KernelTap::binding_starts() const {
  std::vector<agx::Address> starts;
  starts.reserve(bindings_.size());
  for (const auto& [start, binding] : bindings_) starts.push_back(start);
  return starts;
}

std::span<const std::uint8_t> KernelTap::from(agx::Address address) {
  const auto after = bindings_.upper_bound(address);
  if (after == bindings_.begin()) return {};
  auto& [start, binding] = *std::prev(after);
  if (address - start >= binding.size) return {};

  if (binding.object == nullptr) {
    uapi::MmapOffset where{.handle = binding.handle};
    void* mapped = MAP_FAILED;
    if (ioctl(descriptor_, uapi::request<uapi::MmapOffset>, &where) == 0) {
      mapped = mmap(nullptr, binding.offset + binding.size, PROT_READ, MAP_SHARED, descriptor_,
                    static_cast<off_t>(where.offset));
    }
    if (mapped == MAP_FAILED) {
      throw std::system_error(errno, std::generic_category(), "cannot map the GPU's memory");
    }
    binding.object = static_cast<std::uint8_t*>(mapped);
  }
  return std::span(binding.object + binding.offset, binding.size).subspan(address - start);
}

}  // namespace litmus::mesa

// The executable's symbols come before those of every library, the preloaded shim's included.
extern "C" int ioctl(int descriptor, unsigned long request, ...) noexcept {
  static const auto next =
      reinterpret_cast<int (*)(int, unsigned long, ...)>(dlsym(RTLD_NEXT, "ioctl"));
  va_list arguments;
  va_start(arguments, request);
  void* argument = va_arg(arguments, void*);
  va_end(arguments);

  const int result = next(descriptor, request, argument);
  if (result == 0 && litmus::mesa::active_tap != nullptr) {
    litmus::mesa::active_tap->observe(descriptor, request, argument);
  }
  return result;
}
