// Takes a submission apart into named fields, with no code in common with what writes one. Each
// pointer is followed, so two submissions that differ only in their addresses have equal fields.
#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "harness/compile/mesa/gpu_memory.h"

namespace litmus::asahi {

using Fields = std::map<std::string, std::uint64_t>;

// Of a request to the kernel that sets up a GPU or submits to it. Any other adds nothing.
void add_request(Fields& fields, unsigned long request, const void* argument);

// Of a stream with one launch, and of all that it points to.
void add_stream(Fields& fields, mesa::GpuMemory& memory, agx::Address stream,
                agx::Address code_base);

// Of the two descriptors of an image.
void add_descriptors(Fields& fields, const std::uint8_t* texture, const std::uint8_t* pbe);

}  // namespace litmus::asahi
