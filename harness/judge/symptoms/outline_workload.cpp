#include <algorithm>
#include <cstring>
#include <map>
#include <set>

#include "harness/judge/symptoms/outline_code.h"
#include "harness/nir/lower/lower_shader.h"

namespace litmus::symptoms {
namespace {

using operational::Scalar;
using operational::Step;
using operational::StepId;

constexpr std::size_t most_steps_followed = 50'000;
constexpr std::size_t most_actions = 256;

// Memory keeps its initial values. They give addresses, but decide no branch.
class Follower {
 public:
  Follower(const operational::Workload& workload, Invocation invocation)
      : objects_(workload.objects),
        dispatch_(workload.dispatches.front()),
        local_(invocation.local) {
    Path& first = paths_.emplace_back();
    for (const Scalar& value : dispatch_.code.registers) first.registers.push_back({value});
    first[operational::workgroup_index].value = {invocation.workgroup};
    first[operational::local_index].value = {invocation.local};
  }

  Followed run() && {
    std::size_t steps = 0;
    while (!paths_.empty()) {
      Path path = std::move(paths_.back());
      paths_.pop_back();
      while (++steps < most_steps_followed && found_.size() < most_actions && take_step(path)) {
      }
    }
    Followed followed{.is_cut = steps >= most_steps_followed || found_.size() >= most_actions};
    for (auto& [where, action] : found_) {
      action.is_in_loop = is_in_loop(where.first);
      followed.actions.emplace_back(action, where.second);
    }
    return followed;
  }

 private:
  struct Held {
    Scalar value;
    bool varies = false;  // with what other invocations do
  };
  struct Path {
    StepId at = 0;
    std::vector<Held> registers;

    Held& operator[](operational::Register id) { return registers.at(index(id)); }
  };

  bool is_in_loop(StepId at) const {
    return std::any_of(
        dispatch_.code.steps.begin() + at, dispatch_.code.steps.end(), [&](const Step& each) {
          return (each.kind == Step::Kind::jump || each.kind == Step::Kind::branch) &&
                 each.target <= at;
        });
  }

  // False once the path has ended, or can show nothing new.
  bool take_step(Path& path) {
    const StepId at = path.at++;
    const Step& step = dispatch_.code.steps[at];
    const Held a = path[step.operands[0]];
    const Held b = path[step.operands[1]];
    const Held c = path[step.operands[2]];
    const auto element = static_cast<operational::Register>(index(step.array) + a.value.bits);
    Held result{.varies = a.varies || b.varies || c.varies};
    switch (step.kind) {
      using enum Step::Kind;
      case compute: result.value = step.apply(a.value, b.value, c.value); break;
      case select: result.value = a.value.bits != 0 ? b.value : c.value; break;
      case get:
        if (a.value.bits < step.length) result = {path[element].value, true};
        break;
      case set:
        if (a.value.bits < step.length) path[element] = b;
        break;
      case check: break;
      case load:
      case store:
      case update:
      case compare_exchange: result = {access(at, a.value.bits, b, c), true}; break;
      case fence:
      case barrier:
        (found_[{at, 0}].operation = step.operation).opcode =
            step.kind == fence ? Opcode::memory_barrier : Opcode::control_barrier;
        break;
      case collective: {
        operational::Lane lane{local_ % dispatch_.subgroup_size, a.value, b.value};
        if (step.collective.evaluator != nullptr)
          step.collective.evaluator(step.collective.code, {&lane, 1});
        result.value = lane.result;
        break;
      }
      case jump: path.at = step.target; break;
      case branch:
        if (a.varies && !forks_.insert(at).second) return false;
        if (a.varies) paths_.push_back({a.value.bits != 0 ? at + 1 : step.target, path.registers});
        if (a.value.bits != 0) path.at = step.target;
        break;
      case unreachable:
      case end: return false;
    }
    if (step.result != operational::zero) path[step.result] = result;
    return true;
  }

  // Two workgroup variables may lie in either order, so neither has a known place.
  std::optional<Word> word_at(operational::ObjectId id, std::uint64_t byte) const {
    if (!objects_[index(id)].per_workgroup)
      return Word{static_cast<std::uint32_t>(id), byte / sizeof(Value)};
    if (std::ranges::count_if(objects_, &operational::Object::per_workgroup) > 1)
      return std::nullopt;
    return Word{Word::in_workgroup, byte / sizeof(Value)};
  }

  Scalar access(StepId at, std::uint64_t address, const Held& operand, const Held& expected) {
    const Step& step = dispatch_.code.steps[at];
    const std::size_t window = (address >> operational::window_shift) - 1;
    if (window >= dispatch_.windows.size()) return {};
    const operational::ObjectId id = dispatch_.windows[window].object;
    const std::uint64_t byte =
        dispatch_.windows[window].offset + address - operational::address_of(window);

    Action action{step.operation, word_at(id, byte)};
    action.operation.opcode = step.kind == Step::Kind::load    ? Opcode::load
                              : step.kind == Step::Kind::store ? Opcode::store
                                                               : Opcode::read_modify_write;
    if (action.operation.writes() && !operand.varies && !expected.varies &&
        step.bytes == sizeof(Value)) {
      action.effect = effect_of([&](Value sample) {
        const Scalar old{static_cast<std::uint32_t>(sample)};
        if (step.kind == Step::Kind::update) return step.apply(old, operand.value).bits;
        const bool fails =
            step.kind == Step::Kind::compare_exchange && old.bits != expected.value.bits;
        return fails ? old.bits : operand.value.bits;
      });
    }
    const auto [entry, is_new] = found_.try_emplace({at, address}, action);
    if (entry->second.effect != action.effect) entry->second.effect.reset();

    Scalar initial;
    const std::vector<std::uint8_t>& bytes = objects_[index(id)].bytes;
    if (byte + step.bytes <= bytes.size()) std::memcpy(&initial.bits, &bytes[byte], step.bytes);
    return initial;
  }

  const std::vector<operational::Object>& objects_;
  const operational::Dispatch& dispatch_;
  std::uint32_t local_;
  std::vector<Path> paths_;
  std::set<StepId> forks_;
  std::map<std::pair<StepId, std::uint64_t>, Action> found_;  // by step and address
};

}  // namespace

Followed follow(const operational::Workload& code, Invocation invocation) {
  return Follower(code, invocation).run();
}

std::vector<Outline> outlines_of(const operational::Workload& code,
                                 std::span<const Source> sources) {
  std::vector<Outline> outlines;
  for (const Source& source : sources) {
    const auto [actions, is_cut] = follow(code, source.invocation);
    Outline& outline = outlines.emplace_back(Outline{{}, is_cut, is_cut, is_cut});
    for (const auto& [action, address] : actions) outline.actions.push_back(action);
  }
  return outlines;
}

std::vector<Outline> outlines_of(const harness::NirText& code, const generators::Dispatch& dispatch,
                                 std::span<const Source> sources) {
  const nir::Lowered lowered =
      lower_shader(nir::read_shader(code.last), nir::Form::final, code.machine, dispatch);
  return outlines_of(lowered.workload, sources);
}

}  // namespace litmus::symptoms
