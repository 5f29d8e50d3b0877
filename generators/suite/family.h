// A family is a product of axes, the rules that cut it down to valid tests, and a function that
// builds one.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "generators/suite/axis.h"
#include "generators/suite/shaders.h"
#include "generators/suite/suite.h"
#include "generators/suite/test_builder.h"

namespace litmus::generators::suite {

struct Family {
  std::string_view name;
  ShaderStage stage = ShaderStage::compute;
  MemoryModel memory_model = MemoryModel::vulkan;
  // The shape comes first, and no two families have a shape of one name.
  std::vector<Axis> axes;
  void (*build)(const Choice&, TestBuilder&) = nullptr;
  GeneratedShader (*write)(const Choice&) = nullptr;  // in its place, in a family of shaders
  // The twin of a test, and of a twin itself. Nothing where a test has none.
  std::optional<Choice> (*weaken)(const Choice&) = nullptr;
  Sync twin_sync = Sync::relaxed;  // what `weaken` leaves of the ordering

  // The chance that the gate samples a test. It is lower where tests cost more or teach less.
  double (*gate_share)(const Choice&) = [](const Choice&) { return 1.0; };
  // Patterns of the tests that a suite holds whatever the sample. A pattern is a name with space
  // before each dot. A segment may list several values, as ".scope_wg|dv" does, and ".form_*" lists
  // them all. An axis that is left out has its default, or any value if there is no default.
  std::string_view smoke;
  std::string_view gate;
};

inline std::optional<Choice> twin_of(const Family& family, const Choice& choice) {
  return family.weaken == nullptr ? std::nullopt : family.weaken(choice);
}

inline bool is_twin(const Family& family, const Choice& choice) {
  return family.weaken != nullptr && choice.sync == family.twin_sync;
}

// Without ordering, only what `weaken` gives is a test. So no axis needs a rule for twins.
inline bool is_test(const Family& family, const Choice& choice) {
  return !is_twin(family, choice) || family.weaken(choice) == choice;
}

const std::vector<Family>& families();
const std::vector<Family>& shader_families();

// The names of the family's tests that the suite holds.
void list_family(const Family& family, Suite suite,
                 const std::function<void(std::string_view)>& visit);

Family cycle_family();
Family coherence_family();
Family one_thread_family();
Family atomicity_family();
Family release_sequence_family();
Family chain_family();
Family barrier_family();
Family lock_family();
Family dataflow_family();
Family dead_store_family();
Family paired_family();
Family helper_family();
Family fragment_family();
Family opencl_family();
Family glsl450_family();
Family typed_family();
Family heap_family();
Family vertex_family();
Family padding_family();
Family failed_exchange_family();
Family operations_family();
Family ordered_operations_family();
Family counter_family();
Family kernel_atomicity_family();
Family kernel_lock_family();
Family kernel_failed_exchange_family();
Family kernel_operations_family();
Family kernel_ordered_operations_family();

}  // namespace litmus::generators::suite
