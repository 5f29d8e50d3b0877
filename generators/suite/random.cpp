// A random program is atomics, fences, branches and calls in any order, around three kinds of
// non-atomic data that are race-free by construction: each thread's own word, a word that changes
// hands at control barriers, and a payload passed by a flag.
#include "generators/suite/random.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <tuple>

#include "generators/suite/dice.h"
#include "generators/suite/protocol.h"
#include "generators/suite/random_rounds.h"
#include "generators/suite/rules.h"
#include "litmus/shader_stage.h"

namespace litmus::generators {
namespace suite {
namespace {

// The searches of the model and of the interpreter grow exponentially with this.
constexpr std::size_t statements_in_all = 8;
constexpr unsigned deepest_nesting = 2;

Choice random_setting(Dice& dice) {
  Choice setting;
  if (dice.one_in(5)) {
    std::tie(setting.stage, setting.memory_model) =
        dice.pick({std::pair(ShaderStage::fragment, MemoryModel::vulkan),
                   std::pair(ShaderStage::compute, MemoryModel::opencl)});
  }
  setting.addressing = dice.one_in(4) ? Addressing::opaque : Addressing::constant;
  setting.place = dice.pick({Place::same_subgroup, Place::same_workgroup, Place::same_workgroup,
                             Place::cross_workgroup, Place::cross_workgroup, Place::first_apart,
                             Place::last_apart});
  if (!properties_of(setting.stage).has_workgroups && setting.place != Place::same_subgroup) {
    setting.place = Place::cross_workgroup;
  }
  return setting;
}

class RandomProgram {
 public:
  RandomProgram(Dice dice, const Choice& setting, RandomKind kind)
      : dice_(dice), setting_(setting), kind_(kind), program_(setting) {}

  Test build(std::string name) && {
    const bool needs_three = setting_.place > Place::cross_workgroup;
    threads_.resize(needs_three || dice_.one_in(4) ? 3 : 2);
    program_.add_threads(setting_.place, threads_.size());
    for (std::uint32_t count = 1 + dice_.below(3); count > 0; --count) {
      atomics_.push_back(add_location(fmt::format("x{}", atomics_.size())));
    }

    const bool has_barriers = properties_of(setting_.stage).has_workgroups && dice_.one_in(3);
    const std::size_t barriers = has_barriers ? 1 + dice_.below(2) : 0;
    if (barriers > 0 && setting_.place <= Place::same_workgroup) baton_ = add_location("baton");
    const std::size_t most = std::max<std::size_t>(
        1, (kind_ == RandomKind::mixed ? statements_in_all : statements_in_all / 2) /
               (threads_.size() * (barriers + 1)));
    for (std::size_t phase = 0; phase <= barriers; ++phase) {
      if (phase > 0) add_barrier();
      if (baton_) use_baton();
      for_each_thread([&](ThreadId thread) { add_statements(thread, 1 + dice_.below(most), 0); });
    }
    if (kind_ == RandomKind::atomics) {
      add_handover();
    } else if (dice_.one_in(2)) {
      add_message();
    }
    if (properties_of(setting_.stage).has_quads && dice_.one_in(2)) add_demote();
    program_.expect(atomics_.front().reference, 0);
    return std::move(program_).finish(std::move(name));
  }

 private:
  struct ThreadState {
    std::vector<ThreadRegister> loaded;
    std::optional<MemoryRef> own;
  };

  template <typename Visit>
  void for_each_thread(Visit visit) {
    for (std::size_t each = 0; each < threads_.size(); ++each) visit(static_cast<ThreadId>(each));
  }
  ThreadId any_thread() { return static_cast<ThreadId>(dice_.below(threads_.size())); }
  bool is_kernel() const { return setting_.memory_model == MemoryModel::opencl; }

  bool stage_has(MemoryKind memory) const {
    if (memory == MemoryKind::workgroup) return properties_of(setting_.stage).has_workgroups;
    return memory == MemoryKind::buffer || !is_kernel();
  }

  bool stage_has(Scope scope) const {
    if (scope == Scope::workgroup) return properties_of(setting_.stage).has_workgroups;
    return scope == Scope::device || !is_kernel();
  }

  MemoryKind any_memory() {
    while (true) {
      const MemoryKind memory = dice_.one_in(3) ? MemoryKind::buffer : dice_.pick(all_memories());
      if (stage_has(memory) && memory_fits_place(memory, setting_.place)) return memory;
    }
  }

  Scope scope_at_least(Scope narrowest) {
    while (true) {
      const Scope scope =
          dice_.pick({Scope::subgroup, Scope::workgroup, Scope::queue_family, Scope::device});
      if (stage_has(scope) && scope >= narrowest) return scope;
    }
  }

  // Now and then too narrow, which may be a race.
  Scope atomic_scope() {
    return scope_at_least(dice_.one_in(60) ? Scope::subgroup : narrowest_scope(setting_.place));
  }

  // Half the locations are adjacent, where a compiler can merge their accesses.
  MemoryRef add_location(std::string name) {
    const MemoryKind memory = any_memory();
    const Location location{static_cast<Value>(dice_.below(2)),
                            dice_.one_in(2) ? std::optional(next_word_++) : std::nullopt};
    const MemoryRef ref = program_.add_location(std::move(name), memory, location);
    if (!dice_.one_in(3)) program_.observe(ref.reference);
    return ref;
  }

  Semantics semantics_with(Order order) {
    if (order == Order::relaxed) return {};
    Semantics semantics{.order = is_kernel() && dice_.one_in(3) ? Order::sequential : order};
    for (std::uint32_t count = 1 + dice_.below(3); count > 0; --count) {
      semantics.classes = semantics.classes | StorageClasses{class_of(any_memory())};
    }
    semantics.make_available = !is_kernel() && semantics.releases() && dice_.one_in(2);
    semantics.make_visible = !is_kernel() && semantics.acquires() && dice_.one_in(2);
    return semantics;
  }

  Access atomic_access(std::initializer_list<Order> orders) {
    return {Sharing::atomic, atomic_scope(), semantics_with(dice_.pick(orders))};
  }

  // Some values stay unused, which lets a compiler delete their loads.
  ThreadRegister new_loaded(ThreadId thread) {
    const ThreadRegister result = program_.new_scratch(thread);
    if (!dice_.one_in(5)) program_.observe(result);
    threads_[index(thread)].loaded.push_back(result);
    return result;
  }

  void add_statements(ThreadId thread, std::size_t count, unsigned depth) {
    for (; count > 0; --count) {
      const std::uint32_t roll = dice_.below(depth < deepest_nesting ? 20 : 17);
      if (roll < 12) {
        add_atomic(thread);
      } else if (roll < 15) {
        const Scope scope = scope_at_least(Scope::subgroup);
        const Order order = dice_.pick({Order::acquire, Order::release, Order::acquire_release});
        program_.fence(thread, scope, semantics_with(order));
      } else if (roll < 17) {
        use_own_word(thread);
      } else {
        add_block(thread, depth + 1);
      }
    }
  }

  // Only constants are written: the model would let a loaded value come out of thin air.
  void add_atomic(ThreadId thread) {
    using enum Order;
    const MemoryRef ref = dice_.pick(atomics_);
    const std::uint32_t roll = dice_.below(5);
    if (kind_ == RandomKind::atomics && !dice_.one_in(3)) {
      const Update update = any_update(dice_);
      const Access access = atomic_access({relaxed, acquire, release, acquire_release});
      program_.update(new_loaded(thread), ref, update, access);
    } else if (roll < 2) {
      const Access access = atomic_access({relaxed, acquire});
      program_.load(new_loaded(thread), ref, access);
    } else if (roll < 4) {
      program_.store(thread, ref, ++last_written_, atomic_access({relaxed, release}));
    } else {
      const Update update{dice_.pick({Operator::add, Operator::bit_xor, Operator::unsigned_max,
                                      Operator::exchange, Operator::compare_exchange}),
                          ++last_written_, static_cast<Value>(dice_.below(3))};
      const Access access = atomic_access({relaxed, acquire, release, acquire_release});
      program_.update(new_loaded(thread), ref, update, access);
    }
  }

  void use_own_word(ThreadId thread) {
    ThreadState& state = threads_[index(thread)];
    if (!state.own) state.own = add_location(fmt::format("own{}", index(thread)));
    if (state.loaded.empty() || dice_.one_in(3)) {
      program_.load(new_loaded(thread), *state.own, {});
      return;
    }
    const ThreadRegister computed = program_.new_scratch(thread);
    const Operator op = dice_.pick({Operator::add, Operator::sub, Operator::mul, Operator::bit_or});
    program_.compute(computed, op, dice_.pick(state.loaded).id, ++last_written_);
    program_.store(thread, *state.own, computed.id, {});
  }

  void add_block(ThreadId thread, unsigned depth) {
    const std::vector<ThreadRegister>& loaded = threads_[index(thread)].loaded;
    if (loaded.empty() || dice_.one_in(3)) {
      program_.append(thread, {.opcode = Opcode::call_begin});
      add_statements(thread, 1 + dice_.below(2), depth);
      program_.append(thread, {.opcode = Opcode::call_end});
      return;
    }
    const LabelId end = program_.new_label(thread);
    const ThreadRegister tested = dice_.pick(loaded);
    const Comparison comparison =
        dice_.pick({Comparison::equal, Comparison::not_equal, Comparison::less});
    program_.branch(tested, comparison, static_cast<Value>(dice_.below(3)), end);
    add_statements(thread, 1 + dice_.below(2), depth);
    program_.place_label(thread, end);
  }

  void add_barrier() {
    Semantics semantics =
        semantics_with(baton_ || dice_.one_in(2) ? Order::acquire_release : Order::relaxed);
    if (baton_) {
      semantics.classes = semantics.classes | StorageClasses{baton_->storage};
      semantics.make_available = semantics.make_visible = !is_kernel();
    }
    const Scope memory = scope_at_least(Scope::workgroup);
    for_each_thread([&](ThreadId thread) {
      program_.control_barrier(thread, Scope::workgroup, memory, semantics);
    });
  }

  // Between two barriers, one thread has it.
  void use_baton() {
    const ThreadId holder = any_thread();
    const Access access{is_kernel() ? Sharing::private_access : Sharing::non_private};
    if (!dice_.one_in(3)) program_.load(new_loaded(holder), *baton_, access);
    if (!dice_.one_in(3)) program_.store(holder, *baton_, ++last_written_, access);
  }

  Choice any_protocol() {
    using enum Availability;
    while (true) {
      Choice choice = setting_;
      choice.scope = scope_at_least(narrowest_scope(choice.place));
      choice.sync = dice_.pick(
          {Sync::atomic, Sync::fence, Sync::atomic_fence, Sync::fence_atomic, Sync::rmw});
      choice.payload = any_memory();
      choice.flag = is_kernel() ? choice.payload : any_memory();
      choice.mask = static_cast<Mask>(semantics_with(Order::release).classes.bits());
      choice.availability =
          is_kernel() ? plain : dice_.pick({access, semantics, access_semantics, semantics_access});
      choice.form = dice_.pick({Form::plain, Form::branch, Form::spin, Form::call_payload,
                                Form::call_sync, Form::unused_acquire, Form::overwrite});
      const bool may_spin = !properties_of(choice.stage).has_quads || choice.form != Form::spin;
      if (may_spin && mask_fits_flag(choice) && form_fits(choice)) return choice;
    }
  }

  // It comes last, since the reader's guard runs to the end of its thread.
  void add_message() {
    const Choice choice = any_protocol();
    Protocol protocol(program_, choice);
    const Payload payload = protocol.add_payload("data", choice.payload);
    const MemoryRef flag = protocol.add_flag("flag");
    const ThreadId writer = any_thread();
    const auto reader = static_cast<ThreadId>((index(writer) + 1) % threads_.size());
    protocol.write(writer, payload, 1);
    add_statements(writer, dice_.below(2), 0);
    protocol.release(writer, flag, 1);
    protocol.acquire(reader, flag, 1);
    add_statements(reader, dice_.below(2), 0);
    program_.observe(protocol.read(reader, payload));
  }

  // A payload changes hands under a lock by exchange, or at a compare-exchange that fails. Threads
  // that may share a SIMD-group try the lock only once.
  void add_handover() {
    Choice choice = any_protocol();
    choice.form = Form::plain;
    Protocol protocol(program_, choice);
    const Payload payload = protocol.add_payload("data", choice.payload);
    const MemoryRef flag = protocol.add_flag("flag");
    const ThreadId first = any_thread();
    const auto second = static_cast<ThreadId>((index(first) + 1) % threads_.size());
    const bool is_lock = dice_.one_in(2);
    const bool spins = is_lock && setting_.place != Place::same_subgroup &&
                       !properties_of(setting_.stage).has_quads && dice_.one_in(2);
    for (const ThreadId thread : {first, second}) {
      if (is_lock || thread == second) {
        const ThreadRegister seen = program_.new_result(thread);
        const LabelId again = spins ? program_.begin_loop(thread) : LabelId{};
        program_.update(
            seen, flag,
            {is_lock ? Operator::exchange : Operator::compare_exchange, is_lock ? 1 : 2},
            protocol.acquiring(thread));
        if (spins) program_.branch(seen, Comparison::not_equal, 0, again);
        if (!spins) program_.guard(seen, is_lock ? 0 : 1);
        protocol.acquire_fence(thread);
        program_.observe(seen);
        program_.observe(protocol.read(thread, payload));
      }
      if (is_lock || thread == first) {
        protocol.write(thread, payload, ++last_written_);
        protocol.release(thread, flag, is_lock ? 0 : 1);
      }
    }
  }

  void add_demote() {
    const ThreadId thread = any_thread();
    program_.append(thread, {.opcode = Opcode::demote});
    program_.store(thread, dice_.pick(atomics_), ++last_written_, {Sharing::atomic});
  }

  Dice dice_;
  Choice setting_;
  RandomKind kind_;
  TestBuilder program_;
  std::vector<ThreadState> threads_;
  std::vector<MemoryRef> atomics_;
  std::optional<MemoryRef> baton_;
  std::uint32_t next_word_ = 0;
  Value last_written_ = 0;
};

}  // namespace
}  // namespace suite

constexpr std::array<std::string_view, 3> random_prefixes{"random.", "random.atomics.",
                                                          "random.rounds."};

std::string random_name(std::uint64_t seed, RandomKind kind) {
  return fmt::format("{}{}", random_prefixes.at(index(kind)), seed);
}

Test random_test(std::uint64_t seed, RandomKind kind) {
  std::string name = random_name(seed, kind);
  suite::Dice dice(seed ^ suite::scramble(index(kind)));
  if (kind == RandomKind::rounds) return suite::random_rounds(dice, std::move(name));
  const suite::Choice setting = suite::random_setting(dice);
  return suite::RandomProgram(dice, setting, kind).build(std::move(name));
}

std::optional<Test> random_test_named(std::string_view name) {
  for (std::size_t kind = 0; const std::string_view prefix : random_prefixes) {
    std::uint64_t seed = 0;
    if (name.starts_with(prefix)) std::from_chars(name.begin() + prefix.size(), name.end(), seed);
    if (name == fmt::format("{}{}", prefix, seed))
      return random_test(seed, static_cast<RandomKind>(kind));
    ++kind;
  }
  return std::nullopt;
}

}  // namespace litmus::generators
