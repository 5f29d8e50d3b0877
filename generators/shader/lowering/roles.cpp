// The roles of a phase are the arms of one if-else chain. No path runs through two of them, so a
// compiler cannot carry one thread's ordering over to another's accesses.
#include "generators/shader/lowering/roles.h"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <utility>

#include "generators/shader/lowering/phases.h"
#include "litmus/variables.h"

namespace litmus::generators {
namespace {

struct Phase {
  ast::Block code;
  std::optional<ast::Barrier> then;  // none after the last phase
};

struct Script {
  const Role* role = nullptr;
  std::deque<Phase> phases;
};

struct Arm {
  std::optional<ast::Expression> condition;  // none if every remaining invocation takes it
  ast::Block code;
};

ast::Block if_else_chain(std::vector<Arm> arms) {
  ast::Block chain;
  std::ranges::reverse(arms);
  for (Arm& arm : arms) {
    if (!arm.condition) {
      chain = std::move(arm.code);
    } else if (!arm.code.empty()) {
      ast::If choice{std::move(*arm.condition), std::move(arm.code), std::exchange(chain, {})};
      chain.push_back(std::move(choice));
    }
  }
  return chain;
}

bool is_assigned_as_a_helper(const Thread& thread, RegisterId id) {
  if (thread.starts_as_helper) return true;
  const Code code = thread.instructions;
  std::vector<std::size_t> pending;
  for (std::size_t i = 0; i < code.size(); ++i) {
    if (code[i].opcode == Opcode::demote) pending.push_back(i);
  }
  for (std::vector<bool> seen(code.size()); !pending.empty();) {
    const std::size_t at = pending.back();
    pending.pop_back();
    if (at == code.size() || seen[at]) continue;
    seen[at] = true;
    if (code[at].assigns(id)) return true;
    if (code[at].jumps()) pending.push_back(position_of(code, code[at].label));
    if (code[at].opcode != Opcode::jump) pending.push_back(at + 1);
  }
  return false;
}

class RoleLowering {
 public:
  RoleLowering(const Test& test, const Seating& seating, const Occupant& occupant, Layout& layout,
               ast::Shader& shader, const std::optional<SpinBound>& bound)
      : test_(test),
        seating_(seating),
        occupant_(occupant),
        layout_(layout),
        shader_(shader),
        bound_(bound),
        stretches_(split_at_barriers(test)) {}

  ast::Block lower(const RoleOrder& order) {
    std::vector<Arm> workgroups;
    for (std::uint32_t workgroup = 0; workgroup < seating_.workgroups; ++workgroup) {
      std::vector<Script> scripts;
      for (const Role& role : order) {
        if (seat_of(role.front()).workgroup == workgroup) scripts.push_back(script_for(role));
      }
      add_workgroup_memory(scripts);
      workgroups.push_back({equal(occupant_.workgroup, workgroup), run_workgroup(scripts)});
    }
    workgroups.back().condition.reset();
    // An empty arm is left out of a chain, which must not hand its workgroup to the last arm.
    for (Arm& each : workgroups) {
      if (each.code.empty()) each.code.push_back(ast::Comment{"nothing to do"});
    }
    ast::append(prologue_, if_else_chain(std::move(workgroups)));
    return std::move(prologue_);
  }

 private:
  const Seat& seat_of(ThreadId thread) const { return seating_.seats[index(thread)]; }

  ast::Expression is_thread(ThreadId thread) const {
    const Seat& seat = seat_of(thread);
    return equal(occupant_.position, seat.subgroup * occupant_.positions_per_subgroup + seat.lane);
  }

  // `code` for one of the threads that share a role.
  ast::Block only_in(ThreadId thread, const Role& role, ast::Block code) const {
    if (role.size() == 1 || code.empty()) return code;
    return {ast::when(is_thread(thread), std::move(code))};
  }

  Script script_for(const Role& role) {
    const Thread& thread = test_.threads[index(role.front())];
    const auto report = [&](ThreadLowering& lowering) { return store_registers(role, lowering); };
    ThreadLowering lowering(test_, thread, layout_, shader_, bound_, report);
    Script script{&role};
    for (const Stretch& stretch : stretches_[index(role.front())]) {
      script.phases.push_back({structure(stretch.code, lowering), stretch.then});
    }
    ast::append(script.phases.back().code, report(lowering));
    ast::append(prologue_, lowering.initialise());
    return script;
  }

  ast::Block store_registers(const Role& role, ThreadLowering& lowering) const {
    ast::Block block;
    for (const ThreadId thread : role) {
      ast::Block stores;
      for (const Variable& variable : layout_.observed()) {
        const auto* named = std::get_if<ThreadRegister>(&variable);
        if (!named || named->thread != thread) continue;
        if (is_assigned_as_a_helper(test_.threads[index(thread)], named->id)) {
          throw Unsupported(fmt::format("{} belongs to a helper invocation, which cannot store it",
                                        name_of(test_, variable)));
        }
        stores.push_back(ast::store(layout_.result(variable), lowering.local(named->id)));
      }
      ast::append(block, only_in(thread, role, std::move(stores)));
    }
    return block;
  }

  // A location's first thread initialises and collects it. Where other threads use it too, a
  // barrier separates that from the test, before its first access or after its last.
  void add_workgroup_memory(std::vector<Script>& scripts) {
    std::vector<ast::Block> before(scripts.size());
    std::vector<ast::Block> after(scripts.size());
    bool shares_initial = false;
    bool shares_final = false;
    for (std::size_t i = 0; i < scripts.size(); ++i) {
      for (const ThreadId thread : *scripts[i].role) {
        ast::append(before[i],
                    only_in(thread, *scripts[i].role, initialise(thread, shares_initial)));
        ast::append(after[i], only_in(thread, *scripts[i].role, collect(thread, shares_final)));
      }
    }
    const ast::Barrier barrier{
        .is_control = true,
        .semantics = {Order::acquire_release, {StorageClass::workgroup}, true, true}};
    for (std::size_t i = 0; i < scripts.size(); ++i) {
      std::deque<Phase>& phases = scripts[i].phases;
      if (shares_initial) phases.push_front({{}, barrier});
      phases.front().code.insert(phases.front().code.begin(), before[i].begin(), before[i].end());
      if (shares_final) {
        phases.back().then = barrier;
        phases.emplace_back();
      }
      ast::append(phases.back().code, std::move(after[i]));
    }
  }

  // Whether `thread` looks after the location. Sets `is_shared` if it does so for others too.
  bool looks_after(ThreadId thread, LocationId location, bool& is_shared) const {
    const Usage& usage = layout_.usage(location);
    if (usage.storage != StorageClass::workgroup || usage.threads.front() != thread) return false;
    is_shared |= usage.threads.size() > 1;
    return true;
  }

  static ast::Access non_private(ast::Access access) {
    access.sharing = Sharing::non_private;
    return access;
  }

  ast::Block initialise(ThreadId thread, bool& is_shared) {
    ast::Block block;
    for (std::size_t i = 0; i < test_.locations.size(); ++i) {
      const auto location = static_cast<LocationId>(i);
      if (!looks_after(thread, location, is_shared)) continue;
      const auto reference = static_cast<ReferenceId>(
          std::ranges::find(test_.references, location, &Reference::location) -
          test_.references.begin());
      block.push_back(
          non_private(ast::store(layout_.place(reference), test_.locations[i].initial)));
    }
    return block;
  }

  ast::Block collect(ThreadId thread, bool& is_shared) {
    ast::Block block;
    for (const Variable& variable : layout_.observed()) {
      const auto* reference = std::get_if<ReferenceId>(&variable);
      if (!reference ||
          !looks_after(thread, test_.references[index(*reference)].location, is_shared)) {
        continue;
      }
      const ast::LocalId value = shader_.add_local(fmt::format("final{}", index(*reference)));
      block.push_back(non_private(ast::load(value, layout_.place(*reference))));
      block.push_back(ast::store(layout_.result(variable), value));
    }
    return block;
  }

  // Takes the script's next phase.
  Arm arm_for(Script& script) const {
    const Role& role = *script.role;
    Arm arm{is_thread(role.front()), std::move(script.phases.front().code)};
    script.phases.pop_front();
    std::string names;
    for (const ThreadId thread : role) {
      if (thread != role.front()) {
        arm.condition = {ast::Operation::either, *arm.condition, is_thread(thread)};
      }
      names += fmt::format("{}P{}", names.empty() ? "" : ", ", test_.threads[index(thread)].number);
    }
    if (occupant_.positions == role.size()) arm.condition.reset();
    if (!arm.code.empty()) arm.code.insert(arm.code.begin(), ast::Comment{names});
    return arm;
  }

  ast::Block run_workgroup(std::vector<Script>& scripts) const {
    ast::Block block;
    while (!scripts.front().phases.empty()) {
      const std::optional<ast::Barrier> barrier = scripts.front().phases.front().then;
      std::vector<Arm> arms;
      arms.reserve(scripts.size());
      for (Script& script : scripts) arms.push_back(arm_for(script));
      ast::append(block, if_else_chain(std::move(arms)));
      if (barrier) block.push_back(*barrier);
    }
    return block;
  }

  const Test& test_;
  const Seating& seating_;
  const Occupant& occupant_;
  Layout& layout_;
  ast::Shader& shader_;
  const std::optional<SpinBound>& bound_;
  std::vector<std::vector<Stretch>> stretches_;
  ast::Block prologue_;
};

}  // namespace

ast::Expression pixel_lane() {
  return ast::Expression(ast::Builtin::pixel_x) % 2 + ast::Expression(ast::Builtin::pixel_y) * 2U;
}

ast::Expression pixel_quad() { return ast::Expression(ast::Builtin::pixel_x) / 2; }

ast::Block lower_roles(const Test& test, const RoleOrder& order, const Seating& seating,
                       const Occupant& occupant, Layout& layout, ast::Shader& shader,
                       const std::optional<SpinBound>& bound) {
  return RoleLowering(test, seating, occupant, layout, shader, bound).lower(order);
}

}  // namespace litmus::generators
