// An open render node of Linux's `asahi` driver, or something that answers as one does.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <system_error>

#include "harness/asahi/uapi.h"
#include "harness/target_info.h"

namespace litmus::asahi {

class Kernel {
 public:
  virtual ~Kernel() = default;

  // 0, or an errno.
  virtual int ioctl(unsigned long request, void* argument) = 0;
  // At an offset from uapi::MmapOffset. Null on failure.
  virtual void* map(std::uint64_t offset, std::size_t size) = 0;
  virtual void unmap(void* mapping, std::size_t size) = 0;
  // A job that faults, or that the firmware ends, signals its sync object like any other. This is
  // the errno in the fence: 0 for a job that ran to its end.
  virtual int fence_error(std::uint32_t sync) = 0;
  // Why the last job failed. Linux says that only in its log.
  virtual std::string cause() { return "the kernel's log may say more"; }

  // Returns the argument as the kernel left it. Throws std::system_error, "cannot PURPOSE: ...".
  template <typename Argument>
  Argument ask(Argument argument, std::string_view purpose) {
    if (const int error = ioctl(uapi::request<Argument>, &argument); error != 0) {
      throw std::system_error(error, std::generic_category(), "cannot " + std::string(purpose));
    }
    return argument;
  }
};

struct NoAppleGpu : harness::Unavailable {
  using Unavailable::Unavailable;
};

// The first render node in the folder that is Asahi's. Throws NoAppleGpu if there is none, and
// harness::Unavailable if one that this user cannot open may be it.
std::unique_ptr<Kernel> open_render_node(const std::filesystem::path& folder = "/dev/dri");

}  // namespace litmus::asahi
