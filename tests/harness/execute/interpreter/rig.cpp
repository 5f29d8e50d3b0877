#include "tests/harness/execute/interpreter/rig.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "compiler/agx/image.h"

namespace litmus::interpreter::rig {
namespace {

using agx::immediate;
using agx::Op;
using agx::Width;

constexpr agx::Address buffer = 0x1000;
constexpr agx::Address descriptor_table = 0x2000;
constexpr unsigned buffer_words = 64;
constexpr agx::Operand buffer_base = agx::uniform(0, Width::b64);
constexpr agx::Operand descriptor_base = agx::uniform(4, Width::b64);
constexpr agx::Operand level_zero = agx::uniform(3, Width::b16);  // the top of an address: zero

constexpr agx::Operand depth_reg = agx::reg(0, Width::b16);
constexpr agx::Operand thread_id_reg = agx::reg(2);
constexpr agx::Operand value_reg = agx::reg(4);
constexpr agx::Operand second_value_reg = agx::reg(6);
constexpr agx::Operand column_reg = agx::reg(8);
constexpr agx::Operand row_reg = agx::reg(10);
constexpr agx::Operand descriptor_offset_reg = agx::reg(12);
constexpr unsigned first_result = 16;

Code aim_at_texel(Location location, unsigned descriptor) {
  return set(column_reg, location) + set(row_reg, 0) +
         set(descriptor_offset_reg, descriptor * sizeof(agx::Descriptor));
}

Code pop() { return {{.op = Op::pop_exec}}; }

Code where(agx::SpecialRegister special, unsigned value, const Code& body) {
  const Code compared = set(descriptor_offset_reg, value);
  return Code{{.op = Op::get_sr, .dest = thread_id_reg, .special = special}} + compared +
         Code{{.op = Op::if_icmp, .src = {thread_id_reg, descriptor_offset_reg}}} + body + pop();
}

Code repeat_while(agx::Condition condition, Result result, unsigned value, const Code& body) {
  const Code loop =
      body +
      Code{{.op = Op::while_icmp, .src = {in(result), immediate(value)}, .condition = condition}};
  const auto size = static_cast<std::int32_t>(assemble(loop).size());
  return if_equal(immediate(0), 0, loop + Code{{.op = Op::jmp_any, .target = -size}});
}

}  // namespace

Code operator+(Code first, const Code& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

agx::Operand in(Result result) { return agx::reg(first_result + 2 * result); }
agx::Address address_of(Location location) { return buffer + 4 * location; }

Code set(agx::Operand dest, unsigned value) {
  return {{.op = Op::mov_imm, .dest = dest, .src = {immediate(value)}}};
}

Code issue_store(Location location, unsigned value, bool coherent) {
  return set(value_reg, value) + Code{{.op = Op::store,
                                       .src = {buffer_base, immediate(location), value_reg},
                                       .coherent = coherent}};
}

Code issue_load(Result result, Location location, bool coherent) {
  return {{.op = Op::load,
           .dest = in(result),
           .src = {buffer_base, immediate(location)},
           .coherent = coherent}};
}

Code issue_atomic(Result result, agx::AtomicOp op, Location location, unsigned value,
                  unsigned expected) {
  return set(value_reg, value) + set(second_value_reg, expected) +
         Code{{.op = Op::atomic,
               .dest = in(result),
               .src = {buffer_base, immediate(location), value_reg},
               .atomic = op}};
}

Code image_write(Location location, unsigned value, bool coherent) {
  return set(value_reg, value) + aim_at_texel(location, 1) +
         Code{{.op = Op::image_write,
               .src = {descriptor_base, descriptor_offset_reg, column_reg, immediate(0), value_reg},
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
         Code{
             {.op = Op::image_load,
              .dest = in(result),
              .src = {descriptor_base, descriptor_offset_reg, column_reg, level_zero, immediate(0)},
              .coherent = coherent}} +
         wait();
}

Code local_store(Location location, unsigned value) {
  return set(value_reg, value) +
         Code{{.op = Op::local_store, .src = {immediate(0), immediate(location), value_reg}}};
}

Code local_store_of(Location location, Result value) {
  return {{.op = Op::local_store, .src = {immediate(0), immediate(location), in(value)}}};
}

Code local_load(Result result, Location location) {
  return {{.op = Op::local_load, .dest = in(result), .src = {immediate(0), immediate(location)}}};
}

Code local_exchange(Result result, Location location, unsigned value) {
  return set(value_reg, value) + Code{{.op = Op::local_atomic,
                                       .dest = in(result),
                                       .src = {immediate(0), immediate(location), value_reg},
                                       .atomic = agx::AtomicOp::exchange}};
}

Code update(agx::AtomicOp op, Location location, unsigned value) {
  Code code = issue_atomic(r0, op, location, value);
  code.back().dest = {};
  return code;
}

Code update_by(agx::AtomicOp op, Location location, Result operand) {
  return {{.op = Op::atomic, .src = {buffer_base, immediate(location), in(operand)}, .atomic = op}};
}

Code local_update(agx::AtomicOp op, Location location, unsigned value) {
  Code code = local_exchange(r0, location, value);
  code.back().dest = {};
  code.back().atomic = op;
  return code;
}

Code add(Result result, agx::Operand addend) {
  return {{.op = Op::iadd, .dest = in(result), .src = {in(result), addend}}};
}

Code wait() { return {{.op = Op::wait}}; }

Code words(std::span<const agx::BarrierWord> sequence) {
  Code code;
  for (const agx::BarrierWord word : sequence)
    code.push_back({.op = Op::memory_barrier, .barrier = word});
  return code;
}

Code threadgroup_fence() { return words(std::array{agx::BarrierWord::threadgroup}); }
Code device_fence() { return words(agx::device_barrier); }
Code image_words() { return words(agx::image_barrier); }
Code execution_barrier() { return {{.op = Op::threadgroup_barrier}}; }

Code if_equal(agx::Operand a, unsigned value, const Code& body) {
  return Code{{.op = Op::if_icmp, .src = {a, immediate(value)}}} + body + pop();
}

Code repeat_while_equal(Result result, unsigned value, const Code& body) {
  return repeat_while(agx::Condition::eq, result, value, body);
}

Code repeat_until_equal(Result result, unsigned value, const Code& body) {
  return repeat_while(agx::Condition::ne, result, value, body);
}

std::vector<std::uint8_t> assemble(const Code& code) {
  std::vector<std::uint8_t> bytes;
  for (const agx::Instruction& instruction : code) agx::encode(instruction, bytes);
  return bytes;
}

Code in_threadgroup(unsigned threadgroup, const Code& code) {
  return where(agx::SpecialRegister::threadgroup_in_grid_x, threadgroup, code);
}

Code only_in(Place place, const Code& code) {
  return in_threadgroup(place.threadgroup, where(agx::SpecialRegister::thread_index_in_threadgroup,
                                                 place.group * agx::simd_width + place.lane, code));
}

Shader& Shader::thread(Place place, const Code& code) {
  last_ = {std::max(last_.threadgroup, place.threadgroup), std::max(last_.group, place.group),
           std::max(last_.lane, place.lane)};
  std::set<unsigned> results;
  for (const agx::Instruction& instruction : code) {
    if (instruction.dest.value >= first_result) results.insert(instruction.dest.value);
  }
  Code before;
  Code after = results.empty() ? Code{} : wait();
  for (const unsigned half : results) {
    before = before + set(agx::reg(half), 0);
    if (half >= in(unsaved).value) continue;
    const unsigned word = location_count + saved_++;
    watched_.push_back(buffer + 4 * word);
    after = after + Code{{.op = Op::store, .src = {buffer_base, immediate(word), agx::reg(half)}}} +
            wait();
  }
  return everyone(only_in(place, before + code + after));
}

Shader& Shader::in_every_threadgroup(unsigned threadgroups, const Code& code) {
  last_.threadgroup = threadgroups - 1;
  return everyone(code);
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
  const agx::Image image{.base = buffer, .width = location_count};
  std::vector<std::uint8_t> descriptors;
  for (const agx::Descriptor& descriptor : {texture_descriptor(image), pbe_descriptor(image)}) {
    descriptors.insert(descriptors.end(), descriptor.begin(), descriptor.end());
  }
  return {.main = assemble(set(depth_reg, 0) + body_ + Code{{.op = Op::stop}}),
          .uniforms = {buffer, 0, 0, 0, descriptor_table, 0, 0, 0},
          .threadgroups = {last_.threadgroup + 1, 1, 1},
          .threadgroup_size = {last_.group * agx::simd_width + last_.lane + 1, 1, 1},
          .threadgroup_memory_bytes = 4 * location_count,
          .memory = {{buffer, std::vector<std::uint8_t>(4 * buffer_words)},
                     {descriptor_table, descriptors}}};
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
