#include "harness/compile/mesa/kernel_tap.h"

#include <dlfcn.h>
#include <sys/eventfd.h>
#include <sys/ioctl.h>
#include <sys/mman.h>

#include <array>
#include <cstdarg>
#include <cstring>
#include <stdexcept>
#include <system_error>
#include <utility>

namespace litmus::mesa {
namespace {

// The parts of Linux's asahi_drm.h that we read. Its structures only ever grow at the end.
constexpr unsigned drm_type = 'd';
constexpr unsigned get_params_request = 0x40;
constexpr unsigned vm_bind_request = 0x44;
constexpr unsigned mmap_offset_request = 0x46;
constexpr unsigned queue_create_request = 0x48;
constexpr unsigned submit_request = 0x4a;
constexpr unsigned export_fence_request = 0xc1;  // drm.h's SYNCOBJ_HANDLE_TO_FD

struct GetParams {
  static constexpr std::uint64_t soft_faults_feature = 1;

  std::uint32_t group, padding;
  std::uint64_t* features;  // the first of group 0's parameters
  std::uint64_t size;
};

struct VmBind {
  std::uint32_t vm, count, stride, padding;
  const std::uint8_t* operations;
};

struct BindOperation {
  static constexpr std::uint32_t unbind_flag = 1;
  static constexpr std::uint32_t repeat_one_page_flag = 8;

  std::uint32_t flags, handle;
  std::uint64_t offset, size, address;
};

struct MmapOffset {
  std::uint32_t handle, flags;
  std::uint64_t offset;
};

struct QueueCreate {
  std::uint32_t flags, vm, priority, queue;
  std::uint64_t code_base;
};

struct Submit {
  std::uint64_t syncs;
  const std::uint8_t* commands;
  std::uint32_t flags, queue, in_syncs, out_syncs, commands_size;
};

struct CommandHeader {
  static constexpr std::uint16_t render = 0;
  static constexpr std::uint16_t compute = 1;

  std::uint16_t type, size, render_barrier, compute_barrier;
};

struct ComputePayload {
  std::uint32_t flags, samplers;
  std::uint64_t stream;
};

struct RenderPayload {
  std::uint32_t flags, depth_pixels;
  std::uint64_t stream;
  std::array<std::uint64_t, 16> helpers_and_buffers;
  std::uint32_t primitive_control;
  std::uint16_t width, height, layers, samplers;
  std::uint8_t tile_width, tile_height, samples;
};

struct ExportFence {
  std::uint32_t handle, flags;
  std::int32_t file;
};

// The shim reports success and gives no file, and the Gallium driver cannot flush without one.
void give_signalled_file(ExportFence& request) {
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

KernelTap::KernelTap() { active_tap = this; }

KernelTap::~KernelTap() {
  active_tap = nullptr;
  unbind(0, ~std::uint64_t{0});
}

void KernelTap::observe(int descriptor, unsigned long request, void* argument) {
  if (_IOC_TYPE(request) != drm_type) return;
  const auto alone = hold();
  if (_IOC_NR(request) == get_params_request) {
    report_soft_faults(argument);
  } else if (_IOC_NR(request) == vm_bind_request) {
    observe_binds(argument);
  } else if (_IOC_NR(request) == submit_request) {
    observe_submit(argument);
  } else if (_IOC_NR(request) == export_fence_request) {
    give_signalled_file(*static_cast<ExportFence*>(argument));
  } else if (_IOC_NR(request) == queue_create_request) {
    descriptor_ = descriptor;
    code_base_ = copy_of<QueueCreate>(argument).code_base;
  }
}

// Linux turns them on by default, and Mesa then speculates loads, so users run different code.
void KernelTap::report_soft_faults(const void* argument) {
  const auto params = copy_of<GetParams>(argument);
  if (params.group != 0 || params.size < sizeof *params.features) return;
  *params.features |= GetParams::soft_faults_feature;
  reported_soft_faults_ = true;
}

void KernelTap::observe_binds(const void* argument) {
  const auto bind = copy_of<VmBind>(argument);
  for (std::size_t i = 0; i < bind.count; ++i) {
    const auto operation = copy_of<BindOperation>(bind.operations + i * bind.stride);
    unbind(operation.address, operation.size);
    // A repeated page backs the holes of sparse resources, which a launch of ours must not touch.
    if ((operation.flags & (BindOperation::unbind_flag | BindOperation::repeat_one_page_flag)) ==
        0) {
      bindings_[operation.address] = {operation.handle, operation.offset, operation.size};
    }
  }
}

void KernelTap::observe_submit(const void* argument) {
  const auto submit = copy_of<Submit>(argument);
  for (std::size_t at = 0; at < submit.commands_size;) {
    const auto header = copy_of<CommandHeader>(submit.commands + at);
    at += sizeof header;
    if (header.type == CommandHeader::compute) {
      commands_.compute.push_back(
          {copy_of<ComputePayload>(submit.commands + at).stream, code_base_});
    } else if (header.type == CommandHeader::render) {
      const auto render = copy_of<RenderPayload>(submit.commands + at);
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
    MmapOffset where{.handle = binding.handle};
    void* mapped = MAP_FAILED;
    if (ioctl(descriptor_, _IOWR(drm_type, mmap_offset_request, MmapOffset), &where) == 0) {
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
