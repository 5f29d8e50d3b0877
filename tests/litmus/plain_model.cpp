#include "tests/litmus/plain_model.h"

#include <algorithm>
#include <array>
#include <functional>
#include <map>

#include "litmus/arithmetic.h"

namespace litmus::testing {
namespace {

struct PlainEvent : Instruction {
  std::size_t thread = 0;
  Value read = 0;
  Value written = 0;
};

// One thread, run on values that it is told.
struct Trace {
  std::size_t thread = 0;
  std::size_t next = 0;
  int back_jumps = 0;
  std::map<RegisterId, Value> registers;
  std::vector<PlainEvent> events;

  Value value_of(const Operand& operand) {
    const auto* id = std::get_if<RegisterId>(&operand);
    return id != nullptr ? registers[*id] : std::get<Value>(operand);
  }

  void jump(const std::vector<Instruction>& code, LabelId label) {
    const std::size_t target =
        std::ranges::find_if(code,
                             [&](const Instruction& each) {
                               return each.opcode == Opcode::label && each.label == label;
                             }) -
        code.begin();
    if (target < next) ++back_jumps;
    next = target;
  }

  // False once the thread has looped too often.
  bool step(const Test& test, Value read) {
    const std::vector<Instruction>& code = test.threads[thread].instructions;
    PlainEvent event{code[next++], thread, read};
    const Value value = value_of(event.value);
    const Value second = value_of(event.second);
    event.written = event.reads() ? apply(event.op, read, value) : value;
    if (event.op == Operator::compare_exchange && read != second) event.opcode = Opcode::load;
    if (event.reads()) registers[event.result] = read;
    if (event.opcode == Opcode::compute) registers[event.result] = apply(event.op, value, second);
    if (event.opcode == Opcode::jump ||
        (event.opcode == Opcode::branch && compare(event.comparison, value, second))) {
      jump(code, event.label);
    }
    if (event.opcode == Opcode::load && event.semantics.order == Order::release)
      event.semantics = {};
    if (event.opcode < Opcode::compute) events.push_back(event);
    return back_jumps <= 2;
  }
};

void collect_traces(const Test& test, const Trace& trace, std::vector<Trace>& traces) {
  const std::vector<Instruction>& code = test.threads[trace.thread].instructions;
  if (trace.next == code.size()) {
    traces.push_back(trace);
    return;
  }
  for (Value read = 0; read < (code[trace.next].reads() ? plain_value_count : 1); ++read) {
    if (Trace longer = trace; longer.step(test, read)) collect_traces(test, longer, traces);
  }
}

struct Pairs {
  std::array<std::uint32_t, 32> rows{};

  bool has(std::size_t a, std::size_t b) const { return (rows[a] >> b & 1) != 0; }
  void add(std::size_t a, std::size_t b) { rows[a] |= 1U << b; }
  bool is_reflexive_anywhere() const {
    for (std::size_t a = 0; a < rows.size(); ++a) {
      if (has(a, a)) return true;
    }
    return false;
  }

  friend Pairs operator|(Pairs x, const Pairs& y) {
    for (std::size_t a = 0; a < x.rows.size(); ++a) x.rows[a] |= y.rows[a];
    return x;
  }
  friend Pairs operator&(Pairs x, const Pairs& y) {
    for (std::size_t a = 0; a < x.rows.size(); ++a) x.rows[a] &= y.rows[a];
    return x;
  }
  friend Pairs operator*(const Pairs& x, const Pairs& y) {  // composition
    Pairs result;
    for (std::size_t a = 0; a < x.rows.size(); ++a) {
      for (std::size_t b = 0; b < 32 && x.rows[a] >> b != 0; ++b) {
        if (x.has(a, b)) result.rows[a] |= y.rows[b];
      }
    }
    return result;
  }
  Pairs closure() const {
    const Pairs longer = *this | *this * *this;
    return longer.rows == rows ? longer : longer.closure();
  }
};

class PlainExecution {
 public:
  PlainExecution(const Test& test, const std::vector<Trace>& traces, bool chains)
      : test_(test), chains_(chains) {
    for (const Trace& trace : traces) e_.insert(e_.end(), trace.events.begin(), trace.events.end());
    source_.resize(e_.size());
  }

  // Calls `found` for each consistent choice of reads-from and modification order.
  void enumerate(const std::function<void()>& found, std::size_t read = 0) {
    if (read == e_.size()) {
      order_writes(found);
      return;
    }
    source_[read].reset();
    if (!e_[read].reads() || test_.locations[location(read)].initial == e_[read].read) {
      enumerate(found, read + 1);
    }
    for (std::size_t write = 0; write < e_.size() && e_[read].reads(); ++write) {
      if (!e_[write].writes() || !same_location(write, read)) continue;
      source_[read] = write;
      if (e_[write].written == e_[read].read) enumerate(found, read + 1);
    }
  }

  bool is_racy() const {
    return where([&](auto a, auto b) {
             return same_location(a, b) && (e_[a].writes() || e_[b].writes()) && !mutual(a, b) &&
                    !locord_.has(a, b) && !locord_.has(b, a);
           }).rows != Pairs{}.rows;
  }

  std::set<Value> final_values(std::size_t wanted) const {
    std::set<Value> values;
    const Pairs overwritten = (mo_ | locord_) * only([&](auto a) { return e_[a].writes(); });
    for (std::size_t a = 0; a < e_.size(); ++a) {
      if (e_[a].writes() && location(a) == wanted && overwritten.rows[a] == 0) {
        values.insert(e_[a].written);
      }
    }
    return values.empty() ? std::set{test_.locations[wanted].initial} : values;
  }

 private:
  using Id = std::size_t;

  template <typename Holds>
  Pairs where(Holds holds) const {
    Pairs pairs;
    for (Id a = 0; a < e_.size(); ++a) {
      for (Id b = 0; b < e_.size(); ++b) {
        if (holds(a, b)) pairs.add(a, b);
      }
    }
    return pairs;
  }
  template <typename Holds>
  Pairs only(Holds holds) const {
    return where([&](Id a, Id b) { return a == b && holds(a); });
  }

  std::size_t location(Id a) const {
    return index(test_.references[index(e_[a].reference)].location);
  }
  bool same_location(Id a, Id b) const {
    return a != b && e_[a].accesses_memory() && e_[b].accesses_memory() &&
           location(a) == location(b);
  }
  bool same_reference(Id a, Id b) const { return e_[a].reference == e_[b].reference; }
  bool po(Id a, Id b) const { return a < b && e_[a].thread == e_[b].thread; }
  bool together(Id a, Id b, Scope scope) const {
    return share_instance(test_.threads[e_[a].thread].placement,
                          test_.threads[e_[b].thread].placement, scope);
  }
  bool in_scope(Id a, Id b) const { return together(a, b, std::min(e_[a].scope, e_[b].scope)); }
  bool is(Id a, Sharing sharing) const {
    return e_[a].accesses_memory() && e_[a].sharing >= sharing;
  }
  bool mutual(Id a, Id b) const {
    return same_location(a, b) && same_reference(a, b) && is(a, Sharing::atomic) &&
           is(b, Sharing::atomic) && in_scope(a, b);
  }
  bool is_fence(Id a) const {
    return e_[a].opcode == Opcode::memory_barrier || e_[a].opcode == Opcode::control_barrier;
  }
  bool releases(Id a) const { return e_[a].semantics.releases() && e_[a].opcode != Opcode::load; }
  bool acquires(Id a) const { return e_[a].semantics.acquires(); }
  bool names(Id a, Id access) const { return e_[a].semantics.classes.contains(e_[access].storage); }

  // Orders one pair after another. It gives up at a cycle that needs no location order, which only
  // saves time.
  void order_writes(const std::function<void()>& found) {
    const Pairs rf = where([&](Id w, Id r) { return source_[r] == w; });
    if ((mo_ | rf | from_reads(mo_)).closure().is_reflexive_anywhere()) return;
    for (Id a = 0; a < e_.size(); ++a) {
      for (Id b = 0; b < a && e_[a].writes(); ++b) {
        if (!e_[b].writes() || mo_.has(a, b) || mo_.has(b, a) || !mutual(a, b)) continue;
        const Pairs before = mo_;
        for (const auto& [first, second] : {std::pair(a, b), std::pair(b, a)}) {
          mo_.add(first, second);
          order_writes(found);
          mo_ = before;
        }
        return;
      }
    }
    if (is_consistent(rf)) found();
  }

  Pairs from_reads(const Pairs& write_order) const {
    return where([&](Id r, Id w) {
      return e_[r].reads() && e_[w].writes() && same_location(r, w) &&
             (!source_[r] || write_order.has(*source_[r], w));
    });
  }

  Pairs release_sequences() const {
    const Pairs indirect = mo_ * mo_.closure();
    const Pairs next =
        where([&](Id a, Id b) { return mo_.has(a, b) && !indirect.has(a, b) && e_[b].reads(); });
    Pairs sequences;
    for (Id head = 0; head < e_.size(); ++head) {
      if (!e_[head].writes() || !is(head, Sharing::atomic)) continue;
      const Pairs may_belong = only([&](Id b) {
        const bool reads_later_store =
            source_[b] && mo_.has(head, *source_[b]) && !e_[*source_[b]].reads();
        return mutual(head, b) && !reads_later_store;
      });
      sequences.rows[head] = (next * may_belong).closure().rows[head];
      sequences.add(head, head);
    }
    return sequences;
  }

  Pairs synchronizes_with(const Pairs& rf) const {
    const Pairs mutually_ordered = where([&](Id a, Id b) { return mutual(a, b); });
    const Pairs by_atomics =
        where([&](Id a, Id x) {
          return releases(a) && (a == x || (is_fence(a) && po(a, x) && names(a, x)));
        }) *
        (release_sequences() * (rf & mutually_ordered) & mutually_ordered) * where([&](Id y, Id b) {
          return acquires(b) && (b == y || (is_fence(b) && po(y, b) && names(b, y)));
        });
    const Pairs by_control =
        where([&](Id a, Id c) { return is_fence(a) && releases(a) && (a == c || po(a, c)); }) *
        where([&](Id c, Id d) {
          return c != d && e_[c].opcode == Opcode::control_barrier &&
                 e_[d].opcode == e_[c].opcode && e_[c].barrier == e_[d].barrier &&
                 together(c, d, e_[c].execution_scope);
        }) *
        where([&](Id d, Id b) { return is_fence(b) && acquires(b) && (b == d || po(d, b)); });
    return (by_atomics | by_control) & where([&](Id a, Id b) { return in_scope(a, b); });
  }

  Pairs happens_before(const Pairs& sw, const Pairs& ssw) const {
    Pairs hb = where([&](Id a, Id b) { return po(a, b); });
    for (unsigned bits = 1; bits < 4; ++bits) {
      const StorageClasses sc = StorageClasses::from_bits(bits);
      const auto has_all = [&](Id a) { return e_[a].semantics.classes.contains_all(sc); };
      const auto is_ordered = [&](Id a) {
        return has_all(a) || (e_[a].accesses_memory() && sc.contains(e_[a].storage));
      };
      hb = hb | where([&](Id a, Id b) {
                  return ssw.has(a, b) || (sw.has(a, b) && has_all(a) && has_all(b)) ||
                         (po(a, b) && is_ordered(a) && releases(b) && has_all(b)) ||
                         (po(a, b) && acquires(a) && has_all(a) && is_ordered(b));
                }).closure();
    }
    return hb;
  }

  bool covers(Id op, Id access, bool is_availability) const {
    const Semantics& semantics = e_[op].semantics;
    const bool by_semantics =
        is_availability ? semantics.make_available && releases(op) : semantics.make_visible;
    const bool by_itself =
        is(op, Sharing::coherent) && (is_availability ? e_[op].writes() : e_[op].reads());
    return e_[access].accesses_memory() &&
           ((by_semantics && names(op, access)) || (by_itself && same_reference(op, access)));
  }

  // Whether a chain that starts in the access's thread has `op` as its element for `domain`.
  bool chain_reaches(const Pairs& hb, Id access, Id op, Scope domain, bool is_availability) const {
    if (!covers(op, access, is_availability) || e_[op].scope < domain) return false;
    if (op == access || (is_availability ? po(access, op) : po(op, access))) return true;
    for (std::size_t narrower = 0; chains_ && narrower < index(domain); ++narrower) {
      for (Id inner = 0; inner < e_.size(); ++inner) {
        if ((is_availability ? hb.has(inner, op) : hb.has(op, inner)) &&
            together(inner, op, static_cast<Scope>(narrower)) &&
            chain_reaches(hb, access, inner, static_cast<Scope>(narrower), is_availability)) {
          return true;
        }
      }
    }
    return false;
  }

  Pairs location_order(const Pairs& hb, const Pairs& ssw) const {
    const auto with = [&](Opcode opcode) {
      return only([&](Id a) { return e_[a].opcode == opcode; });
    };
    const Pairs writes = only([&](Id a) { return e_[a].writes(); });
    const Pairs reads = only([&](Id a) { return e_[a].reads(); });
    Pairs through_shader;
    for (const Scope d : {Scope::subgroup, Scope::workgroup, Scope::queue_family, Scope::device}) {
      const Pairs avc =
          where([&](Id x, Id op) { return e_[x].writes() && chain_reaches(hb, x, op, d, true); });
      const Pairs visc =
          where([&](Id op, Id y) { return e_[y].reads() && chain_reaches(hb, y, op, d, false); });
      through_shader =
          through_shader |
          avc * (hb & where([&](Id a, Id b) { return together(a, b, d); })) * (writes | visc);
    }
    const Pairs through_device = writes * hb * with(Opcode::available_to_device) * hb *
                                 (writes | with(Opcode::visible_from_device) * hb * reads);
    return where([&](Id x, Id y) {
      const bool non_private = is(x, Sharing::non_private) && is(y, Sharing::non_private);
      return same_location(x, y) &&
             ((e_[x].thread == e_[y].thread && same_reference(x, y) && hb.has(x, y)) ||
              (e_[x].reads() && ((non_private && hb.has(x, y)) || ssw.has(x, y))) ||
              (non_private && same_reference(x, y) && through_shader.has(x, y)) ||
              through_device.has(x, y));
    });
  }

  bool is_consistent(const Pairs& rf) {
    const Pairs ssw = where([&](Id a, Id b) {
                        const std::pair threads(static_cast<ThreadId>(e_[a].thread),
                                                static_cast<ThreadId>(e_[b].thread));
                        return std::ranges::count(test_.system_synchronizes_with, threads) != 0;
                      }).closure();
    locord_ = location_order(happens_before(synchronizes_with(rf), ssw), ssw);
    return !(locord_ | mo_ | rf | from_reads(mo_ | locord_)).closure().is_reflexive_anywhere();
  }

  const Test& test_;
  bool chains_;
  std::vector<PlainEvent> e_;
  std::vector<std::optional<Id>> source_;
  Pairs mo_;
  Pairs locord_;
};

// Adds each state that takes one of the values offered for each location.
void add_states(const Test& test, std::span<const Variable> observed, std::vector<Trace>& traces,
                const std::function<std::set<Value>(std::size_t)>& final_values,
                std::set<State>& states, const State& begun = {}) {
  if (begun.size() == observed.size()) {
    states.insert(begun);
    return;
  }
  const Variable& variable = observed[begun.size()];
  const auto* held = std::get_if<ThreadRegister>(&variable);
  for (const Value value :
       held != nullptr ? std::set{traces[index(held->thread)].registers[held->id]}
                       : final_values(index(
                             test.references[index(std::get<ReferenceId>(variable))].location))) {
    State longer = begun;
    longer.push_back(value);
    add_states(test, observed, traces, final_values, states, longer);
  }
}

bool waits_at_barrier(const Test& test, const std::vector<Trace>& traces, const Trace& trace) {
  if (trace.events.empty() || trace.events.back().opcode != Opcode::control_barrier) return false;
  const auto is_it = [&](const Instruction& each) {
    return each.opcode == Opcode::control_barrier && each.barrier == trace.events.back().barrier;
  };
  return std::ranges::any_of(traces, [&](const Trace& other) {
    return std::ranges::any_of(test.threads[other.thread].instructions, is_it) &&
           std::ranges::none_of(other.events, is_it);
  });
}

void interleave_from(const Test& test, std::span<const Variable> observed,
                     std::vector<Trace> traces, const std::vector<Value>& memory,
                     std::set<State>& states) {
  bool all_ended = true;
  for (const Trace& trace : traces) {
    const std::vector<Instruction>& code = test.threads[trace.thread].instructions;
    if (trace.next == code.size()) continue;
    all_ended = false;
    if (waits_at_barrier(test, traces, trace)) continue;
    const Instruction& next = code[trace.next];
    std::vector<Value> changed = memory;
    Value& word = changed[index(test.references[index(next.reference)].location)];
    std::vector<Trace> longer = traces;
    if (!longer[trace.thread].step(test, word)) continue;
    if (next.writes() && longer[trace.thread].events.back().writes()) {
      word = longer[trace.thread].events.back().written;
    }
    interleave_from(test, observed, std::move(longer), changed, states);
    if (next.opcode >= Opcode::compute) return;  // it commutes with every other thread's steps
  }
  if (!all_ended) return;
  add_states(test, observed, traces, [&](std::size_t at) { return std::set{memory[at]}; }, states);
}

}  // namespace

PlainAnalysis analyse_plainly(const Test& test, std::span<const Variable> observed, bool chains) {
  std::vector<std::vector<Trace>> choices(test.threads.size());
  for (std::size_t i = 0; i < choices.size(); ++i) collect_traces(test, {.thread = i}, choices[i]);

  PlainAnalysis result;
  std::vector<Trace> chosen(choices.size());
  const std::function<void(std::size_t)> choose = [&](std::size_t thread) {
    if (thread < choices.size()) {
      for (const Trace& trace : choices[thread]) {
        chosen[thread] = trace;
        choose(thread + 1);
      }
      return;
    }
    PlainExecution execution(test, chosen, chains);
    execution.enumerate([&] {
      result.is_racy = result.is_racy || execution.is_racy();
      add_states(
          test, observed, chosen, [&](std::size_t at) { return execution.final_values(at); },
          result.allowed);
    });
  };
  choose(0);
  return result;
}

std::set<State> interleave(const Test& test, std::span<const Variable> observed) {
  std::vector<Trace> traces(test.threads.size());
  for (std::size_t i = 0; i < traces.size(); ++i) traces[i].thread = i;
  std::vector<Value> memory;
  memory.reserve(test.locations.size());
  for (const Location& location : test.locations) memory.push_back(location.initial);
  std::set<State> states;
  interleave_from(test, observed, traces, memory, states);
  return states;
}

}  // namespace litmus::testing
