#include "generators/suite/uniform/macros.h"

#include <fmt/format.h>

#include <array>

namespace litmus::generators::suite {
namespace {

std::string_view scope_word(Scope scope) {
  constexpr std::array words{"gl_ScopeSubgroup", "gl_ScopeWorkgroup", "gl_ScopeQueueFamily",
                             "gl_ScopeDevice"};
  return words.at(index(scope));
}

// In the order of StorageClass.
constexpr std::array class_words{"Buffer", "Shared", "Image"};

std::vector<std::string> for_classes(StorageClasses classes, std::string_view pattern) {
  std::vector<std::string> texts;
  for (unsigned each = 0; each < class_words.size(); ++each) {
    if (classes.contains(static_cast<StorageClass>(each)))
      texts.push_back(fmt::format(fmt::runtime(pattern), class_words[each]));
  }
  return texts;
}

// The last three arguments of a barrier or an atomic.
std::string ordering(const Choice& choice, Scope scope, StorageClasses classes, Order order) {
  if (order == Order::relaxed) return fmt::format("{}, 0, 0", scope_word(scope));
  std::string semantics = order == Order::acquire   ? "gl_SemanticsAcquire"
                          : order == Order::release ? "gl_SemanticsRelease"
                                                    : "gl_SemanticsAcquireRelease";
  if (choice.qualifier == Qualifier::non_private) {
    if (order != Order::acquire) semantics += " | gl_SemanticsMakeAvailable";
    if (order != Order::release) semantics += " | gl_SemanticsMakeVisible";
  }
  return fmt::format("{}, {}, {}", scope_word(scope),
                     fmt::join(for_classes(classes, "gl_StorageSemantics{}"), " | "), semantics);
}

std::string fence(const Choice& choice, Scope scope, StorageClasses classes, Order order) {
  if (choice.dialect == Dialect::vulkan)
    return fmt::format("memoryBarrier({})", ordering(choice, scope, classes, order));
  const bool is_narrow = scope == Scope::subgroup;
  const std::vector<std::string> named =
      for_classes(classes, is_narrow ? "subgroupMemoryBarrier{}()" : "memoryBarrier{}()");
  // One fence must name all the classes, or it would not order one of them against another.
  return named.size() == 1 ? named.front()
         : is_narrow       ? "subgroupMemoryBarrier()"
                           : "memoryBarrier()";
}

std::string_view qualifier_word(const Choice& choice, const Area& area) {
  if (!area.is_payload) return "coherent";
  switch (choice.qualifier) {
    case Qualifier::volatile_access: return "volatile";
    case Qualifier::workgroup_coherent: return "workgroupcoherent";
    case Qualifier::non_private: return "nonprivate";
    case Qualifier::coherent:
    case Qualifier::member:
    case Qualifier::parameter: break;
  }
  const bool is_device_wide = choice.dialect == Dialect::vulkan &&
                              !uses_control_barrier(choice.sync) && choice.scope == Scope::device;
  return is_device_wide ? "devicecoherent" : "coherent";
}

// What names word `at`: the first argument of an atomic, or the first two of an image function.
std::string word_at(const Area& area) {
  if (area.kind == MemoryKind::image) {
    return fmt::format("{}, ivec2(at, {})", area.name,
                       area.is_per_group ? "gl_WorkGroupID.x" : "0");
  }
  if (area.kind == MemoryKind::buffer && area.is_per_group)
    return fmt::format("{}[gl_WorkGroupID.x * {}u + (at)]", area.name, area.words);
  return fmt::format("{}[at]", area.name);
}

std::string_view atomic_prefix(const Area& area) {
  return area.kind == MemoryKind::image ? "imageAtomic" : "atomic";
}

std::string declaration(const Choice& choice, const Area& area, std::uint32_t binding) {
  if (area.kind == MemoryKind::workgroup) {
    return fmt::format("shared uint {}[{}]{};\n", area.name, area.words,
                       choice.initialiser == Initialiser::zero ? " = {}" : "");
  }
  return fmt::format(
      fmt::runtime(area.kind == MemoryKind::image
                       ? "layout(binding = {0}, r32ui) uniform {1} uimage2D {2};\n"
                       : "layout(binding = {0}) {1} buffer Area{0} {{ uint {2}[]; }};\n"),
      binding, qualifier_word(choice, area), area.name);
}

}  // namespace

std::string area_macros(const Choice& choice, const Area& area, std::uint32_t binding) {
  const Scope scope = area.is_per_group ? Scope::workgroup : choice.scope;
  const std::string relaxed =
      choice.dialect == Dialect::glsl450 ? "" : ", " + ordering(choice, scope, {}, Order::relaxed);
  const std::string_view accesses =
      area.kind == MemoryKind::image ? "#define {0}_get(at) imageLoad({1}).x\n"
                                       "#define {0}_put(at, value) imageStore({1}, uvec4(value))\n"
                                     : "#define {0}_get(at) {1}\n"
                                       "#define {0}_put(at, value) {1} = value\n";
  return declaration(choice, area, binding) +
         fmt::format(fmt::runtime(accesses), area.name, word_at(area)) +
         fmt::format("#define {}_add(at, value) {}Add({}, value{})\n", area.name,
                     atomic_prefix(area), word_at(area), relaxed);
}

std::string barrier_statements(const Choice& choice, Scope gathers, StorageClasses classes) {
  const bool is_narrow = gathers == Scope::subgroup;
  const std::string_view usual = is_narrow ? "subgroupBarrier();" : "barrier();";
  const std::string_view scope = scope_word(gathers);
  const bool is_glsl450 = choice.dialect == Dialect::glsl450;
  // A shader that orders by a flag has its barriers in the commonest spelling of its model.
  const bool has_fences =
      choice.sync == Sync::fence_barrier || (is_glsl450 && !uses_control_barrier(choice.sync));
  if (has_fences && is_glsl450)
    return fmt::format("{}; {}", fence(choice, gathers, classes, Order::acquire_release), usual);
  if (has_fences) {
    return fmt::format("{0}; controlBarrier({1}, {1}, 0, 0); {2};",
                       fence(choice, gathers, classes, Order::release), scope,
                       fence(choice, gathers, classes, Order::acquire));
  }
  if (classes == StorageClasses{StorageClass::workgroup}) return std::string(usual);
  return fmt::format("controlBarrier({}, {});", scope,
                     ordering(choice, gathers, classes, Order::acquire_release));
}

std::string flag_macros(const Choice& choice, const Area& flags) {
  const StorageClasses classes{class_of(choice.payload), class_of(flags.kind)};
  const bool fence_before = releases_by_fence(choice.sync);
  const bool fence_after = acquires_by_fence(choice.sync);
  const Order release = fence_before ? Order::relaxed : Order::release;
  const Order acquire = fence_after ? Order::relaxed : Order::acquire;
  const Order both = fence_before ? acquire : fence_after ? release : Order::acquire_release;
  const auto with = [&](Order order) { return ordering(choice, choice.scope, classes, order); };
  return fmt::format(
      "#define {0}_release(at, value) {1}Store({2}, value, {3})\n"
      "#define {0}_acquire(at) {1}Load({2}, {4})\n"
      "#define {0}_swap(at, value) {1}Add({2}, value, {5})\n"
      "#define BEFORE_RELEASE() {6}\n#define AFTER_ACQUIRE() {7}\n",
      flags.name, atomic_prefix(flags), word_at(flags), with(release), with(acquire), with(both),
      fence_before ? fence(choice, choice.scope, classes, Order::release) : "",
      fence_after ? fence(choice, choice.scope, classes, Order::acquire) : "");
}

}  // namespace litmus::generators::suite
