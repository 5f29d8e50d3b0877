// Threads that work in phases, with a control barrier between them. Every read has one write that
// it must see. The paired family does this to two workgroup words that a compiler may access as
// one.
#include <algorithm>
#include <array>

#include "generators/suite/family.h"
#include "generators/suite/protocol.h"
#include "generators/suite/rules.h"

namespace litmus::generators::suite {
namespace {

// In a thread's steps, X and Y write, x and y read, u reads x for nothing, and | is a barrier.
struct PhasedShape {
  std::string_view name;
  std::array<std::string_view, 3> threads;
  // Without its barriers it is a coherence test, so it has no twin.
  bool relaxes_to_coherence = false;

  std::size_t thread_count() const { return threads.back().empty() ? 2 : 3; }
};

constexpr std::array<PhasedShape, 7> barrier_shapes{{
    {"barrier_publish", {"X|", "|x"}},
    {"barrier_overwrite", {"X||X", "|x|"}},
    {"barrier_reread", {"|X|", "x||x"}, true},
    {"barrier_reply", {"X||x", "|xX|"}},
    {"barrier_republish", {"X||X|", "|x||x"}, true},
    {"barrier_broadcast", {"X|", "|x", "|x"}},
    {"barrier_relay", {"X||", "|xX|", "||x"}},
}};

constexpr std::array<PhasedShape, 12> paired_shapes{{
    {"pair", {"XY|", "|xy"}},
    {"pair_stores", {"XY||", "|x|y"}},
    {"pair_loads", {"X|Y|", "||xy"}},
    {"pair_swapped", {"YX|", "|yx"}},
    {"pair_unused", {"XY|", "|uy"}},
    {"pair_war", {"xy|", "|XY"}},
    {"pair_overwrite", {"XY||XY", "|xy|"}},
    {"pair_reload", {"XY|", "|xyXYxy"}},
    {"pair_across_barrier", {"X|Y|", "|x|y"}},
    {"pair_across_store", {"XY|", "|xYy"}},
    {"pair_across_first_load", {"X|", "|XxY"}},
    {"pair_across_second_load", {"Y|", "|XyY"}},
}};

// Goes a phase at a time, so that it knows the latest write to each word.
void add_phases(const PhasedShape& shape, const std::vector<Payload>& words, Protocol& protocol,
                TestBuilder& program) {
  std::array<std::string_view, 3> rest = shape.threads;
  std::vector<Value> latest(words.size());
  Value writes = 0;
  for (auto barriers = std::ranges::count(rest.front(), '|'); barriers >= 0; --barriers) {
    for (std::size_t number = 0; number < shape.thread_count(); ++number) {
      const auto thread = static_cast<ThreadId>(number);
      const std::string_view phase = rest[number].substr(0, rest[number].find('|'));
      for (const char step : phase) {
        const std::size_t word = is_one_of(step, 'y', 'Y') ? 1 : 0;
        if (is_one_of(step, 'X', 'Y')) {
          protocol.write(thread, words[word], latest[word] = ++writes);
        } else if (const ThreadRegister seen = protocol.read(thread, words[word]); step != 'u') {
          program.expect_not(seen, latest[word]);
        }
      }
      if (barriers == 0) continue;
      protocol.separate(thread);
      rest[number].remove_prefix(phase.size() + 1);
    }
  }
  program.expect_any();
  for (const Payload& word : words) program.observe(word.ref.reference);
}

void build_barrier(const Choice& choice, TestBuilder& program) {
  const PhasedShape& shape = barrier_shapes[choice.shape];
  Protocol protocol(program, choice);
  program.add_threads(choice.place, shape.thread_count());
  add_phases(shape, {protocol.add_payload("x", choice.payload)}, protocol, program);
}

void build_paired(const Choice& choice, TestBuilder& program) {
  Protocol protocol(program, choice);
  program.add_threads(choice.place, 2);
  const MemoryRef x = program.add_location("x", MemoryKind::workgroup, {.word = choice.base});
  const MemoryRef y =
      program.add_location("y", MemoryKind::workgroup, {.word = choice.base + choice.gap});
  add_phases(paired_shapes[choice.shape], {{x}, {y}}, protocol, program);
}

std::optional<Choice> weaken_barrier(const Choice& choice) {
  if (barrier_shapes[choice.shape].relaxes_to_coherence) return std::nullopt;
  return relaxed_twin(choice);
}

double barrier_share(const Choice& choice) {
  return 0.012 * share_for_place(choice.place, barrier_shapes[choice.shape].thread_count());
}

}  // namespace

Family barrier_family() {
  return {.name = "barrier",
          .axes = {shape_axis_of(barrier_shapes),
                   place_axis({Place::same_subgroup, Place::same_workgroup}), any_scope(),
                   sync_axis(
                       {Sync::relaxed, Sync::barrier, Sync::subgroup_barrier, Sync::fence_barrier},
                       sync_fits_place),
                   any_payload(), any_mask(mask_fits_payload), any_availability(),
                   form_axis(
                       {Form::plain, Form::neighbours, Form::vector, Form::early_neighbour,
                        Form::read_only, Form::call_payload, Form::fence_before, Form::fence_after},
                       form_fits),
                   addressing_axis()},
          .build = build_barrier,
          .weaken = weaken_barrier,
          .gate_share = barrier_share,
          .smoke = R"(
            barrier_publish|barrier_overwrite .place_same_wg .scope_wg .sync_barrier|fence_barrier
                .mask_buffer|workgroup|image .avail_sem
            barrier_publish .place_same_sg .scope_sg .sync_sg_barrier .payload_buffer|workgroup
                .mask_buffer|workgroup .avail_sem
            barrier_publish .place_same_wg .scope_wg .sync_barrier .payload_workgroup
                .mask_workgroup .avail_sem .form_call_payload
          )",
          .gate = R"(
            barrier_publish|barrier_overwrite|barrier_reread .place_same_wg .scope_wg .sync_barrier
                .payload_buffer|workgroup .mask_buffer|workgroup .avail_sem .form_*
            barrier_publish .place_same_wg .scope_wg .sync_barrier .mask_* .avail_sem
          )"};
}

// A pair has two 8-bit offsets, counted in words or in 64s of words. The bases and gaps lie on each
// side of those limits, within the 16 KiB of workgroup memory that every device has.
Family paired_family() {
  return {.name = "paired",
          .axes = {shape_axis_of(paired_shapes), place_axis({Place::same_workgroup}),
                   scope_axis({Scope::workgroup}), sync_axis({Sync::barrier}),
                   payload_axis({MemoryKind::workgroup}), mask_axis({Mask::workgroup}),
                   availability_axis({Availability::access, Availability::semantics}),
                   base_axis({0, 1, 63, 64, 128, 254, 255, 256, 257, 1024}),
                   gap_axis({1, 2, 63, 64, 65, 192, 255, 256, 257, 320}), addressing_axis()},
          .build = build_paired,
          .gate_share = [](const Choice&) { return 0.2; },
          .smoke = R"(
            pair|pair_across_store .avail_sem .base_0|255 .gap_1|64
            pair_across_second_load .avail_access .base_1 .gap_320
            pair_stores .avail_access .base_128 .gap_192 .addr_opaque
          )",
          .gate = "pair_stores|pair_loads .avail_sem .base_0|1|64|255|256 .gap_1|64|256 .addr_*"};
}

}  // namespace litmus::generators::suite
