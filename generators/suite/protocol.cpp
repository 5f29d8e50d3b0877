#include "generators/suite/protocol.h"

namespace litmus::generators::suite {
namespace {

constexpr std::uint32_t words_in_vector = 4;
constexpr Value neighbour_value = 7;
constexpr Value overwritten_value = 9;

// It reads like a load and still takes its place in modification order.
constexpr Update add_nothing{.op = Operator::add, .operand = 0};

}  // namespace

template <typename Emit>
void Protocol::synchronise(ThreadId thread, Emit emit) {
  weaker_fence(WeakerFence::before, thread);
  in_call(Called::synchronisation, thread, emit);
  weaker_fence(WeakerFence::after, thread);
}

Payload Protocol::add_payload(const std::string& name, MemoryKind memory) {
  const auto at = [&](const std::string& suffix, std::uint32_t word) {
    return program_.add_location(name + suffix, memory, {.word = word});
  };
  if (form_.layout == Layout::packed) return {at("", next_word_++)};
  if (form_.layout == Layout::apart) return {program_.add_location(name, memory)};
  const std::uint32_t word = std::exchange(next_word_, next_word_ + words_in_vector);
  return {at("", word + 1), at("0", word)};
}

MemoryRef Protocol::add_flag(const std::string& name) {
  Location location;
  if (form_.layout == Layout::packed) location.word = next_word_++;
  return program_.add_location(name, choice_.flag, location);
}

void Protocol::write(ThreadId thread, const Payload& payload, Operand value) {
  const Access access = payload_access(thread, Opcode::store);
  if (form_.spelling.read_only_loads && std::holds_alternative<Value>(value))
    value = load_input(thread, std::get<Value>(value)).id;
  in_call(Called::payload_accesses, thread, [&] {
    if (form_.writes_twice) program_.store(thread, payload.ref, overwritten_value, access);
    if (payload.neighbour && !form_.reads_early) {
      const auto own_value = neighbour_value + static_cast<Value>(index(thread));
      program_.store(thread, *payload.neighbour, own_value, access);
      program_.observe(payload.neighbour->reference);
    }
    program_.store(thread, payload.ref, value, access);
  });
}

ThreadRegister Protocol::read(ThreadId thread, const Payload& payload) {
  const auto also_read = [&](MemoryRef ref) {
    const ThreadRegister extra = program_.new_scratch(thread);
    load_payload(extra, ref);
    program_.observe(extra);
  };
  if (form_.reads_early) {
    also_read(payload.neighbour.value_or(payload.ref));
    program_.move_last_to_front(thread);
  }
  const ThreadRegister result = program_.new_result(thread);
  in_call(Called::payload_accesses, thread, [&] {
    if (payload.neighbour && !form_.reads_early) also_read(*payload.neighbour);
    load_payload(result, payload.ref);
  });
  return result;
}

void Protocol::release(ThreadId thread, MemoryRef flag, Operand value) {
  if (releases_by_fence(choice_.sync)) {
    fence(thread, Order::release);
    program_.store(thread, flag, value, relaxed(thread));
    return;
  }
  synchronise(thread, [&] {
    if (choice_.sync == Sync::rmw) {
      program_.update(program_.new_scratch(thread), flag, {.operand = value},
                      ordered(thread, Order::acquire_release));
    } else {
      program_.store(thread, flag, value, ordered(thread, Order::release));
    }
  });
}

void Protocol::acquire(ThreadId thread, MemoryRef flag, Value value) {
  if (form_.flag_read == FlagRead::spin) {
    const ThreadRegister seen = program_.new_scratch(thread);
    const LabelId again = program_.begin_loop(thread);
    read_flag(seen, flag);
    program_.branch(seen, Comparison::not_equal, value, again);
    acquire_fence(thread);
    return;
  }
  const ThreadRegister seen = program_.new_result(thread);
  read_flag(seen, flag);
  program_.expect(seen, value);
  const bool branches = form_.flag_read == FlagRead::branch;
  if (branches) program_.guard(seen, value);
  acquire_fence(thread);
  if (!branches && choice_.availability != Availability::atomic) program_.guard(seen, value);
}

void Protocol::perform(ThreadId thread, const CycleAccess& access, const Payload& location,
                       Use use) {
  if (use == Use::flag) {
    return access.writes ? release(thread, location.ref, access.value)
                         : acquire(thread, location.ref, access.value);
  }
  if (access.writes) return write(thread, location, access.value);
  program_.expect(read(thread, location), access.value);
}

void Protocol::separate(ThreadId thread) {
  const Scope memory = scope(thread);
  const Semantics both = semantics_for(Order::acquire_release);
  synchronise(thread, [&] {
    switch (choice_.sync) {
      case Sync::rmw_fence:
        if (!spare_) spare_ = add_flag("f");
        program_.update(program_.new_scratch(thread), *spare_, add_nothing,
                        ordered(thread, Order::acquire_release));
        break;
      case Sync::seq_cst_fence:
        program_.fence(thread, memory, semantics_for(Order::sequential));
        break;
      case Sync::barrier: program_.control_barrier(thread, Scope::workgroup, memory, both); break;
      case Sync::subgroup_barrier:
        program_.control_barrier(thread, Scope::subgroup, memory, both);
        break;
      case Sync::fence_barrier:
        program_.fence(thread, memory, semantics_for(Order::release));
        program_.control_barrier(thread, Scope::workgroup, Scope::workgroup, {});
        program_.fence(thread, memory, semantics_for(Order::acquire));
        break;
      default: break;
    }
  });
}

Access Protocol::acquiring(ThreadId thread) const {
  if (acquires_by_fence(choice_.sync)) return relaxed(thread);
  return ordered(thread, choice_.sync == Sync::rmw ? Order::acquire_release : Order::acquire);
}

void Protocol::acquire_fence(ThreadId thread) {
  if (acquires_by_fence(choice_.sync)) fence(thread, Order::acquire);
}

void Protocol::fence(ThreadId thread, Order order) {
  synchronise(thread, [&] { program_.fence(thread, scope(thread), semantics_for(order)); });
}

Access Protocol::relaxed(ThreadId thread) const { return {Sharing::atomic, scope(thread)}; }

Scope Protocol::scope(ThreadId thread) const {
  return form_.mixes_scopes && index(thread) % 2 == 1 ? Scope::device : choice_.scope;
}

Semantics Protocol::semantics_for(Order order) const {
  using enum Availability;
  if (choice_.sync == Sync::relaxed) return {};
  Semantics result{.order = choice_.sync == Sync::seq_cst ? Order::sequential : order,
                   .classes = classes_of(choice_.mask)};
  result.make_available =
      result.releases() && is_one_of(choice_.availability, semantics, semantics_access);
  result.make_visible =
      result.acquires() && is_one_of(choice_.availability, semantics, access_semantics);
  return result;
}

Access Protocol::ordered(ThreadId thread, Order order) const {
  return {Sharing::atomic, scope(thread), semantics_for(order)};
}

Access Protocol::payload_access(ThreadId thread, Opcode opcode) const {
  using enum Availability;
  if (choice_.availability == atomic) {
    if (!orders_by_named_class(choice_.sync) && choice_.sync != Sync::seq_cst)
      return relaxed(thread);
    Access result = ordered(thread, opcode == Opcode::store ? Order::release : Order::acquire);
    if (choice_.sync == Sync::via_both)
      result.semantics.classes =
          result.semantics.classes | StorageClasses{class_of(choice_.payload)};
    return result;
  }
  if (choice_.availability == plain) return {};
  const bool is_coherent =
      opcode == Opcode::store
          ? is_one_of(choice_.availability, access, access_semantics, unused_load)
          : is_one_of(choice_.availability, access, semantics_access);
  return {is_coherent ? Sharing::coherent : Sharing::non_private, scope(thread)};
}

ThreadRegister Protocol::load_input(ThreadId thread, Value value) {
  const MemoryKind memory =
      choice_.payload == MemoryKind::workgroup ? MemoryKind::buffer : choice_.payload;
  const MemoryRef input = program_.add_location("in" + std::to_string(inputs_++), memory, {value});
  const ThreadRegister loaded = program_.new_scratch(thread);
  program_.load(loaded, input, {});
  return loaded;
}

void Protocol::load_payload(ThreadRegister into, MemoryRef ref) {
  if (choice_.availability == Availability::unused_load) {
    program_.load(program_.new_scratch(into.thread), ref, relaxed(into.thread));
  }
  program_.load(into, ref, payload_access(into.thread, Opcode::load));
}

void Protocol::read_flag(ThreadRegister into, MemoryRef flag) {
  const ThreadId thread = into.thread;
  if (acquires_by_fence(choice_.sync)) return program_.load(into, flag, relaxed(thread));
  if (form_.flag_read == FlagRead::test_then_acquire) {
    program_.load(into, flag, relaxed(thread));
    into = program_.new_scratch(thread);
  }
  synchronise(thread, [&] {
    if (choice_.sync == Sync::rmw) {
      program_.update(into, flag, add_nothing, acquiring(thread));
    } else {
      program_.load(into, flag, acquiring(thread));
    }
  });
}

// It has the narrowest scope and, where it can, a class that the test does not rely on. A compiler
// that merges it with its neighbour must keep all of the neighbour.
void Protocol::weaker_fence(WeakerFence side, ThreadId thread) {
  if (form_.weaker_fence != side) return;
  const StorageClass other = class_of(choice_.payload) == StorageClass::workgroup
                                 ? StorageClass::buffer
                                 : StorageClass::workgroup;
  const Scope narrowest =
      choice_.memory_model == MemoryModel::opencl ? Scope::workgroup : Scope::subgroup;
  program_.fence(thread, narrowest, {.order = Order::acquire_release, .classes = {other}});
}

}  // namespace litmus::generators::suite
