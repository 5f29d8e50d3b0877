#include "harness/vulkan/module.h"

#include <cstring>
#include <stdexcept>

namespace litmus::vulkan {

ModuleHead read_head(std::span<const std::uint32_t> spirv) {
  constexpr std::size_t header_words = 5;
  ModuleHead head;
  for (std::size_t at = header_words; at < spirv.size();) {
    const std::size_t length = spirv[at] >> spv::WordCountShift;
    if (length < 2 || length > spirv.size() - at) break;
    const auto op = static_cast<spv::Op>(spirv[at] & spv::OpCodeMask);
    if (op == spv::Op::OpCapability) {
      head.capabilities.push_back(static_cast<spv::Capability>(spirv[at + 1]));
    } else if (op == spv::Op::OpEntryPoint && length > 3) {
      const auto* name = reinterpret_cast<const char*>(&spirv[at + 3]);
      head.entry_point.assign(name, strnlen(name, (length - 3) * sizeof(std::uint32_t)));
      head.minor_version = spirv[1] >> 8 & 0xff;
      return head;
    }
    at += length;
  }
  throw std::runtime_error("the SPIR-V module has no entry point");
}

}  // namespace litmus::vulkan
