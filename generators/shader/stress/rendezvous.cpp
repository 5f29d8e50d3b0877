// One compare-exchange settles for every workgroup whether the test runs, so none can spin on a
// writer that has given up. Like the rest of the frame, this orders none of the test's accesses.
#include "generators/shader/stress/rendezvous.h"

#include "generators/shader/stress/arrangement.h"

namespace litmus::generators {
namespace {

enum Decision : std::uint32_t { undecided, called_off, go };

// Polls. With this start, a spinner whose loop is gone is done before the writer begins.
constexpr std::uint32_t head_start = 4096;

ast::Block poll(const ast::Place& word, ast::LocalId seen, const ast::Expression& until,
                std::uint32_t limit, ast::LocalId polls) {
  return {ast::Assign{polls, 0U},
          ast::Loop{{ast::relaxed_atomic(ast::load(seen, word)),
                     ast::when({ast::Operation::either, until, ast::at_least(polls, limit)},
                               {ast::Jump::leave_loop}),
                     ast::Assign{polls, ast::Expression(polls) + 1U}}}};
}

ast::Access update(const ast::Place& word, Operator op, ast::Expression value, ast::LocalId old) {
  return {.opcode = Opcode::read_modify_write,
          .place = word,
          .sharing = Sharing::atomic,
          .op = op,
          .result = old,
          .value = std::move(value),
          .expected = undecided};
}

}  // namespace

ast::Block once_all_are_running(const Rendezvous& rendezvous, ast::Block test,
                                DispatchBuilder& builder) {
  const ast::ViewId view =
      builder.add_buffer("rendezvous", std::vector<std::uint32_t>(2 * line_words)).second;
  const ast::Place arrivals{view, 0U};
  const ast::Place settled{view, line_words};
  const ast::LocalId arrived = builder.shader.add_local("arrived");
  const ast::LocalId decision = builder.shader.add_local("decision");
  const ast::LocalId polls = builder.shader.add_local("wait");
  const ast::Expression all_arrived = ast::at_least(arrived, rendezvous.workgroups);

  ast::Block lead = poll(arrivals, arrived, all_arrived, rendezvous.patience, polls);
  lead.push_back(
      ast::when(all_arrived, {update(settled, Operator::compare_exchange, go, decision)}));
  ast::Block follow =
      poll(settled, decision, ast::less(undecided, decision), rendezvous.patience, polls);
  ast::append(follow, poll(settled, decision, ast::less(decision, go), head_start, polls));

  ast::Block block{ast::when(ast::equal(ast::Builtin::invocation, 0U),
                             {update(arrivals, Operator::add, 1U, arrived),
                              ast::If{rendezvous.spins, std::move(lead), std::move(follow)}}),
                   ast::Barrier{.is_control = true},
                   update(settled, Operator::compare_exchange, called_off, decision),
                   ast::when(ast::equal(decision, go), std::move(test))};

  // lavapipe 22.3 counts the iterations of all loops together. Once it has cut one, every later
  // loop runs just once, and this one then counts no further than if the test were called off.
  ast::append(block, {ast::Assign{polls, 0U},
                      ast::Loop{{ast::when(ast::at_least(polls, decision), {ast::Jump::leave_loop}),
                                 ast::Assign{polls, ast::Expression(polls) + 1U}}},
                      ast::when(ast::less(polls, go),
                                {ast::relaxed_atomic(ast::store(rendezvous.gave_up, 1U))})});
  return block;
}

}  // namespace litmus::generators
