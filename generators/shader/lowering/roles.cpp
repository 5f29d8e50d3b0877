// The roles of a phase are the arms of one if-else chain. No path runs through two of them, so a
// compiler cannot carry one thread's ordering over to another's accesses.
#include "generators/shader/lowering/roles.h"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <ranges>
#include <utility>

#include "generators/shader/lowering/phases.h"
#include "litmus/shader_stage.h"
#include "litmus/variables.h"

namespace litmus::generators {
namespace {

struct LoweredPhase {
  ast::Block code;
  std::optional<Instruction> then;  // none after the last phase
};

struct LoweredRole {
  const Role* role = nullptr;
  std::deque<LoweredPhase> phases;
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
  for (std::size_t demote = 0; demote < code.size(); ++demote) {
    if (code[demote].opcode != Opcode::demote) continue;
    const std::vector<bool> follows = ControlFlow(code).reachable_from(demote);
    for (std::size_t at = 0; at < code.size(); ++at) {
      if (follows[at] && code[at].assigns(id)) return true;
    }
  }
  return false;
}

class RoleLowering {
 public:
  RoleLowering(const LoweringContext& context, const ThreadMap& threads, const InvocationId& self)
      : context_(context), threads_(threads), self_(self) {}

  ast::Block lower(const RoleOrder& order) {
    std::vector<Arm> workgroups;
    for (std::uint32_t workgroup = 0; workgroup < threads_.workgroups; ++workgroup) {
      std::vector<LoweredRole> roles;
      for (const Role& role : order) {
        if (invocation_of(role.front()).workgroup == workgroup) roles.push_back(lower_role(role));
      }
      add_workgroup_memory(roles);
      workgroups.push_back({equal(self_.workgroup, workgroup), run_workgroup(roles)});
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
  const Invocation& invocation_of(ThreadId thread) const {
    return threads_.invocations[index(thread)];
  }

  ast::Expression is_thread(ThreadId thread) const {
    const Invocation& its = invocation_of(thread);
    return equal(self_.position, its.subgroup * self_.positions_per_subgroup + its.lane);
  }

  // `code` for one of the threads that share a role.
  ast::Block only_in(ThreadId thread, const Role& role, ast::Block code) const {
    if (role.size() == 1 || code.empty()) return code;
    return {ast::when(is_thread(thread), std::move(code))};
  }

  LoweredRole lower_role(const Role& role) {
    const Thread& thread = context_.test.threads[index(role.front())];
    const auto report = [&](ThreadLowering& lowering) { return store_registers(role, lowering); };
    ThreadLowering lowering(context_, thread, report);
    LoweredRole lowered{&role};
    for (const Phase& phase : split_at_barriers(context_.test, thread)) {
      lowered.phases.push_back({structure(phase.code, lowering), phase.then});
    }
    ast::append(lowered.phases.back().code, report(lowering));
    ast::append(prologue_, lowering.initialise());
    return lowered;
  }

  ast::Block store_registers(const Role& role, ThreadLowering& lowering) const {
    ast::Block block;
    for (const ThreadId thread : role) {
      ast::Block stores;
      for (const Variable& variable : context_.layout.observed()) {
        const auto* named = std::get_if<ThreadRegister>(&variable);
        if (!named || named->thread != thread) continue;
        stores.push_back(ast::store(context_.layout.result(variable), lowering.local(named->id)));
      }
      ast::append(block, only_in(thread, role, std::move(stores)));
    }
    return block;
  }

  // A location's first thread initialises and collects it. Where other threads use it too, a
  // barrier separates that from the test, before its first access or after its last.
  void add_workgroup_memory(std::vector<LoweredRole>& roles) {
    std::vector<ast::Block> before(roles.size());
    std::vector<ast::Block> after(roles.size());
    bool shares_initial = false;
    bool shares_final = false;
    for (std::size_t i = 0; i < roles.size(); ++i) {
      for (const ThreadId thread : *roles[i].role) {
        ast::append(before[i], only_in(thread, *roles[i].role, initialise(thread, shares_initial)));
        ast::append(after[i], only_in(thread, *roles[i].role, collect(thread, shares_final)));
      }
    }
    const Instruction barrier{
        .opcode = Opcode::control_barrier,
        .scope = Scope::workgroup,
        .semantics = {Order::acquire_release, {StorageClass::workgroup}, true, true}};
    for (std::size_t i = 0; i < roles.size(); ++i) {
      std::deque<LoweredPhase>& phases = roles[i].phases;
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
    const Usage& usage = context_.layout.usage(location);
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
    for (std::size_t i = 0; i < context_.test.locations.size(); ++i) {
      const auto location = static_cast<LocationId>(i);
      if (!looks_after(thread, location, is_shared)) continue;
      const auto reference = static_cast<ReferenceId>(
          std::ranges::find(context_.test.references, location, &Reference::location) -
          context_.test.references.begin());
      block.push_back(non_private(
          ast::store(context_.layout.place(reference), context_.test.locations[i].initial)));
    }
    return block;
  }

  ast::Block collect(ThreadId thread, bool& is_shared) {
    ast::Block block;
    for (const Variable& variable : context_.layout.observed()) {
      const auto* reference = std::get_if<ReferenceId>(&variable);
      if (!reference ||
          !looks_after(thread, context_.test.references[index(*reference)].location, is_shared)) {
        continue;
      }
      const ast::LocalId value =
          context_.shader.add_local(fmt::format("final{}", index(*reference)));
      block.push_back(non_private(ast::load(value, context_.layout.place(*reference))));
      block.push_back(ast::store(context_.layout.result(variable), value));
    }
    return block;
  }

  // Takes the role's next phase.
  Arm arm_for(LoweredRole& lowered) const {
    const Role& role = *lowered.role;
    Arm arm{is_thread(role.front()), std::move(lowered.phases.front().code)};
    lowered.phases.pop_front();
    std::string names;
    for (const ThreadId thread : role) {
      if (thread != role.front()) {
        arm.condition = {ast::Operation::either, *arm.condition, is_thread(thread)};
      }
      names += fmt::format("{}P{}", names.empty() ? "" : ", ",
                           context_.test.threads[index(thread)].number);
    }
    if (self_.positions == role.size()) arm.condition.reset();
    if (!arm.code.empty()) arm.code.insert(arm.code.begin(), ast::Comment{names});
    return arm;
  }

  // The workgroup is lowered as one more thread, in which an opcode that no shader has stands for
  // each chain of roles.
  ast::Block run_workgroup(std::vector<LoweredRole>& roles) {
    constexpr Opcode run_chain = Opcode::available_to_device;
    std::vector<Instruction> code;
    std::vector<ast::Block> chains;
    while (!roles.front().phases.empty()) {
      const std::optional<Instruction> then = roles.front().phases.front().then;
      std::vector<Arm> arms;
      arms.reserve(roles.size());
      for (LoweredRole& lowered : roles) arms.push_back(arm_for(lowered));
      if (ast::Block chain = if_else_chain(std::move(arms)); !chain.empty()) {
        code.push_back({.opcode = run_chain, .value = static_cast<Value>(chains.size())});
        chains.push_back(std::move(chain));
      }
      if (then) code.push_back(*then);
    }
    const bool is_straight = std::ranges::none_of(code, &Instruction::jumps);
    ThreadLowering lowering(context_, context_.test.threads[index(roles.front().role->front())],
                            {});
    ast::Block block = structure(code, lowering, [&](const Instruction& each, ast::Block& into) {
      if (each.opcode != run_chain) return lowering.lower(each, into);
      ast::Block& chain = chains[std::get<Value>(each.value)];
      ast::append(into, is_straight ? std::exchange(chain, {}) : chain);
    });
    ast::append(prologue_, lowering.initialise());
    return block;
  }

  const LoweringContext& context_;
  const ThreadMap& threads_;
  const InvocationId& self_;
  ast::Block prologue_;
};

}  // namespace

ast::Expression pixel_quad() { return ast::Expression(ast::Builtin::pixel_x) / 2; }

InvocationId draw_quads(const Test& test, const ThreadMap& threads, std::uint32_t quads,
                        const ast::Expression& subgroup, DispatchBuilder& builder) {
  builder.set_grid(quads, quad_lanes);
  std::vector<std::uint8_t>& coverage = builder.dispatch.quad_coverage;
  coverage.assign(quads, (1U << quad_lanes) - 1);
  for (std::size_t i = 0; i < test.threads.size(); ++i) {
    if (!test.threads[i].starts_as_helper) continue;
    const auto [workgroup, first, lane] = threads.invocations[i];
    for (std::uint32_t quad = first; quad < quads; quad += threads.subgroups)
      coverage[quad] &= ~(1U << lane);
  }
  const ast::Expression lane =
      ast::Expression(ast::Builtin::pixel_x) % 2 + ast::Expression(ast::Builtin::pixel_y) * 2U;
  const ast::LocalId position = builder.shader.add_local("position");
  builder.shader.main.push_back(ast::Assign{position, subgroup * quad_lanes + lane});
  return {.position = position, .positions_per_subgroup = quad_lanes};
}

// A driver may shade a vertex more than once, as a tiler does when it bins. So each invocation
// claims its vertex, with a relaxed atomic that orders nothing. A claim that succeeds reads 1,
// since SwiftShader's spare lanes read 0 from every atomic. The draw is of whole triangles.
void draw_vertices(std::uint32_t vertices, ast::Block code, DispatchBuilder& builder) {
  constexpr std::uint32_t corners = 3;
  std::vector<std::uint32_t> claims(vertices, 1);
  claims.resize((vertices + corners - 1) / corners * corners);
  builder.set_grid(claims.size(), 1);
  const ast::LocalId was_free = builder.shader.add_local("was_free");
  builder.shader.main.push_back(ast::Access{
      .opcode = Opcode::read_modify_write,
      .place = {builder.add_buffer("claims", std::move(claims)).second, ast::Builtin::vertex},
      .sharing = Sharing::atomic,
      .result = was_free,
      .value = 0U});
  builder.shader.main.push_back(ast::when(ast::equal(was_free, 1U), std::move(code)));
}

SkipReason check_roles(const Test& test, std::span<const Variable> observed, const RoleOrder& order,
                       const ThreadMap& threads, std::uint32_t subgroup_size) {
  const bool in_quads = properties_of(test.stage).has_quads;
  if (const std::uint32_t lanes = in_quads ? quad_lanes : subgroup_size; threads.lanes > lanes) {
    return fmt::format("{} threads share a {}, which has {} invocations", threads.lanes,
                       in_quads ? "quad" : "subgroup", lanes);
  }
  for (const ThreadId thread : std::views::join(order)) {
    for (const Variable& variable : observed) {
      const auto* named = std::get_if<ThreadRegister>(&variable);
      if (!named || named->thread != thread) continue;
      if (!is_assigned_as_a_helper(test.threads[index(thread)], named->id)) continue;
      return name_of(test, variable) + " belongs to a helper invocation, which cannot store it";
    }
  }
  return std::nullopt;
}

ast::Block lower_roles(const LoweringContext& context, const RoleOrder& order,
                       const ThreadMap& threads, const InvocationId& self) {
  return RoleLowering(context, threads, self).lower(order);
}

}  // namespace litmus::generators
