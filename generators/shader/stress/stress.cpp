// The frame around the instances. It uses only private accesses, relaxed atomics and a control
// barrier without semantics, so it gives the test's own accesses no order.
#include "generators/shader/stress/stress.h"

#include <algorithm>

#include "generators/shader/lowering/roles.h"
#include "generators/shader/stress/arrangement.h"
#include "generators/shader/stress/rendezvous.h"
#include "generators/shader/stress/written_spins.h"
#include "litmus/shader_stage.h"

namespace litmus::generators {
namespace {

using ast::Block;
using ast::Builtin;
using ast::Expression;
using ast::LocalId;

constexpr std::uint32_t idle = ~0U;

bool demotes(const Thread& thread) {
  return std::ranges::count(thread.instructions, Opcode::demote, &Instruction::opcode) != 0;
}

bool has_subgroup_scope(const Thread& thread) {
  return std::ranges::any_of(thread.instructions, [](const Instruction& each) {
    const bool is_control = each.opcode == Opcode::control_barrier;
    const bool has_scope =
        is_control || each.opcode == Opcode::memory_barrier || each.sharing == Sharing::atomic;
    return (has_scope && each.scope == Scope::subgroup) ||
           (is_control && each.execution_scope == Scope::subgroup);
  });
}

SkipReason check_memory_model(const Test& test, const Capacity& capacity) {
  if (capacity.takes(test.memory_model)) return std::nullopt;
  return test.memory_model == MemoryModel::opencl
             ? "a Vulkan device runs no OpenCL kernels; run it on an OpenCL device, as with "
               "--device pocl, or on the interpreter"
             : "an OpenCL device runs only kernels; run it on a Vulkan device or on the "
               "interpreter";
}

class StressFrame {
 public:
  StressFrame(const Test& test, std::span<const Variable> observed, const RoleOrder& order,
              const ThreadMap& threads, const Arrangement& arrangement, std::uint32_t subgroup_size,
              const Spinners& spinners)
      : test_(test),
        spinners_(spinners),
        order_(order),
        threads_(threads),
        arrangement_(arrangement),
        stress_(arrangement_.stress),
        tables_(arrangement_),
        builder_(test),
        layout_(test, observed,
                {arrangement_.instances(), stress_.rounds * arrangement_.side_by_side(),
                 stress_.stride, 1},
                builder_),
        status_words_(1 + threads_.workgroups * positions()) {
    std::tie(schedule_memory_, schedule_) =
        add_zeros("schedule", tables_.words + 1, ast::Use::read_only);
    std::tie(status_memory_, status_) =
        add_zeros("status", status_words_ * arrangement_.instances());
    token_ = look_up(builder_.shader.main, "token", tables_.words);
    switch (test.stage) {
      case ShaderStage::compute: frame_workgroups(subgroup_size); break;
      case ShaderStage::fragment: frame_quads(); break;
      case ShaderStage::vertex: frame_vertices(); break;
    }
  }

  Result<StressDispatch> assemble(Route route) && {
    StressPlan plan{.arrangement = arrangement_,
                    .schedule = schedule_memory_,
                    .token = {schedule_memory_, tables_.words},
                    .observed = layout_.columns(),
                    .gave_up = {{status_memory_, 0}, status_words_}};
    for (const Invocation& each : marked_invocations()) {
      const std::uint32_t word =
          1 + each.workgroup * positions() + each.subgroup * lanes() + each.lane;
      plan.marks.push_back({{status_memory_, word}, status_words_});
    }
    std::string source = is_kernel() ? builder_.opencl_c().value() : "";
    return std::move(builder_).assemble(route).map([&](Dispatch dispatch) {
      return StressDispatch{std::move(dispatch), std::move(plan), std::move(source)};
    });
  }

 private:
  bool is_kernel() const { return test_.memory_model == MemoryModel::opencl; }
  bool has_quads() const { return properties_of(test_.stage).has_quads; }
  std::uint32_t lanes() const { return has_quads() ? quad_lanes : threads_.lanes; }
  std::uint32_t positions() const { return threads_.subgroups * lanes(); }

  // A helper cannot store, so the covered lanes of its quad vouch for it, idle ones included.
  std::vector<Invocation> marked_invocations() const {
    if (!has_quads()) return threads_.invocations;
    const std::vector<std::uint8_t>& coverage = builder_.dispatch.quad_coverage;
    std::vector<Invocation> covered;
    for (std::uint32_t quad = 0; quad < threads_.subgroups; ++quad) {
      for (std::uint32_t lane = 0; lane < quad_lanes; ++lane) {
        if (coverage[quad] >> lane & 1) covered.push_back({.subgroup = quad, .lane = lane});
      }
    }
    return covered;
  }

  std::pair<MemoryId, ast::ViewId> add_zeros(const char* name, std::uint32_t words,
                                             ast::Use use = ast::Use::read_write) {
    return builder_.add_buffer(name, std::vector<std::uint32_t>(words), use);
  }

  LocalId let(Block& block, std::string name, Expression value) {
    const LocalId local = builder_.shader.add_local(std::move(name));
    block.push_back(ast::Assign{local, std::move(value)});
    return local;
  }

  LocalId look_up(Block& block, const char* name, Expression entry) {
    const LocalId local = builder_.shader.add_local(name);
    block.push_back(ast::load(local, {schedule_, std::move(entry)}));
    return local;
  }

  static ast::If leave_if(Expression condition) {
    return ast::when(std::move(condition), {ast::Jump::leave_loop});
  }

  static ast::Assign increment(LocalId local) { return {local, Expression(local) + 1U}; }

  Block run_instance(const InvocationId& self, const Expression& instance) {
    SpinBound bound{stress_.spin_limit, {status_, instance * status_words_}};
    if (!arrangement_.has_written_spins) {
      return lower_roles({test_, layout_, builder_.shader, bound}, order_, threads_, self);
    }
    bound.only.emplace();
    for (const ThreadId id : spinners_.bounded)
      bound.only->push_back(test_.threads[index(id)].number);
    Expression spins = ast::equal(self.workgroup, idle);
    for (const ThreadId id : spinners_.as_written) {
      spins = {ast::Operation::either, spins,
               ast::equal(self.workgroup, threads_.invocations[index(id)].workgroup)};
    }
    return once_all_are_running(
        {threads_.workgroups, stress_.writer_patience, spins, bound.gave_up},
        lower_roles({test_, layout_, builder_.shader, bound}, order_, threads_, self), builder_);
  }

  void frame_quads() {
    Block& main = builder_.shader.main;
    const LocalId instance = look_up(main, "instance", pixel_quad());
    const InvocationId self =
        draw_quads(test_, threads_, tables_.words, pixel_quad() % threads_.subgroups, builder_);
    ast::append(main, layout_.locate(instance, 0U));
    Block roles = run_instance(self, instance);
    // No store has any effect after a demote.
    const bool marks_first = std::ranges::any_of(test_.threads, demotes);
    roles.insert(marks_first ? roles.begin() : roles.end(), mark(self, instance));
    ast::append(main, std::move(roles));
  }

  void frame_vertices() {
    Block code;
    const LocalId instance = look_up(code, "instance", Builtin::vertex);
    const InvocationId self{
        .position = let(code, "position", Expression(Builtin::vertex) % threads_.subgroups)};
    ast::append(code, layout_.locate(instance, 0U));
    ast::append(code, run_instance(self, instance));
    code.push_back(mark(self, instance));
    draw_vertices(tables_.words, std::move(code), builder_);
  }

  // An OpenCL device need not have subgroups, and one that does sizes them for each kernel. They
  // promise nothing to a test with no subgroup scope, so there any run of work-items stands for
  // one.
  void choose_subgroups(std::uint32_t size) {
    if (!is_kernel()) return;
    if (std::ranges::any_of(test_.threads, has_subgroup_scope)) {
      builder_.dispatch.subgroup_size = size;
      return;
    }
    real_subgroup_ = Expression(Builtin::invocation) / size;
    real_lane_ = Expression(Builtin::invocation) % size;
  }

  void frame_workgroups(std::uint32_t subgroup_size) {
    choose_subgroups(subgroup_size);
    builder_.set_grid(tables_.permutations,
                      stress_.subgroup_copies * threads_.subgroups * subgroup_size);
    if (stress_.scratch_before || stress_.scratch_workgroups) {
      scratch_ = add_zeros("scratch", stress_.scratch_lines * line_words).second;
    }
    Block& main = builder_.shader.main;
    const LocalId membership = look_up(main, "membership", Builtin::workgroup);
    if (stress_.scratch_workgroups == 0) {
      ast::append(main, run_rounds(membership));
      return;
    }
    main.push_back(ast::If{ast::less(membership, stress_.teams * threads_.workgroups),
                           run_rounds(membership), scratch_traffic(stress_.scratch_during)});
  }

  Block run_rounds(const Expression& membership) {
    Block block;
    const LocalId team = let(block, "team", membership / threads_.workgroups);
    const LocalId round = let(block, "round_number", 0U);
    const LocalId polls = let(block, "polls", 0U);

    Block body;
    const InvocationId self =
        identify(body, membership % threads_.workgroups, Expression(round) + team);
    const LocalId partner = look_up(body, "partner", partner_entry_);
    const LocalId team_round = let(body, "team_round", Expression(team) * stress_.rounds + round);
    const LocalId instance =
        let(body, "instance", Expression(team_round) * arrangement_.side_by_side() + partner);
    ast::append(
        body, layout_.locate(instance, Expression(round) * arrangement_.side_by_side() + partner));
    if (stress_.patience) ast::append(body, spin_barrier(team_round, polls));
    if (stress_.scratch_before) ast::append(body, scratch_traffic(stress_.scratch_before));
    ast::append(body, run_instance(self, instance));
    body.push_back(ast::when(less(self.position, idle), {mark(self, instance)}));
    if (arrangement_.has_written_spins) {
      ast::append(block, std::move(body));
      return block;
    }
    body.insert(body.begin(), leave_if(ast::at_least(round, stress_.rounds)));
    body.push_back(increment(round));
    block.push_back(ast::Loop{std::move(body)});
    return block;
  }

  ast::Access mark(const InvocationId& self, const Expression& instance) const {
    const Expression slot = self.workgroup * positions() + self.position;
    return ast::store({status_, instance * status_words_ + slot + 1U}, token_);
  }

  // The ids follow from the subgroup's and the lane's own numbers, so they are right whatever size
  // the driver gives a subgroup. If that leaves a thread with no invocation, its instance is never
  // finished.
  InvocationId identify(Block& block, const Expression& member, const Expression& turn) {
    const Expression permutation =
        let(block, "permutation",
            turn % ScheduleTables::permutation_count * tables_.permutation_words +
                tables_.permutations);
    const LocalId workgroup = look_up(block, "workgroup", permutation + member);
    const LocalId subgroup = look_up(
        block, "subgroup", permutation + threads_.workgroups + real_subgroup_ % threads_.subgroups);
    const LocalId rotation =
        look_up(block, "rotation", permutation + (tables_.permutation_words - 1));

    const Expression subgroup_copy = real_subgroup_ / threads_.subgroups;
    const Expression lane_copy = real_lane_ / threads_.lanes;
    const Expression is_idle{ast::Operation::either,
                             at_least(subgroup_copy, stress_.subgroup_copies),
                             at_least(lane_copy, stress_.lane_copies)};
    const LocalId copy =
        let(block, "copy", select(is_idle, 0U, subgroup_copy * stress_.lane_copies + lane_copy));
    const LocalId position = let(
        block, "position",
        select(is_idle, idle,
               Expression(subgroup) * threads_.lanes + (real_lane_ + rotation) % threads_.lanes));
    partner_entry_ =
        (Expression(workgroup) * threads_.subgroups + subgroup) * arrangement_.side_by_side() +
        copy + tables_.partners;
    return {workgroup, position, threads_.lanes};
  }

  // A team's workgroups leave in groups of `quorum`, since no more of them may be running.
  Block spin_barrier(const Expression& team_round, LocalId polls) {
    const ast::Place counter{
        add_zeros("arrivals", stress_.teams * stress_.rounds * line_words).second,
        team_round * line_words};
    const LocalId arrived = builder_.shader.add_local("arrived");
    Block wait{ast::Access{.opcode = Opcode::read_modify_write,
                           .place = counter,
                           .sharing = Sharing::atomic,
                           .op = Operator::add,
                           .result = arrived,
                           .value = 1U}};
    const Expression group_end = (Expression(arrived) / stress_.quorum + 1U) * stress_.quorum;
    const LocalId awaited =
        let(wait, "awaited",
            select(less(group_end, threads_.workgroups), group_end, threads_.workgroups));
    wait.push_back(ast::Loop{{ast::relaxed_atomic(ast::load(arrived, counter)),
                              leave_if({ast::Operation::either, ast::at_least(arrived, awaited),
                                        ast::at_least(polls, stress_.patience)}),
                              increment(polls)}});
    Block block{ast::when(ast::equal(Builtin::invocation, 0U), std::move(wait))};
    // With no barrier, a processor would run all of one work-item's rounds before the next one's.
    if (stress_.subgroup_copies * threads_.subgroups > 1 || is_kernel()) {
      block.push_back(ast::Barrier{.is_control = true});
    }
    return block;
  }

  Block scratch_traffic(std::uint32_t pairs) {
    Block block;
    const auto fresh = [&](const char* name) {
      return let(block, name + std::to_string(builder_.shader.locals.size()), 0U);
    };
    const LocalId step = fresh("step");
    const LocalId seen = fresh("seen");
    const LocalId sum = fresh("sum");
    const auto word = [&](const Expression& offset) {
      return ast::Place{scratch_,
                        (offset + Builtin::workgroup) % stress_.scratch_lines * line_words +
                            Expression(Builtin::invocation) % line_words};
    };
    Block body{leave_if(ast::at_least(step, pairs))};
    for (const std::uint32_t i : {0U, 1U}) {
      const ast::Place place = word(Expression(step) + i);
      const bool stores = stress_.scratch_pattern >> i & 1;
      body.push_back(
          ast::relaxed_atomic(stores ? ast::store(place, step) : ast::load(seen, place)));
      if (!stores) body.push_back(ast::Assign{sum, Expression(sum) + seen});
    }
    body.push_back(increment(step));
    block.push_back(ast::Loop{std::move(body)});
    block.push_back(ast::relaxed_atomic(ast::store(word(0U), sum)));  // keeps the loads alive
    return block;
  }

  const Test& test_;
  const Spinners& spinners_;  // empty, unless some run as written
  const RoleOrder& order_;
  const ThreadMap& threads_;
  const Arrangement& arrangement_;
  const Stress& stress_;
  ScheduleTables tables_;
  DispatchBuilder builder_;
  Layout layout_;
  std::uint32_t status_words_;  // for each instance: whether it gave up, then its marks
  MemoryId schedule_memory_{};
  MemoryId status_memory_{};
  ast::ViewId schedule_{};
  ast::ViewId status_{};
  ast::ViewId scratch_{};
  LocalId token_{};
  Expression real_subgroup_ = Builtin::subgroup;
  Expression real_lane_ = Builtin::lane;
  Expression partner_entry_;  // where the schedule says which instance the invocation joins
};

Result<StressDispatch> emit_frame(const Test& runnable, std::span<const Variable> observed,
                                  const RoleOrder& order, const Spinners& spinners,
                                  const Stress& stress, const Capacity& capacity, Route route) {
  const ThreadMap threads(runnable);
  SkipReason reason = check_memory_model(runnable, capacity);
  if (!reason) reason = check_roles(runnable, observed, order, threads, capacity.subgroup_size);
  if (reason) return unsupported(Finding::Stage::emit, *reason);
  return arrange(runnable, threads, observed.size(), stress, capacity)
      .and_then([&](Arrangement fitted) {
        fitted.has_written_spins = !spinners.as_written.empty();
        return StressFrame(runnable, observed, order, threads, fitted, capacity.subgroup_size,
                           spinners)
            .assemble(route);
      });
}

}  // namespace

Result<StressDispatch> emit_stress(const Test& runnable, std::span<const Variable> observed,
                                   const RoleOrder& order, const Stress& stress,
                                   const Capacity& capacity, Route route) {
  return emit_frame(runnable, observed, order, {}, stress, capacity, route);
}

Result<StressDispatch> emit_written_spins(const Test& runnable, std::span<const Variable> observed,
                                          const Spinners& spinners, const Stress& stress,
                                          const Capacity& capacity, Route route) {
  // Instances in the lanes of one subgroup would wait for each other's spins too.
  const Stress alone{.lane_copies = 1,
                     .stride = stress.stride,
                     .spin_limit = stress.spin_limit,
                     .writer_patience = stress.writer_patience};
  return emit_frame(runnable, observed, role_orders(runnable).front(), spinners, alone, capacity,
                    route);
}

}  // namespace litmus::generators
