#include "generators/suite/forms.h"

namespace litmus::generators::suite {

constexpr std::array<FormRow, 19> form_rows{{
    {.word = "plain"},
    // The acquire fence, or an atomic payload, is under the test of the flag. A payload that is not
    // atomic is there in every form.
    {.word = "branch",
     .fits =
         [](const Choice& c) {
           return !separates_accesses(c.sync) &&
                  (c.availability == Availability::atomic || acquires_by_fence(c.sync));
         },
     .needs = &Cycle::is_causal,
     .flag_read = FlagRead::branch},
    // The threads of a subgroup run one after the other, so one cannot wait for another.
    {.word = "spin",
     .fits =
         [](const Choice& c) {
           return !separates_accesses(c.sync) && c.sync != Sync::rmw &&
                  c.place != Place::same_subgroup;
         },
     .needs = &Cycle::is_causal,
     .flag_read = FlagRead::spin},
    // A relaxed load tests the flag, and an unused load of it acquires.
    {.word = "unused_acquire",
     .fits = [](const Choice& c) { return is_one_of(c.sync, Sync::atomic, Sync::fence_atomic); },
     .needs = &Cycle::is_causal,
     .flag_read = FlagRead::test_then_acquire},
    {.word = "unused_result", .uses_results = false},
    {.word = "uniform", .has_one_operand = true},
    {.word = "neighbours", .layout = Layout::with_neighbour},
    {.word = "vector",
     .fits = [](const Choice& c) { return !is_one_of(MemoryKind::image, c.payload, c.flag); },
     .layout = Layout::with_neighbour,
     .spelling = {.vector_components = true}},
    // The payload and the flags are adjacent words.
    {.word = "packed",
     .fits = [](const Choice& c) { return c.payload == c.flag; },
     .layout = Layout::packed},
    {.word = "early_load",
     .fits = [](const Choice& c) { return c.availability == Availability::atomic; },
     .needs = &Cycle::ends_with_read,
     .reads_early = true},
    {.word = "early_neighbour",
     .fits = [](const Choice& c) { return c.availability != Availability::unused_load; },
     .needs = &Cycle::ends_with_read,
     .layout = Layout::with_neighbour,
     .reads_early = true},
    {.word = "overwrite", .writes_twice = true},
    // The payload's value is loaded from a word that nothing writes.
    {.word = "readonly", .spelling = {.read_only_loads = true}},
    // NonReadable promises that the module reads the memory through no declaration at all.
    {.word = "writeonly",
     .fits =
         [](const Choice& c) {
           return c.availability != Availability::atomic && c.payload != MemoryKind::workgroup;
         },
     .needs = &Cycle::starts_and_ends_with_write,
     .spelling = {.write_only_stores = true}},
    {.word = "call_payload", .called = Called::payload_accesses},
    // Every thread must reach a control barrier by the same path. With every access sequentially
    // consistent, this would be call_payload on another location.
    {.word = "call_sync",
     .fits =
         [](const Choice& c) { return !uses_control_barrier(c.sync) && c.sync != Sync::seq_cst; },
     .called = Called::synchronisation},
    {.word = "fence_before", .weaker_fence = WeakerFence::before},
    {.word = "fence_after", .weaker_fence = WeakerFence::after},
    // Every thread must give a control barrier the same scope.
    {.word = "mixed_scopes",
     .fits =
         [](const Choice& c) { return c.scope != Scope::device && !uses_control_barrier(c.sync); },
     .mixes_scopes = true},
}};

}  // namespace litmus::generators::suite
