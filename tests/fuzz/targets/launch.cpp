#include <algorithm>

#include "harness/compile/mesa/control_stream.h"
#include "tests/fuzz/targets/target.h"

namespace litmus::fuzz {
namespace {

// The input is all that is mapped, from address 0, and the control stream starts there.
class FlatMemory : public mesa::GpuMemory {
 public:
  explicit FlatMemory(std::span<const std::uint8_t> bytes) : bytes_(bytes) {}

  std::span<const std::uint8_t> from(agx::Address address) override {
    return bytes_.subspan(std::min<agx::Address>(address, bytes_.size()));
  }

 private:
  std::span<const std::uint8_t> bytes_;
};

Input read_submit(std::string_view input) {
  FlatMemory memory(bytes_of(input));
  try {
    for (const agx::Launch& launch : mesa::read_launches(memory, {})) {
      require(!launch.main.empty(), "a launch has no program");
    }
  } catch (const std::runtime_error&) {
    return Input::refused;
  }
  return Input::accepted;
}

std::vector<std::string> launch_seeds() {
  constexpr std::uint64_t usc_words_at = 64;
  constexpr std::uint64_t program_at = 128;
  std::string memory;
  const auto put = [&](std::uint64_t word, std::size_t bytes) {
    for (std::size_t each = 0; each < bytes; ++each) memory += static_cast<char>(word >> 8 * each);
  };
  put(usc_words_at << 32, 8);                                     // a launch block
  for (const unsigned size : {64, 1, 1, 32, 1, 1}) put(size, 4);  // the grid, then a threadgroup
  put(3U << 29, 4);                                               // a barrier block
  put(2U << 29, 4);                                               // the stream's end
  memory.resize(usc_words_at);
  put(0x1d | 4 << 20, 8);           // four uniforms from address 0
  put(0x4d | 1 << 8 | 1 << 24, 4);  // threadgroup memory
  put(0x0d | program_at << 16, 6);  // the main program
  put(0x8d, 4);                     // registers
  put(0x38 | program_at << 32, 8);  // the preamble
  memory.resize(program_at);
  put(0x0008'0008'0088, 6);  // stop, then padding
  return {memory};
}

}  // namespace

Target launch_target() { return {"launch", read_submit, launch_seeds}; }

}  // namespace litmus::fuzz
