#include "tests/harness/interpreter/rig.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "compiler/agx/image.h"

namespace litmus::interpreter::rig {
namespace {

using agx::immediate;
using agx::Op;
using agx::Width;

constexpr agx::Address kBuffer = 0x1000;
constexpr agx::Address kDescriptors = 0x2000;
constexpr unsigned kBufferWords = 64;
constexpr agx::Operand kBufferBase = agx::uniform(0, Width::b64);
constexpr agx::Operand kDescriptorBase = agx::uniform(4, Width::b64);
constexpr agx::Operand kLevel = agx::uniform(3, Width::b16);  // the top of an address: zero

constexpr agx::Operand kDepth = agx::reg(0, Width::b16);
constexpr agx::Operand kThreadId = agx::reg(2);
constexpr agx::Operand kValue = agx::reg(4);
constexpr agx::Operand kSecondValue = agx::reg(6);
constexpr agx::Operand kCoordinates = agx::reg(8);
constexpr agx::Operand kRow = agx::reg(10);
constexpr agx::Operand kDescriptorOffset = agx::reg(12);
constexpr unsigned kFirstResult = 16;

Code aim_at_texel(Location location, unsigned descriptor) {
  return set(kCoordinates, location) + set(kRow, 0) +
         set(kDescriptorOffset, descriptor * sizeof(agx::Descriptor));
}

Code pop() { return {{.op = Op::pop_exec}}; }

}  // namespace

Code operator+(Code first, const Code& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

agx::Operand in(Result result) { return agx::reg(kFirstResult + 2 * result); }
agx::Address address_of(Location location) { return kBuffer + 4 * location; }

Code set(agx::Operand dest, unsigned value) {
  return {{.op = Op::mov_imm, .dest = dest, .src = {immediate(value)}}};
}

Code issue_store(Location location, unsigned value, bool coherent) {
  return set(kValue, value) + Code{{.op = Op::store,
                                    .src = {kBufferBase, immediate(location), kValue},
                                    .coherent = coherent}};
}

Code issue_load(Result result, Location location, bool coherent) {
  return {{.op = Op::load,
           .dest = in(result),
           .src = {kBufferBase, immediate(location)},
           .coherent = coherent}};
}

Code issue_atomic(Result result, agx::AtomicOp op, Location location, unsigned value,
                  unsigned expected) {
  return set(kValue, value) + set(kSecondValue, expected) +
         Code{{.op = Op::atomic,
               .dest = in(result),
               .src = {kBufferBase, immediate(location), kValue},
               .atomic = op}};
}

Code image_write(Location location, unsigned value, bool coherent) {
  return set(kValue, value) + aim_at_texel(location, 1) +
         Code{{.op = Op::image_write,
               .src = {kDescriptorBase, kDescriptorOffset, kCoordinates, immediate(0), kValue},
               .coherent = coherent}};
}

Code store(Location location, unsigned value, bool coherent) {
  return issue_store(location, value, coherent) + wait();
}

Code load(Result result, Location location, bool coherent) {
  return issue_load(result, location, coherent) + wait();
}

Code atomic(Result result, agx::AtomicOp op, Location location, unsigned value, unsigned expected) {
  return issue_atomic(result, op, location, value, expected) + wait();
}

Code image_load(Result result, Location location, bool coherent) {
  return aim_at_texel(location, 0) +
         Code{{.op = Op::image_load,
               .dest = in(result),
               .src = {kDescriptorBase, kDescriptorOffset, kCoordinates, kLevel, immediate(0)},
               .coherent = coherent}} +
         wait();
}

Code local_store(Location location, unsigned value) {
  return set(kValue, value) +
         Code{{.op = Op::local_store, .src = {immediate(0), immediate(location), kValue}}};
}

Code local_load(Result result, Location location) {
  return {{.op = Op::local_load, .dest = in(result), .src = {immediate(0), immediate(location)}}};
}

Code local_exchange(Result result, Location location, unsigned value) {
  return set(kValue, value) + Code{{.op = Op::local_atomic,
                                    .dest = in(result),
                                    .src = {immediate(0), immediate(location), kValue},
                                    .atomic = agx::AtomicOp::exchange}};
}

Code wait() { return {{.op = Op::wait}}; }

Code words(std::span<const agx::BarrierWord> sequence) {
  Code code;
  for (const agx::BarrierWord word : sequence)
    code.push_back({.op = Op::memory_barrier, .barrier = word});
  return code;
}

Code threadgroup_fence() { return words(std::array{agx::BarrierWord::threadgroup}); }
Code device_fence() { return words(agx::kDeviceBarrier); }
Code image_words() { return words(agx::kImageBarrier); }
Code rendezvous() { return {{.op = Op::threadgroup_barrier}}; }

Code if_equal(agx::Operand a, unsigned value, const Code& body) {
  return Code{{.op = Op::if_icmp, .src = {a, immediate(value)}}} + body + pop();
}

Code repeat_while_equal(Result result, unsigned value, const Code& body) {
  const Code loop = body + Code{{.op = Op::while_icmp, .src = {in(result), immediate(value)}}};
  const auto size = static_cast<std::int32_t>(assemble(loop).size());
  return if_equal(immediate(0), 0, loop + Code{{.op = Op::jmp_any, .target = -size}});
}

std::vector<std::uint8_t> assemble(const Code& code) {
  std::vector<std::uint8_t> bytes;
  for (const agx::Instruction& instruction : code) agx::encode(instruction, bytes);
  return bytes;
}

Shader& Shader::thread(Place place, const Code& code) {
  last_ = {std::max(last_.threadgroup, place.threadgroup), std::max(last_.group, place.group),
           std::max(last_.lane, place.lane)};
  std::set<unsigned> results;
  for (const agx::Instruction& instruction : code) {
    if (instruction.dest.value >= kFirstResult) results.insert(instruction.dest.value);
  }
  Code before;
  Code after = results.empty() ? Code{} : wait();
  for (const unsigned half : results) {
    const unsigned word = kLocations + saved_++;
    watched_.push_back(kBuffer + 4 * word);
    before = before + set(agx::reg(half), 0);
    after = after +
            Code{{.op = Op::store, .src = {kBufferBase, immediate(word), agx::reg(half)}}} + wait();
  }
  const auto where = [](agx::SpecialRegister special, unsigned value, const Code& body) {
    return Code{{.op = Op::get_sr, .dest = kThreadId, .special = special}} +
           if_equal(kThreadId, value, body);
  };
  return everyone(where(agx::SpecialRegister::threadgroup_in_grid_x, place.threadgroup,
                        where(agx::SpecialRegister::thread_index_in_threadgroup,
                              place.group * agx::kSimdWidth + place.lane, before + code + after)));
}

Shader& Shader::everyone(const Code& code) {
  body_ = body_ + code;
  return *this;
}

Shader& Shader::watch(Location location) {
  watched_.push_back(address_of(location));
  return *this;
}

agx::Launch Shader::launch() const {
  const agx::Image image{.base = kBuffer, .width = kLocations};
  std::vector<std::uint8_t> descriptors;
  for (const agx::Descriptor& descriptor : {texture_descriptor(image), pbe_descriptor(image)}) {
    descriptors.insert(descriptors.end(), descriptor.begin(), descriptor.end());
  }
  return {.main = assemble(set(kDepth, 0) + body_ + Code{{.op = Op::stop}}),
          .uniforms = {kBuffer, 0, 0, 0, kDescriptors, 0, 0, 0},
          .threadgroups = {last_.threadgroup + 1, 1, 1},
          .threadgroup_size = {last_.group * agx::kSimdWidth + last_.lane + 1, 1, 1},
          .threadgroup_memory_bytes = 4 * kLocations,
          .memory = {{kBuffer, std::vector<std::uint8_t>(4 * kBufferWords)},
                     {kDescriptors, descriptors}}};
}

Exploration Shader::run(Reductions reductions) const {
  return explore(launch(), watched_, reductions);
}

Shader across_threadgroups(const std::vector<Code>& threads) {
  Shader shader;
  for (unsigned t = 0; t < threads.size(); ++t) shader.thread({.threadgroup = t}, threads[t]);
  return shader;
}

Shader within_a_threadgroup(const std::vector<Code>& threads) {
  Shader shader;
  for (unsigned t = 0; t < threads.size(); ++t) shader.thread({.group = t}, threads[t]);
  return shader;
}

bool reaches(const Shader& shader, const Outcome& outcome) {
  const Exploration result = shader.run();
  EXPECT_FALSE(result.fault) << result.fault->what;
  EXPECT_EQ(outcome.size(), shader.watched().size());
  EXPECT_FALSE(result.outcomes.empty());
  return std::binary_search(result.outcomes.begin(), result.outcomes.end(), outcome);
}

std::string fault_of(const Shader& shader) {
  const Exploration result = shader.run();
  return result.fault ? result.fault->what : "";
}

}  // namespace litmus::interpreter::rig
