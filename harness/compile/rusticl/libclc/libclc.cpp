#include "harness/compile/rusticl/libclc/libclc.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <cstdarg>
#include <optional>
#include <spirv/unified1/spirv.hpp>
#include <string_view>

#include "harness/vulkan/libraries.h"

namespace litmus::rusticl {
namespace {

constexpr std::string_view libclc_file = "spirv64-mesa3d-.spv";

// open64() takes no context.
std::atomic<std::optional<Libclc>> provided;

constexpr std::uint32_t first_word(spv::Op op, std::uint32_t words) {
  return words << spv::WordCountShift | op;
}

int open_empty_library() {
  constexpr auto capability = first_word(spv::OpCapability, 2);
  // clang-format off
  constexpr auto module = std::to_array<std::uint32_t>({
      spv::MagicNumber, 0x10000, 0, 1, 0,
      capability, spv::CapabilityAddresses,
      capability, spv::CapabilityLinkage,
      capability, spv::CapabilityKernel,
      first_word(spv::OpMemoryModel, 3), spv::AddressingModelPhysical64, spv::MemoryModelOpenCL});
  // clang-format on
  const int file = memfd_create("libclc", MFD_CLOEXEC);
  if (file < 0 || write(file, module.data(), sizeof module) == sizeof module) return file;
  close(file);
  return -1;
}

int open_for_driver(const char* path, int flags, mode_t mode) {
  static const auto next =
      reinterpret_cast<int (*)(const char*, int, ...)>(dlsym(RTLD_NEXT, "open64"));
  const std::optional<Libclc> libclc = provided;
  if (!libclc || !std::string_view(path).ends_with(libclc_file)) return next(path, flags, mode);
  if (libclc == Libclc::empty) return open_empty_library();
  if (const int file = next(path, flags, mode); file >= 0 || errno != ENOENT) return file;
  return next((vulkan::unpacked_mesa_prefix() / "lib/clc" / libclc_file).c_str(), flags, mode);
}

}  // namespace

void provide_libclc(Libclc libclc) { provided = libclc; }

// Under another name, since <fcntl.h> may define open64() inline.
int interposed_open(const char* path, int flags, ...) __asm__("open64");

int interposed_open(const char* path, int flags, ...) {
  const bool has_mode = (flags & O_CREAT) != 0 || (flags & O_TMPFILE) == O_TMPFILE;
  va_list arguments;
  va_start(arguments, flags);
  const mode_t mode = has_mode ? va_arg(arguments, mode_t) : 0;
  va_end(arguments);
  return open_for_driver(path, flags, mode);
}

}  // namespace litmus::rusticl
