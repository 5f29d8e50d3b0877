// The algorithms that order their accesses with an atomic flag or counter.
#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "generators/suite/uniform/axes.h"
#include "generators/suite/uniform/families.h"
#include "generators/suite/uniform/kernel.h"
#include "generators/suite/uniform/macros.h"

namespace litmus::generators::suite {
namespace {

constexpr Area mailbox{.name = "mailbox", .words = 2};

// A kernel with a payload in `cells`, and atomics in `flags`.
Kernel with_flags(const Choice& choice, std::uint32_t groups, std::uint32_t cells,
                  std::uint32_t flags) {
  const Area flag_area{"flags", choice.flag, flags, false, false};
  return {.launch = {.groups = groups,
                     .areas = {{"cells", choice.payload, cells, false}, flag_area},
                     .inputs = input_numbers(groups * invocations(choice))},
          .declarations = flag_macros(choice, flag_area),
          .ordered = {StorageClass::workgroup}};
}

// Each invocation publishes its input, and reads its mirror image's if that is published.
GeneratedShader write_permuted(const Choice& choice) {
  const std::uint32_t groups = choice.place == Place::cross_workgroup ? 2 : 1;
  const std::uint32_t total = groups * invocations(choice);
  Kernel kernel = with_flags(choice, groups, total, total);
  if (choice.flag == MemoryKind::workgroup) kernel.setup = "flags_put(i, 0);\nBARRIER();";
  kernel.finish = fmt::format(R"(uint partner = {} - (first + i);
cells_put(first + i, v);
BEFORE_RELEASE();
flags_release(first + i, 1u);
v = inputs[partner];
if (flags_acquire(partner) == 1) {{
  AFTER_ACQUIRE();
  v = cells_get(partner);
}}
results[first + i] = v;)",
                              total - 1);
  kernel.launch.expected.assign(kernel.launch.inputs.rbegin(), kernel.launch.inputs.rend());
  return as_glsl(choice, kernel);
}

// In every workgroup the last invocation publishes a value and the first draws a ticket. The
// workgroup with the last ticket adds up the values.
GeneratedShader write_last_group(const Choice& choice) {
  const std::uint32_t size = invocations(choice);
  const std::uint32_t groups = size <= 4 ? 3 : 2;
  Kernel kernel = with_flags(choice, groups, groups, 1);
  kernel.launch.areas.push_back(mailbox);
  kernel.ordered = {StorageClass::workgroup, class_of(choice.payload)};
  kernel.finish = fmt::format(R"(if (i == N - 1) cells_put(gl_WorkGroupID.x, v);
BARRIER();
if (i == 0) {{
  BEFORE_RELEASE();
  mailbox_put(0, flags_swap(0, 1u));
  AFTER_ACQUIRE();
}}
BARRIER();
if (mailbox_get(0) == {0} - 1) {{
  uint sum = i;
  for (uint group = 0; group < {0}; ++group) sum += cells_get(group);
  results[i] = sum;
}})",
                              groups);
  std::uint32_t sum = 0;
  for (std::uint32_t end = size; end <= groups * size; end += size)
    sum += kernel.launch.inputs[end - 1];
  for (std::uint32_t i = 0; i < size; ++i) kernel.launch.expected.push_back(sum + i);
  return as_glsl(choice, kernel);
}

// A prefix sum in one pass. A tile's flag is 1 once its own sum is published and 2 once its prefix
// is. Tiles are taken in turn, so a workgroup waits only for those that have started.
GeneratedShader write_look_back(const Choice& choice) {
  const std::uint32_t size = invocations(choice);
  const std::uint32_t groups = size <= 4 ? 3 : 2;
  Kernel kernel = with_flags(choice, groups, 2 * groups, groups + 1);
  kernel.launch.areas.insert(kernel.launch.areas.end(), {mailbox, {.name = "sums", .words = size}});
  kernel.finish = fmt::format(R"(if (i == 0) mailbox_put(0, flags_add({}, 1u));
BARRIER();
uint tile = mailbox_get(0);
sums_put(i, inputs[tile * N + i]);
BARRIER();
if (i == N - 1) {{
  for (uint at = 1; at < N; ++at) sums_put(at, sums_get(at - 1) + sums_get(at));
  cells_put(2 * tile, sums_get(i));
  BEFORE_RELEASE();
  flags_release(tile, 1u);
  uint before = 0;
  uint state = 1;
  for (uint other = tile; other > 0 && state == 1; --other) {{
    do state = flags_acquire(other - 1); while (state == 0);
    AFTER_ACQUIRE();
    before += cells_get(2 * (other - 1) + state - 1);
  }}
  cells_put(2 * tile + 1, before + sums_get(i));
  BEFORE_RELEASE();
  flags_release(tile, 2u);
  mailbox_put(1, before);
}}
BARRIER();
results[tile * N + i] = mailbox_get(1) + sums_get(i);)",
                              groups);
  const Numbers& inputs = kernel.launch.inputs;
  std::partial_sum(inputs.begin(), inputs.end(), std::back_inserter(kernel.launch.expected));
  return as_glsl(choice, kernel);
}

// Two workgroups take three items from a counter, and add up each. Only a loaded value ends the
// loop round the barriers.
GeneratedShader write_work_queue(const Choice& choice) {
  constexpr std::uint32_t items = 3;
  const std::uint32_t size = invocations(choice);
  Kernel kernel{.launch = {.groups = 2,
                           .areas = {{"cells", MemoryKind::workgroup, size},
                                     {"head", choice.flag, 1, false, false},
                                     mailbox},
                           .inputs = input_numbers(items * size)},
                .finish = fmt::format(R"(for (;;) {{
  if (i == 0) mailbox_put(0, head_add(0, 1u));
  BARRIER();
  uint item = mailbox_get(0);
  if (item >= {}) break;
  cells_put(i, inputs[item * N + i]);
  BARRIER();
  if (i == N - 1) {{
    uint sum = 0;
    for (uint at = 0; at < N; ++at) sum += cells_get(at);
    results[item] = sum;
  }}
}})",
                                      items),
                .ordered = {StorageClass::workgroup}};
  kernel.launch.expected.resize(items);
  for (std::uint32_t at = 0; at < items * size; ++at)
    kernel.launch.expected[at / size] += kernel.launch.inputs[at];
  return as_glsl(choice, kernel);
}

// GLSL450 shaders order by fences, and have no queue-family scope.
Axis flag_syncs() {
  return sync_axis({Sync::atomic, Sync::fence, Sync::atomic_fence, Sync::fence_atomic},
                   [](const Choice& choice) {
                     return choice.dialect == Dialect::vulkan || choice.sync == Sync::fence;
                   });
}

bool flag_scope_fits(const Choice& choice) {
  if (choice.dialect == Dialect::glsl450) return choice.scope == Scope::device;
  return choice.scope != Scope::workgroup || choice.place == Place::same_workgroup;
}

Axis wide_scopes() { return scope_axis({Scope::queue_family, Scope::device}, flag_scope_fits); }
Axis wide_payloads() { return payload_axis({MemoryKind::buffer, MemoryKind::image}); }
Axis wide_flags() { return flag_axis({MemoryKind::buffer, MemoryKind::image}); }

Axis sites_without_rounds() {
  using enum Site;
  return site_axis({straight, if_constant, if_loaded, guarded, returned, call});
}

// The barrier words after an image atomic multiply the interpreter's states with each subgroup.
bool head_fits_size(const Choice& choice) {
  return choice.flag == MemoryKind::buffer || invocations(choice) <= 32;
}

bool is_in_reach(const Choice& choice, MemoryKind memory) {
  return memory != MemoryKind::workgroup || choice.place == Place::same_workgroup;
}

}  // namespace

// Every invocation may or may not see its partner's flag, so each doubles the executions.
Family permuted_family() {
  using enum MemoryKind;
  using enum Qualifier;
  return {
      .name = "permuted",
      .axes = {shape_axis({"uniform_permuted"}),
               place_axis({Place::same_workgroup, Place::cross_workgroup}),
               size_axis("1 2 4 8 2x2",
                         [](const Choice& choice) {
                           return choice.place == Place::cross_workgroup ? invocations(choice) <= 4
                                                                         : invocations(choice) >= 2;
                         }),
               any_dialect(),
               scope_axis({Scope::workgroup, Scope::queue_family, Scope::device}, flag_scope_fits),
               flag_syncs(),
               any_bound_payload([](const Choice& c) { return is_in_reach(c, c.payload); }),
               flag_axis({buffer, workgroup, image},
                         [](const Choice& c) { return is_in_reach(c, c.flag); }),
               fitting_qualifiers({coherent, volatile_access, non_private})},
      .write = write_permuted,
      .gate_share = [](const Choice&) { return 0.05; },
      .smoke = R"(
            * .place_cross_wg .size_2 .scope_dv .sync_fence .payload_buffer .flag_buffer
          )"};
}

Family last_group_family() {
  return {.name = "last_group",
          .axes = {shape_axis({"uniform_last_group"}), size_axis("2 32 33 64 128 8x8"),
                   any_dialect(), wide_scopes(), flag_syncs(), wide_payloads(), wide_flags(),
                   fitting_qualifiers({Qualifier::coherent, Qualifier::volatile_access}),
                   sites_without_rounds()},
          .write = write_last_group,
          .gate_share = [](const Choice&) { return 0.005; },
          .smoke = R"(
            * .size_33 .scope_dv .sync_fence .payload_buffer .flag_buffer
          )"};
}

Family look_back_family() {
  using enum Qualifier;
  return {.name = "look_back",
          .axes = {shape_axis({"uniform_look_back"}), size_axis("2 32 33 64 128 8x8"),
                   any_dialect(), wide_scopes(), flag_syncs(), wide_payloads(), wide_flags(),
                   fitting_qualifiers({coherent, volatile_access, non_private}),
                   sites_without_rounds()},
          .write = write_look_back,
          .gate_share = [](const Choice&) { return 0.005; },
          .smoke = R"(
            * .size_33 .scope_dv .sync_fence .payload_buffer .flag_buffer
          )"};
}

Family work_queue_family() {
  return {.name = "work_queue",
          .axes = {shape_axis({"uniform_work_queue"}), size_axis("2 32 33 64"), any_dialect(),
                   wide_scopes(), barrier_spellings(),
                   flag_axis({MemoryKind::buffer, MemoryKind::image}, head_fits_size),
                   sites_without_rounds()},
          .write = write_work_queue,
          .gate_share = [](const Choice&) { return 0.02; },
          .smoke = R"(
            * .size_33 .scope_dv .sync_barrier .flag_buffer
          )"};
}

}  // namespace litmus::generators::suite
