// A GLSL450 module has no scopes or semantics of the user's choosing, only `coherent` and the
// memoryBarrier functions. The Vulkan model is spoken of in GL_KHR_memory_scope_semantics' words.
#include <fmt/format.h>

#include <algorithm>

#include "harness/script/answer/faults.h"

namespace litmus::script {
namespace {

using operational::Access;
using operational::Race;

constexpr std::array<std::string_view, 4> scope_words{"subgroup", "workgroup", "queue family",
                                                      "device"};

struct ClassWords {
  std::string_view memory;
  std::string_view glsl450_barrier;
  std::string_view semantics;
};

ClassWords words_for(StorageClass storage) {
  if (storage == StorageClass::workgroup) {
    return {"workgroup", "memoryBarrierShared()", "gl_StorageSemanticsShared (WorkgroupMemory)"};
  }
  if (storage == StorageClass::image) {
    return {"image", "memoryBarrierImage()", "gl_StorageSemanticsImage (ImageMemory)"};
  }
  return {"buffer", "memoryBarrierBuffer()", "gl_StorageSemanticsBuffer (UniformMemory)"};
}

class Pair {
 public:
  Pair(const Sites& sites, const Race& race)
      : sites_(sites),
        race_(race),
        is_glsl450_(sites.names(race.first.site).is_glsl450),
        storage_(operation(race.first).storage),
        words_(words_for(storage_)),
        common_(sites.common_scope(race.first.site, race.second.site)) {}

  std::string lack() const {
    switch (race_.lack) {
      case Race::Lack::ordering: return ordering() + weak_ordering() + also_coherent();
      case Race::Lack::storage_class: return storage_class() + also_coherent();
      case Race::Lack::atomic_scope: return atomic_scope();
      case Race::Lack::non_private: return non_private();
      case Race::Lack::availability:
        return domain("the write is not made available to",
                      "gl_SemanticsMakeAvailable on the release");
      case Race::Lack::visibility:
        return domain("the write is not made visible to", "gl_SemanticsMakeVisible on the acquire");
      case Race::Lack::one_reference: break;
    }
    return "They reach the same memory through different variables, which nothing within a "
           "dispatch "
           "orders: use one variable for both";
  }

 private:
  const model::Operation& operation(const Access& access) const {
    return sites_.step(access.site).operation;
  }
  bool either_is(Sharing sharing) const {
    return operation(race_.first).sharing == sharing || operation(race_.second).sharing == sharing;
  }
  bool crosses_workgroups() const { return common_ > Scope::workgroup; }
  std::string_view wide_enough() const {
    return crosses_workgroups() ? "gl_ScopeQueueFamily or gl_ScopeDevice" : "gl_ScopeWorkgroup";
  }

  std::string ordering() const {
    const std::string_view or_atomic =
        either_is(Sharing::atomic) ? ", unless both are made atomic" : "";
    if (crosses_workgroups()) {
      const std::string flag =
          is_glsl450_
              ? fmt::format("an atomic flag, with {} before it is set and after it is seen",
                            words_.glsl450_barrier)
              : "a release and an acquire on an atomic flag, at queue family or device scope";
      return fmt::format(
          "Nothing orders them, and no barrier reaches across workgroups: they need {}{}", flag,
          or_atomic);
    }
    const std::string barrier = storage_ == StorageClass::workgroup ? "barrier()"
                                : is_glsl450_
                                    ? fmt::format("`{}; barrier();`", words_.glsl450_barrier)
                                    : fmt::format("a controlBarrier() with {}", words_.semantics);
    const bool expects_lockstep =
        common_ == Scope::subgroup && sites_.names(race_.first.site).uses_subgroups;
    return fmt::format("Nothing orders them: they need {} in between{}{}", barrier, or_atomic,
                       expects_lockstep ? ". A subgroup need not run in lockstep" : "");
  }

  // An ordering that is there but falls short is the likely mistake, though it may serve another
  // end. A control barrier is left out, since nobody takes one to reach across workgroups.
  std::string weak_ordering() const {
    operational::Site site = race_.first.site;
    const std::vector<operational::Step>& steps = sites_.dispatch(site).code.steps;
    const auto bare = std::ranges::find_if(steps, [](const operational::Step& step) {
      return step.kind == operational::Step::Kind::barrier &&
             step.operation.semantics.order == Order::relaxed;
    });
    if (bare != steps.end() && !crosses_workgroups()) {
      site.step = bare - steps.begin();
      return fmt::format(". The barrier at {} has no memory semantics, so it orders no access",
                         sites_.line(site));
    }
    const auto narrow = std::ranges::find_if(steps, [&](const operational::Step& step) {
      const Semantics& semantics = step.operation.semantics;
      return semantics.order != Order::relaxed && semantics.classes.contains(storage_) &&
             step.operation.scope < common_ &&
             (step.kind != operational::Step::Kind::barrier || !crosses_workgroups());
    });
    if (narrow == steps.end()) return "";
    site.step = narrow - steps.begin();
    return fmt::format(". The ordering at {} has only {} scope, and may need a wider scope",
                       sites_.line(site), scope_words.at(index(narrow->operation.scope)));
  }

  std::string also_coherent() const {
    return either_is(Sharing::private_access) ? ". The variable must also be `coherent`" : "";
  }

  std::string storage_class() const {
    return fmt::format("What orders them does not cover {} memory: {}", words_.memory,
                       is_glsl450_
                           ? fmt::format("{} is missing, in both invocations before the barrier, "
                                         "or on each side of the flag",
                                         words_.glsl450_barrier)
                           : fmt::format("the semantics of the barrier, or of the release and the "
                                         "acquire, lack {}",
                                         words_.semantics));
  }

  std::string atomic_scope() const {
    const Scope narrower = std::min(operation(race_.first).scope, operation(race_.second).scope);
    return fmt::format(
        "Both are atomic, but {} scope does not hold both invocations: they need a wider scope, {}",
        scope_words.at(index(narrower)), wide_enough());
  }

  std::string non_private() const {
    return fmt::format(
        "They are ordered, but other invocations are not promised to see a private access: the "
        "variable must be `coherent`{}",
        is_glsl450_ ? ""
                    : ", or `nonprivate` (NonPrivatePointer) and made available and visible by "
                      "semantics");
  }

  std::string domain(std::string_view what, std::string_view semantics) const {
    const std::string_view whom =
        crosses_workgroups() ? "the other workgroup" : "the other invocation";
    if (is_glsl450_) {
      return fmt::format(
          "They are ordered, but {} {}: the variable must be `coherent`, with {} on "
          "each side",
          what, whom, words_.glsl450_barrier);
    }
    return fmt::format(
        "They are ordered, but {} {}: that needs `coherent` at a wider scope, or {}, "
        "at {}",
        what, whom, semantics, wide_enough());
  }

  const Sites& sites_;
  const Race& race_;
  bool is_glsl450_;
  StorageClass storage_;
  ClassWords words_;
  Scope common_;
};

}  // namespace

std::string lack_of(const Sites& sites, const Race& race) { return Pair(sites, race).lack(); }

}  // namespace litmus::script
