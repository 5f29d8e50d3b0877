#include "harness/compile/mesa/control_stream.h"

#include <array>

#include "harness/asahi/words.h"
#include "harness/compile/mesa/cursor.h"
#include "harness/compile/mesa/usc_words.h"

namespace litmus::mesa {
namespace {

using asahi::ComputeBlock;

agx::Launch read_launch(GpuMemory& memory, const ComputeCommand& command, Cursor& stream) {
  if (bits(stream.take(4), 27, 2) != 0) refuse("the launch is indirect");
  agx::Launch launch = read_usc_words(memory, command.code_base, stream.take(4));
  if (command.is_g14x) {
    // Mesa does not know what they mean, and always writes these.
    constexpr std::uint64_t g14x_words = field(62);
    if (stream.peek(8) != g14x_words) stream.refuse_word("unknown G14X words", 8);
    stream.skip(8);
  }

  std::array<std::uint32_t, 3> threads{};
  stream.take_into(threads.data(), sizeof threads);
  stream.take_into(launch.threadgroup_size.data(), sizeof launch.threadgroup_size);
  for (std::size_t axis = 0; axis < threads.size(); ++axis) {
    const std::uint32_t size = launch.threadgroup_size[axis];
    if (size == 0 || threads[axis] % size != 0) refuse("the grid is not of whole threadgroups");
    launch.threadgroups[axis] = threads[axis] / size;
  }
  return launch;
}

}  // namespace

std::vector<agx::Launch> read_launches(GpuMemory& memory, const ComputeCommand& command) {
  std::vector<agx::Launch> launches;
  Cursor stream(memory, command.stream, "the control stream");
  for (int i = 0; i < most_blocks; ++i) {
    switch (static_cast<ComputeBlock>(bits(stream.peek(4), 29, 3))) {
      case ComputeBlock::launch: launches.push_back(read_launch(memory, command, stream)); break;
      case ComputeBlock::barrier: stream.skip(4); break;
      case ComputeBlock::link: stream.follow_link(); break;
      case ComputeBlock::terminate: return launches;
      default: stream.refuse_word("unknown word");
    }
  }
  refuse("the control stream does not end");
}

}  // namespace litmus::mesa
