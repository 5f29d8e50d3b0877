// The critical cycles over two or more locations, for compute shaders, fragment shaders and OpenCL.
#include "generators/suite/families/cycle.h"

#include <tuple>

#include "generators/suite/cycles.h"
#include "generators/suite/family.h"
#include "generators/suite/protocol.h"
#include "generators/suite/rules.h"

namespace litmus::generators::suite {
namespace {

const Cycle& cycle_of(const Choice& choice) { return critical_cycles()[choice.shape]; }

std::size_t cycle_threads(const Choice& choice) { return cycle_of(choice).threads.size(); }

// Where payload and flags are handled alike, a cycle that can be turned onto itself makes two
// choices one program. This is the one of them that is kept.
Choice without_mirror_image(Choice choice) {
  const Cycle& cycle = cycle_of(choice);
  const bool is_alike =
      choice.form != Form::spin &&
      (separates_accesses(choice.sync) || choice.sync == Sync::relaxed ||
       (choice.sync == Sync::seq_cst && choice.availability == Availability::atomic));
  if (!is_alike || cycle.period == cycle.threads.size()) return choice;
  if (cycle.locations() == 2 && choice.place <= Place::cross_workgroup) {
    auto payload = std::tie(choice.payload, choice.payload_type, choice.payload_heap);
    auto flag = std::tie(choice.flag, choice.flag_type, choice.flag_heap);
    if (payload > flag) payload.swap(flag);
  } else if (cycle.period == 1 && choice.place == Place::last_apart) {
    if (choice.payload == choice.flag) choice.place = Place::first_apart;
  }
  return choice;
}

// An operation is also ordered by a class that its semantics name, whatever class it accesses.
bool cycle_mask_fits(const Choice& choice) {
  if (!orders_by_named_class(choice.sync)) return mask_fits_flag(choice);
  return class_of(choice.flag) != class_of(choice.payload) &&
         classes_of(choice.mask) == StorageClasses{class_of(choice.flag)};
}

// A form matters to the compiler, which sees one thread at a time. So the larger shapes, which
// repeat the threads of the smaller, are left plain unless they are causal.
bool takes_forms(const Cycle& cycle) {
  return cycle.threads.size() == 2 || (cycle.threads.size() == 3 && cycle.is_causal);
}

bool cycle_addressing_fits(const Choice& choice) {
  return choice.addressing == Addressing::constant || takes_forms(cycle_of(choice));
}

// How often the gate samples a test, beside a like test of message passing. A larger cycle costs
// more to run. But a shape that takes no forms, or few of the orderings, has far fewer tests to
// draw from, and needs a larger share to be seen at all.
struct CycleShares {
  double causal;
  double causal_by_named_class;
  double not_causal;
};
constexpr std::array<CycleShares, 3> shares_from_two_threads{{
    {1, 2.5, 2.5},    // all take forms
    {0.2, 0.5, 3},    // the causal ones do
    {0.6, 1.5, 1.5},  // none does
}};

double share_for_cycle(const Choice& choice) {
  const Cycle& cycle = cycle_of(choice);
  const CycleShares& shares = shares_from_two_threads[cycle.threads.size() - 2];
  double share = orders_by_named_class(choice.sync) ? shares.causal_by_named_class : shares.causal;
  if (!cycle.is_causal) share = shares.not_causal;
  // A control barrier leaves one outcome, so the shape matters little.
  if (uses_control_barrier(choice.sync)) share /= 4;
  return share * share_for_place(choice.place, cycle.threads.size());
}

// An atomic orders its own address space, whether or not its semantics name it.
bool opencl_mask_fits(const Choice& choice) {
  const bool is_on_atomics = is_one_of(choice.sync, Sync::atomic, Sync::rmw, Sync::seq_cst);
  return (is_on_atomics && choice.mask == Mask::none) || mask_fits_flag(choice);
}

// OpenCL orders global and local memory apart, and only fences that name both join the two.
bool opencl_flag_fits(const Choice& choice) {
  const bool joins_spaces = is_one_of(choice.sync, Sync::relaxed, Sync::fence, Sync::barrier);
  return flag_fits_place(choice) && (joins_spaces || choice.flag == choice.payload);
}

}  // namespace

void build_cycle(const Choice& choice, TestBuilder& program) {
  const Cycle& cycle = cycle_of(choice);
  Protocol protocol(program, choice);
  program.add_threads(choice.place, cycle.threads.size());

  // Where the ordering stands between the accesses, every location is handled as a payload.
  const bool separated = separates_accesses(choice.sync);
  std::vector<Payload> locations;
  for (std::size_t each = 0; each < cycle.locations(); ++each) {
    const std::string name(1, "xyzw"[each]);
    locations.push_back(each == 0   ? protocol.add_payload(name, choice.payload)
                        : separated ? protocol.add_payload(name, choice.flag)
                                    : Payload{protocol.add_flag(name)});
  }

  const auto emit = [&](ThreadId thread, const CycleAccess& access) {
    using enum Protocol::Use;
    protocol.perform(thread, access, locations[access.location],
                     access.location == 0 || separated ? payload : flag);
  };
  for (std::size_t number = 0; number < cycle.threads.size(); ++number) {
    const auto thread = static_cast<ThreadId>(number);
    const std::vector<CycleAccess>& accesses = cycle.threads[number];
    const bool has_two = accesses.size() == 2;
    emit(thread, accesses.front());
    if (uses_control_barrier(choice.sync) || (separated && has_two)) protocol.separate(thread);
    if (has_two) emit(thread, accesses.back());
  }
  for (std::size_t each = 0; each < cycle.locations(); ++each) {
    if (const std::optional<Value> value = cycle.final_values[each]) {
      program.expect(locations[each].ref.reference, *value);
    }
  }
}

std::optional<Choice> weaken_cycle(const Choice& choice) {
  return without_mirror_image(relaxed_twin(choice));
}

bool cycle_sync_fits(const Choice& choice) {
  // As OpenCL words them, these fences order no write of a thread that has no fence, as in IRIW.
  if (choice.sync == Sync::seq_cst_fence) return cycle_of(choice).every_thread_has_two_accesses;
  const bool is_release_acquire =
      is_one_of(choice.sync, Sync::atomic, Sync::fence, Sync::atomic_fence, Sync::fence_atomic) ||
      orders_by_named_class(choice.sync);
  return sync_fits_place(choice) && (!is_release_acquire || cycle_of(choice).is_causal);
}

// Guards keep a payload race-free at the two ends of a causal chain, and a control barrier does for
// any location that one thread accesses before it and another after.
bool cycle_availability_fits(const Choice& choice) {
  const Cycle& cycle = cycle_of(choice);
  if (choice.availability == Availability::atomic) return true;
  if (orders_by_named_class(choice.sync)) return false;
  const bool is_ordered =
      uses_control_barrier(choice.sync)
          ? cycle.every_thread_has_two_accesses
          : cycle.is_causal && cycle.payload_is_pair && !separates_accesses(choice.sync);
  if (!is_ordered) return false;
  if (choice.availability == Availability::non_private) return cycle.starts_with_read;
  return choice.availability != Availability::unused_load || cycle.ends_with_read;
}

bool cycle_form_fits(const Choice& choice) {
  const Cycle& cycle = cycle_of(choice);
  if (choice.form != Form::plain && !takes_forms(cycle)) return false;
  const auto needs = form_of(choice).needs;
  return (needs == nullptr || cycle.*needs) && form_fits(choice) &&
         without_mirror_image(choice) == choice;
}

Family cycle_family() {
  return {.name = "cycle",
          .axes = {shape_axis_of(critical_cycles(), "",
                                 [](const Cycle& cycle) { return cycle.locations() > 1; }),
                   place_axis({Place::same_subgroup, Place::same_workgroup, Place::cross_workgroup,
                               Place::first_apart, Place::last_apart},
                              place_fits<cycle_threads>),
                   any_scope(),
                   sync_axis({Sync::relaxed, Sync::atomic, Sync::fence, Sync::atomic_fence,
                              Sync::fence_atomic, Sync::via_semantics, Sync::via_both, Sync::rmw,
                              Sync::rmw_fence, Sync::barrier, Sync::subgroup_barrier,
                              Sync::fence_barrier},
                             cycle_sync_fits),
                   any_payload(), any_flag(), any_mask(cycle_mask_fits),
                   any_availability({Availability::non_private, Availability::unused_load},
                                    cycle_availability_fits),
                   form_axis({Form::plain, Form::branch, Form::spin, Form::unused_acquire,
                              Form::neighbours, Form::vector, Form::packed, Form::early_load,
                              Form::early_neighbour, Form::overwrite, Form::read_only,
                              Form::write_only, Form::call_payload, Form::call_sync,
                              Form::fence_before, Form::fence_after, Form::mixed_scopes},
                             cycle_form_fits),
                   addressing_axis(cycle_addressing_fits)},
          .build = build_cycle,
          .weaken = weaken_cycle,
          .gate_share = [](const Choice& choice) { return 0.0056 * share_for_cycle(choice); },
          .smoke = R"(
            mp|s|lb .place_same_wg|cross_wg .scope_dv .sync_atomic|fence .payload_buffer
                .flag_buffer .mask_buffer .avail_atomic|nonprivate|access|sem
            mp|sb|lb|s|r|2_2w|wrc|rwc|wwc|isa2|iriw .place_cross_wg .scope_dv
                .sync_atomic|rmw|rmw_fence .payload_buffer .flag_buffer .mask_buffer .avail_atomic
            mp .place_same_sg|same_wg .scope_sg|wg .sync_atomic|fence|barrier
                .payload_buffer|workgroup .flag_workgroup .mask_buffer_workgroup .avail_sem
            mp .place_cross_wg .scope_qf .sync_atomic|fence .payload_physical|image
                .flag_buffer|image .mask_buffer_image .avail_sem
            mp .place_cross_wg .scope_dv .sync_fence .payload_buffer .flag_buffer .mask_buffer
                .avail_access .form_*
            s .place_cross_wg .scope_dv .sync_atomic .payload_buffer .flag_buffer .mask_buffer
                .avail_sem .form_writeonly
            mp .place_cross_wg .scope_dv .sync_atomic .payload_buffer|image .flag_buffer
                .mask_buffer|image .avail_access|unused_load
            mp .place_cross_wg .scope_dv .sync_fence .payload_buffer .flag_image .mask_buffer_image
                .avail_sem .form_spin
            mp .place_same_wg .scope_wg .sync_atomic .payload_buffer .flag_workgroup|image
                .mask_buffer .avail_atomic
            s .place_same_wg .scope_dv .sync_via_both .payload_workgroup .flag_buffer .mask_buffer
          )",
          .gate = R"(
            mp|s .place_same_wg|cross_wg .scope_wg|dv .sync_via_semantics|via_both .mask_*
            mp|s .place_same_wg|cross_wg .scope_wg|dv .sync_atomic|fence|barrier .payload_buffer
                .flag_buffer .mask_buffer .avail_atomic|access|sem|unused_load .form_*
            mp .place_same_wg|cross_wg .scope_wg|dv .sync_atomic|fence .mask_buffer|workgroup|image
                .avail_atomic|access|sem
          )"};
}

// Several quads may share a SIMD-group, so none spins; and there is no workgroup.
Family fragment_family() {
  const std::vector memories{MemoryKind::buffer, MemoryKind::physical, MemoryKind::image};
  const auto is_smallest = [](const Cycle& cycle) {
    return cycle.threads.size() == 2 && cycle.locations() == 2;
  };
  return {
      .name = "fragment",
      .stage = ShaderStage::fragment,
      .axes = {shape_axis_of(critical_cycles(), "frag_", is_smallest),
               place_axis({Place::same_subgroup, Place::cross_workgroup}),
               scope_axis({Scope::subgroup, Scope::queue_family, Scope::device}, scope_fits_place),
               sync_axis({Sync::relaxed, Sync::atomic, Sync::fence, Sync::rmw, Sync::rmw_fence},
                         cycle_sync_fits),
               payload_axis(memories), flag_axis(memories),
               mask_axis({Mask::none, Mask::buffer, Mask::image, Mask::buffer_image},
                         mask_fits_flag),
               any_availability({Availability::non_private}, cycle_availability_fits),
               form_axis({Form::plain, Form::branch, Form::call_payload}, cycle_form_fits)},
      .build = build_cycle,
      .weaken = weaken_cycle,
      .gate_share = [](const Choice& choice) { return 0.02 * share_for_cycle(choice); },
      .smoke = R"(
        frag_mp .place_cross_wg .scope_dv .sync_atomic|fence .payload_buffer .flag_buffer
            .mask_buffer .avail_sem
      )"};
}

// The model of most shipped shaders, in which a payload is declared Coherent or Volatile.
Family glsl450_family() {
  // Workgroup memory takes no decoration, and only a bound buffer has both a variable and a member.
  const auto declaration_fits = [](const Choice& choice) {
    using enum Declaration;
    if (choice.declaration == coherent_member) return true;
    return choice.availability != Availability::atomic && choice.payload != MemoryKind::workgroup &&
           (choice.declaration == volatile_member || choice.payload == MemoryKind::buffer);
  };
  const auto is_message = [](const Cycle& cycle) {
    return cycle.threads.size() == 2 && cycle.locations() == 2 && cycle.is_causal;
  };
  return {.name = "glsl450",
          .axes = {shape_axis_of(critical_cycles(), "glsl450_", is_message),
                   place_axis({Place::same_workgroup, Place::cross_workgroup}),
                   scope_axis({Scope::workgroup, Scope::device}, scope_fits_place),
                   sync_axis({Sync::relaxed, Sync::atomic, Sync::fence, Sync::barrier},
                             cycle_sync_fits),
                   any_payload(), any_flag(), any_mask(),
                   availability_axis({Availability::atomic, Availability::access},
                                     cycle_availability_fits),
                   form_axis({Form::plain, Form::call_payload}, cycle_form_fits),
                   declaration_axis({Declaration::coherent_member, Declaration::coherent_variable,
                                     Declaration::volatile_member, Declaration::volatile_variable},
                                    declaration_fits)},
          .build =
              [](const Choice& choice, TestBuilder& program) {
                program.spell_in_glsl450();
                build_cycle(choice, program);
              },
          .weaken = weaken_cycle,
          .gate_share = [](const Choice& choice) { return 0.02 * share_for_cycle(choice); },
          .smoke = R"(
            glsl450_mp .place_cross_wg .scope_dv .sync_fence .payload_buffer|image .flag_buffer
                .mask_buffer|buffer_image .avail_access
            glsl450_mp .place_cross_wg .scope_dv .sync_fence .payload_buffer|physical|image
                .flag_buffer .mask_buffer_image .avail_access .decl_*
          )"};
}

Family opencl_family() {
  const std::vector memories{MemoryKind::buffer, MemoryKind::workgroup};
  const auto is_classic = [](const Cycle& cycle) {
    return cycle.locations() == 2 || (cycle.locations() == 3 && cycle.threads.size() == 3);
  };
  return {
      .name = "opencl",
      .memory_model = MemoryModel::opencl,
      .axes = {shape_axis_of(critical_cycles(), "cl_", is_classic),
               place_axis({Place::same_workgroup, Place::cross_workgroup, Place::first_apart},
                          place_fits<cycle_threads>),
               scope_axis({Scope::workgroup, Scope::device}, scope_fits_place),
               sync_axis({Sync::relaxed, Sync::atomic, Sync::fence, Sync::atomic_fence,
                          Sync::fence_atomic, Sync::rmw, Sync::seq_cst, Sync::seq_cst_fence,
                          Sync::barrier},
                         cycle_sync_fits),
               payload_axis(memories, payload_fits_place), flag_axis(memories, opencl_flag_fits),
               mask_axis({Mask::none, Mask::buffer, Mask::workgroup, Mask::buffer_workgroup},
                         opencl_mask_fits),
               availability_axis({Availability::atomic, Availability::plain},
                                 cycle_availability_fits),
               form_axis(
                   {Form::plain, Form::branch, Form::spin, Form::neighbours, Form::early_neighbour,
                    Form::call_payload, Form::call_sync, Form::fence_before},
                   cycle_form_fits),
               addressing_axis(cycle_addressing_fits)},
      .build = build_cycle,
      .weaken = weaken_cycle,
      .gate_share = [](const Choice& choice) { return 0.06 * share_for_cycle(choice); },
      .smoke = R"(
        cl_mp|cl_sb .place_same_wg|cross_wg .scope_dv .sync_atomic|seq_cst .payload_buffer
            .flag_buffer
        cl_mp|cl_sb .place_same_wg .scope_wg .sync_fence|seq_cst_fence|barrier .payload_buffer
            .flag_buffer .mask_buffer
      )"};
}

}  // namespace litmus::generators::suite
