// Two threads each add 1 to a counter under a lock, so they cannot both find it 0.
#include "generators/suite/families/kernels.h"
#include "generators/suite/protocol.h"
#include "generators/suite/rules.h"

namespace litmus::generators::suite {
namespace {

enum class LockShape : std::uint8_t {
  compare_exchange,
  test_first,  // spins on a load until the lock looks free
  ticket,
  try_once,  // a thread that finds the lock taken gives up
  exchange,  // test-and-set, which stores while it waits
};

constexpr Value unlocked = 0;
constexpr Update take_if_free{Operator::compare_exchange, 1, unlocked};
constexpr Update test_and_set{Operator::exchange, 1};

struct Locker {
  TestBuilder& program;
  Protocol& protocol;
  ThreadId thread;
  MemoryRef lock;

  // Each returns the value that unlocks.
  Operand spin_on_update(LockShape shape) {
    const ThreadRegister seen = program.new_scratch(thread);
    const LabelId again = program.begin_loop(thread);
    if (shape == LockShape::test_first) {
      program.load(seen, lock, protocol.relaxed(thread));
      program.branch(seen, Comparison::not_equal, unlocked, again);
    }
    program.update(seen, lock, shape == LockShape::exchange ? test_and_set : take_if_free,
                   protocol.acquiring(thread));
    program.branch(seen, Comparison::not_equal, unlocked, again);
    return unlocked;
  }

  Operand wait_for_turn(MemoryRef tickets) {
    const ThreadRegister ticket = program.new_scratch(thread);
    program.update(ticket, tickets, {Operator::add, 1}, protocol.relaxed(thread));
    const ThreadRegister serving = program.new_scratch(thread);
    const LabelId again = program.begin_loop(thread);
    program.load(serving, lock, protocol.acquiring(thread));
    program.branch(serving, Comparison::not_equal, ticket.id, again);
    const ThreadRegister next = program.new_scratch(thread);
    program.compute(next, Operator::add, ticket.id, 1);
    return next.id;
  }

  Operand try_once() {
    const ThreadRegister seen = program.new_result(thread);
    program.update(seen, lock, take_if_free, protocol.acquiring(thread));
    program.expect(seen, unlocked);
    program.guard(seen, unlocked);
    return unlocked;
  }
};

void build_lock(const Choice& choice, TestBuilder& program) {
  const LockShape shape{choice.shape};
  Protocol protocol(program, choice);
  program.add_threads(choice.place, 2);
  const Payload counter = protocol.add_payload("x", choice.payload);
  const MemoryRef lock = protocol.add_flag("lock");
  const MemoryRef tickets = shape == LockShape::ticket ? protocol.add_flag("tickets") : MemoryRef{};

  for (const ThreadId thread : {ThreadId{0}, ThreadId{1}}) {
    Locker locker{program, protocol, thread, lock};
    const Operand unlocking = shape == LockShape::ticket     ? locker.wait_for_turn(tickets)
                              : shape == LockShape::try_once ? locker.try_once()
                                                             : locker.spin_on_update(shape);
    protocol.acquire_fence(thread);
    const ThreadRegister old = protocol.read(thread, counter);
    const ThreadRegister sum = program.new_scratch(thread);
    program.compute(sum, Operator::add, old.id, 1);
    protocol.write(thread, counter, sum.id);
    protocol.release(thread, lock, unlocking);
    program.expect(old, 0);
  }
  program.observe(counter.ref.reference);
}

}  // namespace

// The threads of a subgroup run one after the other, so they would never contend.
Family lock_family() {
  return {
      .name = "lock",
      .axes = {shape_axis({"lock_cas", "lock_ttas", "lock_ticket", "lock_try", "lock_exchange"}),
               place_axis({Place::same_workgroup, Place::cross_workgroup}), any_scope(),
               any_release_and_acquire(), any_payload(), any_flag(), any_mask(), any_availability(),
               form_axis({Form::plain, Form::call_payload, Form::call_sync}, form_fits),
               addressing_axis()},
      .build = build_lock,
      .weaken = [](const Choice& choice) { return std::optional(relaxed_twin(choice)); },
      .gate_share = [](const Choice& choice) { return 0.003 * share_for_place(choice.place, 2); },
      .smoke = R"(
        * .place_cross_wg .scope_dv .sync_atomic .payload_buffer .flag_buffer .mask_buffer
            .avail_sem
        lock_exchange .place_cross_wg .scope_dv .sync_atomic .payload_buffer .flag_physical|image
            .mask_buffer .avail_sem
        lock_exchange .place_cross_wg .scope_dv .sync_atomic|fence .payload_buffer .flag_buffer
            .mask_buffer .avail_access
        lock_exchange .place_same_wg .scope_wg .sync_atomic .payload_workgroup .flag_workgroup
            .mask_workgroup .avail_sem
      )"};
}

Family kernel_lock_family() {
  return in_kernels(lock_family(), "opencl_lock", R"(
    cl_lock_exchange .place_cross_wg .scope_dv .sync_atomic .mask_* .avail_plain
    cl_lock_exchange .place_same_wg .scope_wg .sync_atomic .payload_workgroup .mask_* .avail_plain
  )");
}

}  // namespace litmus::generators::suite
