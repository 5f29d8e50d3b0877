// The worker that makes a pipeline in one of Mesa's drivers and hands back its texts.
#pragma once

#include <cstdint>
#include <string>

#include "harness/process/worker.h"
#include "harness/vulkan/members.h"

namespace litmus::mesa {

// Its arguments are the driver's library, the driver's name, and a third if it prints its last NIR
// under Driver::print_setting.
extern const process::Role nir_role;

// `describe` is answered by a vulkan::DeviceInfo. The others are followed
// by a Dispatch, and answered by a NirReply.
enum class NirRequest : std::uint8_t {
  describe,
  last_nir,
  last_nir_and_assembly,
  pass_log,  // what NIR_DEBUG has the driver print
};

generators::Dispatch empty_dispatch();

struct NirReply {
  std::string nir;
  std::string assembly;
  std::uint32_t subgroup_size = 0;
  std::int64_t nanoseconds_in_driver = 0;
};

}  // namespace litmus::mesa

template <>
struct litmus::process::Members<litmus::mesa::NirReply> {
  static auto of(auto& reply) {
    auto& [nir, assembly, subgroup_size, nanoseconds_in_driver] = reply;
    return std::tie(nir, assembly, subgroup_size, nanoseconds_in_driver);
  }
};
