#include "harness/asahi/address_space.h"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

namespace litmus::asahi {

// The kernel gets the top of the address space, and as much of it as Honeykrisp gives.
Range usable_addresses(const uapi::Params& params) {
  constexpr std::uint64_t ample_bytes = std::uint64_t{32} << 30;
  return {params.vm_start, params.vm_end - std::max(params.least_kernel_bytes, ample_bytes)};
}

template <typename Request>
void AddressSpace::release_with(Request request) {
  releases_.emplace_back(
      [&kernel = kernel_, request]() mutable { kernel.ioctl(uapi::request<Request>, &request); });
}

AddressSpace::AddressSpace(const Gpu& gpu) : kernel_(gpu.kernel()) {
  vm_ = kernel_
            .ask(uapi::VmCreate{usable_addresses(gpu.params()).end, gpu.params().vm_end},
                 "make an address space on the GPU")
            .vm;
  release_with(uapi::VmDestroy{vm_});

  const uapi::QueueCreate queue{
      .vm = vm_, .priority = uapi::QueueCreate::medium_priority, .code_base = code_base};
  queue_ = kernel_.ask(queue, "make a queue on the GPU").queue;
  release_with(uapi::QueueDestroy{queue_});

  sync_ = kernel_.ask(uapi::SyncCreate{}, "make a sync object").handle;
  release_with(uapi::SyncDestroy{sync_});
}

std::span<std::uint8_t> AddressSpace::map(Range pages, Use use) {
  const std::uint64_t size = pages.end - pages.start;
  // The GPU is coherent with the CPU's caches, and reading without them is slow.
  const std::uint32_t flags = uapi::GemCreate::private_to_vm_flag |
                              (use == Use::data ? uapi::GemCreate::write_back_flag : 0);
  const std::uint32_t handle =
      kernel_.ask(uapi::GemCreate{size, flags, vm_}, "allocate memory for the GPU").handle;
  release_with(uapi::GemClose{handle});

  const uapi::BindOperation bind{
      .flags = uapi::BindOperation::read_flag | uapi::BindOperation::write_flag,
      .handle = handle,
      .size = size,
      .address = pages.start};
  kernel_.ask(uapi::VmBind{.vm = vm_, .count = 1, .stride = sizeof bind, .operations = &bind},
              fmt::format("map memory at {:#x} on the GPU", pages.start));

  void* mapping =
      kernel_.map(kernel_.ask(uapi::MmapOffset{handle}, "find the GPU's memory").offset, size);
  if (mapping == nullptr) throw std::runtime_error("cannot map the GPU's memory");
  releases_.emplace_back([&kernel = kernel_, mapping, size] { kernel.unmap(mapping, size); });
  return {static_cast<std::uint8_t*>(mapping), size};
}

void AddressSpace::run(Range stream, std::chrono::milliseconds time_limit) {
  const struct {
    uapi::CommandHeader header;
    uapi::ComputePayload payload;
  } command{{.type = uapi::CommandHeader::compute, .size = sizeof(uapi::ComputePayload)},
            {.stream = stream.start, .stream_end = stream.end}};
  // Each submission replaces the fence in it.
  const uapi::Sync done{.handle = sync_};
  kernel_.ask(uapi::Submit{.syncs = &done,
                           .commands = &command,
                           .queue = queue_,
                           .out_syncs = 1,
                           .commands_size = sizeof command},
              "submit to the GPU");

  // On Linux, steady_clock is CLOCK_MONOTONIC.
  const std::chrono::nanoseconds deadline =
      std::chrono::steady_clock::now().time_since_epoch() + time_limit;
  uapi::SyncWait wait{.handles = &sync_, .deadline_nanoseconds = deadline.count(), .count = 1};
  const int error = kernel_.ioctl(uapi::request<uapi::SyncWait>, &wait);
  if (error != 0 && error != ETIME) {
    throw std::system_error(error, std::generic_category(), "cannot wait for the GPU");
  }
  const int outcome = error == ETIME ? ETIME : kernel_.fence_error(sync_);
  if (outcome == 0) return;
  const std::string what =
      outcome == ETIME ? fmt::format("timed out: the launch did not end within {:g} s",
                                     std::chrono::duration<double>(time_limit).count())
      : outcome == ETIMEDOUT
          ? "timed out: its firmware ended the launch"
          : fmt::format("faulted ({})", std::generic_category().message(outcome));
  throw std::runtime_error(fmt::format("the GPU {}; {}", what, kernel_.cause()));
}

}  // namespace litmus::asahi
