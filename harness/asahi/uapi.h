// The kernel's interface to an Apple GPU: the parts of Linux's asahi_drm.h and drm.h that litmus
// sends or listens to. Debian 12's kernel headers are older than it. Its structures only ever grow
// at the end, and whatever is named `padding` or has no flag defined must be zero.
#pragma once

#include <sys/ioctl.h>

#include <array>
#include <cstddef>
#include <cstdint>

namespace litmus::asahi::uapi {

static_assert(sizeof(void*) == 8, "the interface holds each pointer in 64 bits");

inline constexpr unsigned drm_type = 'd';
inline constexpr std::uint64_t page_bytes = 16384;  // the GPU's, whatever the CPU's are

enum Direction : std::uint8_t { in = _IOC_WRITE, in_and_out = _IOC_WRITE | _IOC_READ };

struct Code {
  unsigned number;  // what _IOC_NR() gives
  Direction direction;
};

// What ioctl() takes with a structure of this type.
template <typename Argument>
inline constexpr unsigned long request = _IOC(static_cast<unsigned long>(Argument::code.direction),
                                              drm_type, Argument::code.number, sizeof(Argument));

struct Version {
  static constexpr Code code{0x00, in_and_out};

  std::int32_t major = 0, minor = 0, patch = 0;
  std::size_t name_size = 0;
  char* name = nullptr;
  std::size_t date_size = 0;
  char* date = nullptr;
  std::size_t description_size = 0;
  char* description = nullptr;
};

struct GemClose {
  static constexpr Code code{0x09, in};

  std::uint32_t handle = 0, padding = 0;
};

struct Params {
  static constexpr std::uint64_t soft_faults_feature = 1;

  std::uint64_t features = 0;
  std::uint32_t generation = 0;  // 13 in G13G
  std::uint32_t variant = 0;     // 'G' in G13G
  std::uint32_t revision = 0;    // 0x00 is A0, and 0x21 is C1
  std::uint32_t chip_id = 0, dies = 0, clusters = 0, cores_per_cluster = 0, most_kilohertz = 0;
  std::array<std::uint64_t, 64> core_masks{};
  std::uint64_t vm_start = 0, vm_end = 0, least_kernel_bytes = 0;
  std::uint32_t most_commands = 0, most_attachments = 0;
  std::uint64_t timestamp_hertz = 0;
};

struct GetParams {
  static constexpr Code code{0x40, in};

  std::uint32_t group = 0, padding = 0;
  Params* params = nullptr;  // of which the kernel writes `size` bytes at most
  std::uint64_t size = 0;
};

struct VmCreate {
  static constexpr Code code{0x42, in_and_out};

  std::uint64_t kernel_start = 0, kernel_end = 0;  // addresses that the kernel keeps for itself
  std::uint32_t vm = 0, padding = 0;
};

struct VmDestroy {
  static constexpr Code code{0x43, in};

  std::uint32_t vm = 0, padding = 0;
};

struct BindOperation {
  static constexpr std::uint32_t unbind_flag = 1;
  static constexpr std::uint32_t read_flag = 2;
  static constexpr std::uint32_t write_flag = 4;
  static constexpr std::uint32_t repeat_one_page_flag = 8;

  std::uint32_t flags = 0, handle = 0;
  std::uint64_t offset = 0, size = 0, address = 0;  // each a multiple of page_bytes
};

struct VmBind {
  static constexpr Code code{0x44, in};

  std::uint32_t vm = 0, count = 0, stride = 0, padding = 0;
  const void* operations = nullptr;  // a BindOperation at each stride
};

struct GemCreate {
  static constexpr Code code{0x45, in_and_out};
  static constexpr std::uint32_t write_back_flag = 1;  // else the CPU's writes are combined
  static constexpr std::uint32_t private_to_vm_flag = 2;

  std::uint64_t size = 0;
  std::uint32_t flags = 0, vm = 0, handle = 0, padding = 0;
};

struct MmapOffset {
  static constexpr Code code{0x46, in_and_out};

  std::uint32_t handle = 0, flags = 0;
  std::uint64_t offset = 0;
};

struct QueueCreate {
  static constexpr Code code{0x48, in_and_out};
  static constexpr std::uint32_t medium_priority = 1;

  std::uint32_t flags = 0, vm = 0, priority = 0, queue = 0;
  std::uint64_t code_base = 0;  // of the 32-bit addresses of programs and USC words
};

struct QueueDestroy {
  static constexpr Code code{0x49, in};

  std::uint32_t queue = 0, padding = 0;
};

struct Sync {
  static constexpr std::uint32_t binary = 0;

  std::uint32_t type = binary, handle = 0;
  std::uint64_t timeline_value = 0;
};

struct Submit {
  static constexpr Code code{0x4a, in};

  const Sync* syncs = nullptr;     // those to wait for, then those to signal
  const void* commands = nullptr;  // each a CommandHeader and its payload
  std::uint32_t flags = 0, queue = 0, in_syncs = 0, out_syncs = 0, commands_size = 0, padding = 0;
};

struct CommandHeader {
  static constexpr std::uint16_t render = 0;
  static constexpr std::uint16_t compute = 1;

  std::uint16_t type = 0, size = 0;
  // How many commands of this submission to wait for. Even 0 waits for earlier submissions.
  std::uint16_t render_barrier = 0, compute_barrier = 0;
};

struct ComputePayload {
  std::uint32_t flags = 0, samplers = 0;
  std::uint64_t stream = 0, stream_end = 0, sampler_heap = 0;
  std::uint32_t helper_program = 0, helper_settings = 0;  // only code with scratch memory has one
  std::uint64_t helper_data = 0;
  std::array<std::uint32_t, 4> timestamps{};  // a handle and an offset, for the start and the end
};

// Only its beginning.
struct RenderPayload {
  std::uint32_t flags = 0, depth_pixels = 0;
  std::uint64_t stream = 0;
  std::array<std::uint64_t, 16> helpers_and_buffers{};
  std::uint32_t primitive_control = 0;
  std::uint16_t width = 0, height = 0, layers = 0, samplers = 0;
  std::uint8_t tile_width = 0, tile_height = 0, samples = 0;
};

struct SyncCreate {
  static constexpr Code code{0xbf, in_and_out};

  std::uint32_t handle = 0, flags = 0;
};

struct SyncDestroy {
  static constexpr Code code{0xc0, in_and_out};

  std::uint32_t handle = 0, padding = 0;
};

struct SyncExport {
  static constexpr Code code{0xc1, in_and_out};
  static constexpr std::uint32_t fence_flag = 1;  // a sync file of its fence, not the object itself

  std::uint32_t handle = 0, flags = 0;
  std::int32_t file = -1;
  std::uint32_t padding = 0;
};

// Fails with ETIME at the deadline.
struct SyncWait {
  static constexpr Code code{0xc3, in_and_out};

  const std::uint32_t* handles = nullptr;
  std::int64_t deadline_nanoseconds = 0;  // of CLOCK_MONOTONIC
  std::uint32_t count = 0, flags = 0, first_signalled = 0, padding = 0;
};

}  // namespace litmus::asahi::uapi
