#include "harness/calibrate/frame_code.h"

#include <algorithm>

namespace litmus::calibrate {
namespace {

using agx::Condition;
using agx::Op;

constexpr unsigned most_polls = 24;
constexpr unsigned pairs_in_a_burst = agx::max_pending_per_slot / 2;

constexpr agx::Operand after(agx::Operand first, unsigned words) {
  return agx::reg(first.value + 2 * words);
}

constexpr agx::Operand depth = agx::reg(0, agx::Width::b16);
constexpr agx::Operand thread_id = agx::reg(2);
constexpr agx::Operand result = agx::reg(operands::of(r0).value - 2 * first_saved_word);
constexpr agx::Operand texel = agx::reg(operands::first_free_half);
constexpr agx::Operand scratch_word = after(texel, 2);
constexpr agx::Operand duty = after(texel, 4);
constexpr agx::Operand scratch_bursts = after(duty, 1);
constexpr agx::Operand meeting_word = after(duty, 2);
constexpr agx::Operand token = after(duty, 3);
constexpr agx::Operand seen = after(duty, 4);  // and the rest of a burst

constexpr agx::Operand base_of(Table table) {
  return agx::uniform(4 * static_cast<unsigned>(table), agx::Width::b64);
}
static_assert(base_of(Table::memory) == operands::memory &&
              base_of(Table::descriptors) == operands::descriptors);

Code sum(agx::Operand dest, agx::Operand source, std::uint32_t addend) {
  return {{.op = Op::iadd, .dest = dest, .src = {source, agx::immediate(addend)}}};
}

Code load_entry(agx::Operand dest, Table table) {
  return {
      {.op = Op::load, .dest = dest, .src = {base_of(table), thread_id}, .shift = 2, .mask = 15}};
}

Code set_up() {
  Code code = set(depth, 0);
  code.push_back(
      {.op = Op::get_sr, .dest = thread_id, .special = agx::SpecialRegister::thread_in_grid_x});
  code = code + load_entry(operands::word_index(x), Table::words) +
         load_entry(texel, Table::texels) + load_entry(duty, Table::duties) + wait() +
         sum(result, token, 0) + set(operands::pbe_offset, sizeof(agx::Descriptor));
  for (const Location location : {x, y, z, outside}) {
    const agx::Operand pair = operands::coordinates(location);
    code = code + sum(pair, texel, location == outside ? square_side : 0) +
           sum(after(pair, 1), after(texel, 1), location == outside ? 0 : location * square_side);
  }
  for (const Register name : {r0, r1, unsaved}) code = code + set(operands::of(name), 0);
  for (std::uint32_t value = 0; value <= largest_operand; ++value) {
    for (unsigned word = 0; word < 4; ++word)
      code = code + set(after(operands::constant(value), word), word == 0 ? value : 0);
  }
  return code + sum(seen, operands::word_index(x), 0);  // a use, so that no table is read late
}

Code load_scratch(agx::Operand dest, agx::Operand word) {
  return {{.op = Op::load, .dest = dest, .src = {base_of(Table::scratch), word}, .coherent = true}};
}

// One lane of each threadgroup counts itself in, and then polls for the rest of its team.
Code meeting(unsigned threadgroups) {
  Code polls;
  for (unsigned poll = 0; poll < most_polls; ++poll) {
    polls = skipping_unless(seen, Condition::ult, threadgroups,
                            load_scratch(seen, meeting_word) + wait() + polls);
  }
  const Code arrive{{.op = Op::atomic,
                     .dest = seen,
                     .src = {base_of(Table::scratch), meeting_word, operands::constant(1)}}};
  return skipping_unless(meeting_word, Condition::ne, 0, arrive + wait() + polls);
}

Code scratch_traffic() {
  Code burst;
  for (unsigned pair = 0; pair < pairs_in_a_burst; ++pair) {
    burst.push_back({.op = Op::store,
                     .src = {base_of(Table::scratch), scratch_word, thread_id},
                     .coherent = true});
    burst = burst + load_scratch(after(seen, pair), scratch_word);
  }
  Code bursts;
  for (std::uint32_t done = most_scratch_bursts; done-- > 0;)
    bursts = skipping_unless(scratch_bursts, Condition::ugt, done, burst + wait() + bursts);
  return bursts;
}

bool uses_threadgroup_memory(const Thread& thread) {
  return std::ranges::any_of(thread.first + thread.second, [](const agx::Instruction& each) {
    return each.src[0] == operands::local_offset;
  });
}

Code branches(const Probe& probe, Code Thread::* part) {
  Code code;
  for (std::uint32_t branch = 1; branch <= probe.threads.size(); ++branch) {
    const Thread& thread = probe.threads[branch - 1];
    if (branch_of(probe, thread) != branch) continue;
    // A thread with no result does not wait, and so can leave a store in flight at its end.
    const bool waits = part == &Thread::second && (saves(thread, r0) || saves(thread, r1));
    const Code body = thread.*part + (waits ? wait() : Code{});
    if (!body.empty()) code = code + skipping_unless(duty, Condition::eq, branch, body);
  }
  return code;
}

}  // namespace

std::uint32_t branch_of(const Probe& probe, const Thread& thread) {
  const auto runs_with = [&](const Thread& other) {
    return other.place.threadgroup == thread.place.threadgroup &&
           other.place.group == thread.place.group && other.first == thread.first &&
           other.second == thread.second;
  };
  return std::ranges::find_if(probe.threads, runs_with) - probe.threads.begin() + 1;
}

bool saves(const Thread& thread, Register name) {
  return std::ranges::count(thread.first + thread.second, operands::of(name),
                            &agx::Instruction::dest) != 0;
}

Code framed(const Probe& probe, Place extent) {
  Code code = set_up();
  if (std::ranges::any_of(probe.threads, uses_threadgroup_memory))
    code = code + local_store(x, 0) + local_store(y, 0) + local_store(z, 0);
  if (extent.threadgroup > 1) code = code + meeting(extent.threadgroup);
  if (extent.group > 1) code = code + execution_barrier();
  code = code + scratch_traffic() + branches(probe, &Thread::first) + probe.between +
         branches(probe, &Thread::second);
  code.push_back({.op = Op::store,
                  .src = {base_of(Table::results), thread_id, result},
                  .shift = 2,
                  .mask = (1U << (first_saved_word + saved_registers)) - 1,
                  .coherent = true});
  code.push_back({.op = Op::stop});
  return code;
}

}  // namespace litmus::calibrate
