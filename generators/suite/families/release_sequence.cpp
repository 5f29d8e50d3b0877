// Message passing in which the reader sees the flag only after relaxed read-modify-writes have
// changed it. All have one scope, so each is mutually ordered with the head of the sequence.
#include <array>

#include "generators/suite/family.h"
#include "generators/suite/protocol.h"
#include "generators/suite/rules.h"

namespace litmus::generators::suite {
namespace {

struct SequenceShape {
  std::string_view name;
  std::size_t threads;
  std::string_view updaters;  // the thread of each update; the last thread reads the payload
};

constexpr std::array<SequenceShape, 4> sequence_shapes{{{"relseq", 3, "1"},
                                                        {"relseq_writer", 2, "0"},
                                                        {"relseq_reader", 2, "1"},
                                                        {"relseq_long", 3, "01"}}};

void build_release_sequence(const Choice& choice, TestBuilder& program) {
  const SequenceShape& shape = sequence_shapes[choice.shape];
  Protocol protocol(program, choice);
  program.add_threads(choice.place, shape.threads);
  const Payload x = protocol.add_payload("x", choice.payload);
  const MemoryRef flag = protocol.add_flag("y");

  // Each write has its own bit, so the flag has its last value only if the head came first.
  Value value = 1;
  Value bit = 1;
  protocol.write(ThreadId{0}, x, 1);
  protocol.release(ThreadId{0}, flag, value);
  for (const char digit : shape.updaters) {
    const auto thread = static_cast<ThreadId>(digit - '0');
    bit *= 2;
    const Value operand = choice.op == Operator::compare_exchange ? value + bit : bit;
    program.update(program.new_scratch(thread), flag, {choice.op, operand, value},
                   protocol.relaxed(thread));
    value += bit;
  }
  const auto reader = static_cast<ThreadId>(shape.threads - 1);
  protocol.acquire(reader, flag, value);
  program.expect(protocol.read(reader, x), 0);
}

std::optional<Choice> weaken_release_sequence(const Choice& choice) {
  Choice twin = relaxed_twin(choice);
  twin.op = Operator::add;
  return twin;
}

std::size_t sequence_threads(const Choice& choice) { return sequence_shapes[choice.shape].threads; }

double sequence_share(const Choice& choice) {
  const std::size_t threads = sequence_threads(choice);
  return (threads == 2 ? 0.007 : 0.003) * share_for_place(choice.place, threads);
}

}  // namespace

Family release_sequence_family() {
  return {.name = "release_sequence",
          .axes = {shape_axis_of(sequence_shapes),
                   place_axis({Place::same_subgroup, Place::same_workgroup, Place::cross_workgroup,
                               Place::first_apart, Place::last_apart},
                              place_fits<sequence_threads>),
                   any_scope(), any_release_and_acquire(), any_payload(), any_flag(), any_mask(),
                   any_availability(),
                   operator_axis({Operator::add, Operator::bit_or, Operator::bit_xor,
                                  Operator::compare_exchange})},
          .build = build_release_sequence,
          .weaken = weaken_release_sequence,
          .gate_share = sequence_share,
          .smoke = R"(
        relseq|relseq_writer .place_cross_wg .scope_dv .sync_atomic|fence .payload_buffer
            .flag_buffer .mask_buffer .avail_sem .op_add
            relseq_reader .place_cross_wg .scope_dv .sync_fence_atomic .payload_buffer .flag_image
                .mask_buffer_image .avail_sem_access .op_add
      )"};
}

}  // namespace litmus::generators::suite
