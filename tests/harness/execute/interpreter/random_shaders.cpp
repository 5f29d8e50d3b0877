#include "tests/harness/execute/interpreter/random_shaders.h"

#include <algorithm>

#include "harness/execute/interpreter/group_event.h"

namespace litmus::interpreter::rig {
namespace {

using agx::AtomicOp;

constexpr auto scratch = static_cast<Result>(unsaved + 1);
constexpr auto turns = static_cast<Result>(unsaved + 2);

Place place_of(unsigned thread, unsigned in_first_threadgroup) {
  return thread < in_first_threadgroup ? Place{.group = thread}
                                       : Place{.threadgroup = thread + 1 - in_first_threadgroup};
}

}  // namespace

Shader RandomShaders::next() {
  constexpr std::array<Place, 4> places{{{0, 0, 0}, {0, 1, 0}, {1, 0, 0}, {0, 0, 1}}};
  Shader shader;
  const bool has_barrier = below(4) == 0;
  const unsigned threads = has_barrier ? 2 : 2 + below(2);
  const unsigned first = below(places.size());
  for (unsigned phase = 0; phase <= has_barrier; ++phase) {
    if (phase == 1) shader.everyone(wait() + fence() + execution_barrier());
    for (unsigned t = 0; t < threads; ++t) {
      const unsigned accesses = has_barrier || t == 2 ? 1 : 2 + (t + threads == 2);
      shader.thread(places[(first + t) % places.size()], thread(accesses));
    }
  }
  return shader.watch(x).watch(y);
}

Shader RandomShaders::next_contended(const std::vector<unsigned>& accesses) {
  Shader shader;
  const unsigned in_first_threadgroup = 1 + below(accesses.size());
  for (unsigned t = 0; t < accesses.size(); ++t) {
    shader.thread(place_of(t, in_first_threadgroup), contending_thread(t, accesses[t]));
  }
  return shader.watch(x).watch(y);
}

Code RandomShaders::fence() {
  switch (below(7)) {
    case 0: return threadgroup_fence();
    case 1:
    case 2: return device_fence();
    case 3: {
      const Code rest = fence();  // apart, since compilers differ in the order of operands
      return (below(2) == 0 ? device_fence() : threadgroup_fence()) + image_words() + rest;
    }
    case 4: return image_words();
    default: return {};
  }
}

Code RandomShaders::access(Result result) {
  const auto location = static_cast<Location>(below(2));
  const bool coherent = below(4) != 0;
  const unsigned value = below(3);
  switch (below(14)) {
    case 0: return issue_atomic(result, agx::AtomicOp::add, location, value);
    case 1: return issue_atomic(result, agx::AtomicOp::compare_exchange, location, value, below(2));
    case 2: return local_store(location, value);
    case 3:
      return below(2) == 0 ? local_load(result, location) : local_exchange(result, location, value);
    case 4: return image_write(location, value, coherent);
    case 5: return repeat_while_equal(result, 0, load(result, location, coherent) + fence());
    case 6: return image_load(result, location, coherent);
    case 7:
    case 8:
    case 9: return issue_store(location, value + 1, coherent);
    default: return issue_load(result, location, coherent);
  }
}

// What it reads is saved in one word, since every store multiplies the plain search's states.
Code RandomShaders::thread(unsigned accesses) {
  Code code;
  Code pack = wait();
  for (unsigned i = 0; i < accesses; ++i) {
    const auto result = static_cast<Result>(unsaved + i);
    const Code next = access(result);
    if (i > 0 && below(5) == 0) {
      code = code + wait() + if_equal(in(static_cast<Result>(result - 1)), below(2), next + wait());
    } else {
      const Code after = fence();
      code = code + next + (below(4) == 0 ? Code{} : wait()) + after;
    }
    if (std::any_of(next.begin(), next.end(),
                    [&](const auto& each) { return each.dest == in(result); })) {
      pack.push_back(
          {.op = agx::Op::imad, .dest = in(r0), .src = {in(r0), agx::immediate(16), in(result)}});
    } else {
      code = set(in(result), 0) + code;
    }
  }
  return code + pack;
}

// Only its last access can be a load, since saving a result takes one more store.
Code RandomShaders::contending_thread(unsigned number, unsigned accesses) {
  Code code;
  for (unsigned i = 0; i < accesses; ++i) {
    const auto location = static_cast<Location>((number + i) % 2);
    const unsigned value = 1 + number + 4 * i;
    if (i > 0) code = code + wait();
    if (i == 1 && below(2) == 0)
      code = code + (below(2) == 0 ? device_fence() : threadgroup_fence());
    if (i > 0 && i + 1 == accesses && below(2) == 0) return code + issue_load(r0, location);
    code = code + (below(2) == 0 ? issue_store(location, value)
                                 : issue_atomic(unsaved, agx::AtomicOp::exchange, location, value));
  }
  return code;
}

Code RandomShaders::payload(bool is_local) {
  const bool coherent = !one_in(4);
  switch (below(4)) {
    case 0: return is_local ? local_store(y, 1 + below(2)) : store(y, 1 + below(2), coherent);
    case 1: return is_local ? local_load(r0, y) : load(r0, y, coherent);
    case 2: return one_in(2) ? store(y, 3, coherent) : load(r0, y, coherent);
    default: return {};
  }
}

// A turn may leave a mark in a register, which is read later or overwritten.
Code RandomShaders::spin(bool is_local, bool is_lock) {
  Code read;
  if (is_local) {
    read = is_lock ? local_exchange(unsaved, x, 1) : local_load(unsaved, x);
  } else if (is_lock) {
    read = atomic(unsaved, one_in(2) ? AtomicOp::exchange : AtomicOp::compare_exchange, x, 1);
  } else {
    read = one_in(8) ? image_load(unsaved, x) : load(unsaved, x, !one_in(4));
  }
  const unsigned busy = is_lock ? 1 : is_local ? poison & 0xff : 0;
  if (is_local && !is_lock) {
    read.push_back({.op = agx::Op::bitop,
                    .dest = in(unsaved),
                    .src = {in(unsaved), agx::immediate(0xff)},
                    .truth_table = agx::TruthTable::a_and_b});
  }
  Code turn = (one_in(6) ? fence() : Code{}) + read + fence();
  if (one_in(10)) turn = turn + (is_local ? local_store(y, 2) : load(r0, y));
  if (!one_in(3)) return repeat_while_equal(unsaved, busy, turn);
  turn = turn + if_equal(in(unsaved), busy, set(in(scratch), 5));
  const Code overwrite = one_in(3) ? Code{} : if_equal(in(unsaved), below(3), set(in(scratch), 0));
  return repeat_while_equal(unsaved, busy, turn) + (one_in(3) ? set(in(scratch), 0) : overwrite) +
         add(r1, in(scratch));
}

Shader RandomShaders::next_spinning(unsigned threads) {
  const bool is_local = one_in(3);
  const bool is_lock = one_in(2);
  const unsigned in_first_threadgroup = is_local ? threads : 1 + below(threads);
  const auto signal = [&](unsigned value) {
    return fence() + (is_local               ? local_store(x, value)
                      : is_lock || one_in(2) ? issue_store(x, value, !one_in(8))
                                             : update(AtomicOp::add, x, value));
  };
  Shader shader;
  for (unsigned t = 0; t < threads; ++t) {
    Code code;
    if (is_lock) {
      code = spin(is_local, true) + payload(is_local);
      if (!one_in(8)) code = code + signal(0);
    } else if (t == 0) {
      code = payload(is_local) + signal(1) + (one_in(3) ? wait() + signal(below(2)) : Code{});
    } else {
      code = spin(is_local, false) + payload(is_local);
    }
    shader.thread(place_of(t, in_first_threadgroup),
                  code + (one_in(3) ? wait() + fence() : Code{}));
  }
  return shader.watch(y);
}

// What it reads goes to a word of its own.
Code RandomShaders::phase_work(unsigned group, Location location) {
  const auto report = [&](const Code& read) {
    const auto own = static_cast<Location>(32 + group);
    return read +
           Code{{.op = agx::Op::imad,
                 .dest = in(unsaved),
                 .src = {in(unsaved), agx::immediate(3), agx::immediate(1)}}} +
           update_by(AtomicOp::add, own, unsaved) + wait();
  };
  switch (below(9)) {
    case 0: return local_store(location, 1 + group);
    case 1: return report(local_load(unsaved, location));
    case 2: return local_update(one_in(4) ? AtomicOp::bit_xor : AtomicOp::add, location, 1 + group);
    case 3: return issue_store(location, 1 + group, !one_in(4));
    case 4: return store(location, 1 + group, !one_in(4)) + fence();
    case 5:
    case 6: return report(load(unsaved, location, !one_in(4)));
    default: return {};
  }
}

Shader RandomShaders::next_in_phases(unsigned groups, unsigned phases) {
  Shader shader;
  const bool has_outsider = one_in(2);
  const unsigned loop_kind = has_outsider ? 0 : below(3);
  for (unsigned phase = 0; phase < phases; ++phase) {
    Code code;
    const auto location = static_cast<Location>(below(2));
    for (unsigned group = 0; group < groups; ++group) {
      code = code + only_in({.group = group}, phase_work(group, one_in(4) ? x : location));
    }
    if (phase + 1 < phases)
      code = code + (one_in(6) ? Code{} : wait()) + fence() + execution_barrier();
    if (phase == 0 && loop_kind == 1) {
      code = set(in(turns), 0) + repeat_until_equal(turns, 2, code + add(turns, agx::immediate(1)));
    } else if (phase == 0 && loop_kind == 2) {
      // All go round until one of them has seen another's store to w.
      const Code poll = only_in({}, load(scratch, w, !one_in(4)) + local_store_of(w, scratch));
      code = only_in({.group = 1}, store(w, one_in(6) ? 0 : 1)) + code +
             repeat_while_equal(
                 turns, 0,
                 poll + fence() + execution_barrier() + local_load(turns, w) + execution_barrier());
    }
    shader.everyone(in_threadgroup(0, code));
  }
  shader.thread({.group = groups - 1}, {});
  if (has_outsider) {
    const Code first = one_in(2) ? store(x, 7) : load(r0, static_cast<Location>(below(2)));
    shader.thread({.threadgroup = 1},
                  first + device_fence() +
                      (one_in(2) ? store(y, 7) : load(r1, static_cast<Location>(below(2)))));
  }
  for (unsigned group = 0; group < groups; ++group) shader.watch(static_cast<Location>(32 + group));
  return shader.watch(x).watch(y);
}

Shader RandomShaders::next_symmetric(unsigned threadgroups) {
  const Code report = add(r1, in(r0)) + update_by(AtomicOp::add, w, r1);
  Code code = set(in(r0), 0) + set(in(r1), 0) + set(in(scratch), 0) + set(in(turns), 9) +
              payload(false) + fence();
  if (one_in(2)) {
    code = code + spin(false, true) + payload(false);
    if (!one_in(6)) code = code + fence() + issue_store(x, 0);
  } else {
    code = code + atomic(turns, AtomicOp::add, z, 1) + fence() + local_store_of(x, turns) +
           if_equal(in(turns), 0, payload(false) + fence() + store(x, one_in(6) ? 0 : 1)) +
           if_equal(in(turns), 1, spin(false, false) + payload(false) + local_load(r1, x));
  }
  // A word that one threadgroup uses, or by chance two.
  constexpr auto rarely_shared = static_cast<Location>(8);
  for (unsigned value = 1; value <= 2; ++value) {
    code = code +
           if_equal(in(one_in(2) ? turns : r0), below(2), store(rarely_shared, value) + fence());
  }
  return Shader()
      .in_every_threadgroup(threadgroups, code + report)
      .watch(y)
      .watch(w)
      .watch(rarely_shared);
}

Shader RandomShaders::next_counting(unsigned threads) {
  constexpr std::array operations{AtomicOp::add,     AtomicOp::sub,     AtomicOp::umax,
                                  AtomicOp::smin,    AtomicOp::bit_or,  AtomicOp::bit_xor,
                                  AtomicOp::bit_and, AtomicOp::exchange};
  const auto any_operation = [&] { return operations[below(operations.size())]; };
  const AtomicOp usual = any_operation();
  const unsigned in_first_threadgroup = 1 + below(threads);
  Shader shader;
  for (unsigned t = 0; t < threads; ++t) {
    Code code;
    for (unsigned i = 0; i < 2; ++i) {
      const AtomicOp op = one_in(6) ? any_operation() : usual;
      switch (below(10)) {
        case 0:
          code = code + load(one_in(2) ? r0 : unsaved, static_cast<Location>(below(2)));
          break;
        case 1: code = code + issue_store(y, 1 + t); break;
        case 2: code = code + local_update(op, x, 1 + below(3)) + local_load(r1, x); break;
        case 3: code = code + atomic(unsaved, op, x, 1 + below(3)); break;
        default: code = code + update(op, x, 1 + below(3));
      }
      if (one_in(3)) code = code + wait() + fence();
    }
    shader.thread(place_of(t, in_first_threadgroup), code);
  }
  return shader.watch(x).watch(y);
}

}  // namespace litmus::interpreter::rig
