#include "litmus/operational/word_code.h"

#include <algorithm>
#include <bit>
#include <cstring>

namespace litmus::operational {
namespace {

using Word = model::Step;

constexpr std::uint64_t word_size = sizeof(Value);
constexpr std::uint64_t low_half = 0xFFFFFFFF;
constexpr std::uint64_t never_written = 0xDEADBEEF;

class WordWriter {
 public:
  WordWriter(const Workload& workload, ScalarTable& table)
      : objects_(workload.objects),
        dispatch_(workload.dispatches.front()),
        steps_(dispatch_.code.steps),
        table_(table),
        samples_(dispatch_.code.registers),
        is_variable_(samples_.size()),
        is_loop_head_(steps_.size()) {}

  WordCode run() && {
    lay_out_memory();
    survey();
    std::vector<Word>& written = code_.agent.steps;
    written.reserve(2 * steps_.size());
    std::vector<model::StepId> starts;
    starts.reserve(steps_.size());
    for (StepId at = 0; at < steps_.size(); ++at) {
      starts.push_back(code_.agent.next_step());
      if (is_loop_head_[at]) written.push_back({.kind = Word::Kind::label});
      write(steps_[at], at);
    }
    for (Word& step : written) {
      if (step.has_target()) step.target = starts[step.target];
    }
    return std::move(code_);
  }

 private:
  void lay_out_memory() {
    code_.first_words.resize(objects_.size());
    for (const bool per_workgroup : {false, true}) {
      const std::size_t start = code_.memory.size();
      for (std::size_t i = 0; i < objects_.size(); ++i) {
        const Object& object = objects_[i];
        if (object.per_workgroup != per_workgroup) continue;
        code_.first_words[i] = code_.memory.size();
        for (std::uint64_t at = 0; at + word_size <= object.bytes.size(); at += word_size) {
          const bool has_value = at >= object.initialised.first && at < object.initialised.second;
          code_.memory.push_back(
              table_.value_of({has_value ? read(object, at, word_size) : never_written}));
        }
      }
      code_.workgroup_words = code_.memory.size() - start;
    }
  }

  static std::uint64_t read(const Object& object, std::uint64_t at, std::uint64_t bytes) {
    std::uint64_t bits = 0;
    if (at < object.bytes.size() && bytes <= object.bytes.size() - at)
      std::memcpy(&bits, &object.bytes[at], bytes);
    return bits;
  }

  void survey() {
    for (const Register input : {workgroup_index, local_index}) is_variable_[index(input)] = true;
    for (StepId at = 0; at < steps_.size(); ++at) {
      const Step& step = steps_[at];
      if (step.result != zero) is_variable_[index(step.result)] = true;
      const bool has_target = step.kind == Step::Kind::jump || step.kind == Step::Kind::branch;
      if (has_target && step.target <= at) is_loop_head_[step.target] = true;
    }
    for (const Scalar& value : samples_) code_.agent.registers.push_back(table_.value_of(value));
  }

  Operand operand(Register source) const {
    if (is_variable_[index(source)]) return static_cast<RegisterId>(source);
    return code_.agent.registers[index(source)];
  }

  // So that memory holds only exact values.
  Operand exact_operand(Register source) {
    const bool is_plain = !is_variable_[index(source)] && sample(source).is_exact();
    return is_plain ? operand(source) : compute(new_register(), exact_, {operand(source)});
  }

  RegisterId new_register() {
    code_.agent.registers.push_back(0);
    return static_cast<RegisterId>(code_.agent.registers.size() - 1);
  }

  RegisterId result_of(const Step& step) {
    return step.result == zero ? new_register() : static_cast<RegisterId>(step.result);
  }

  RegisterId compute(RegisterId result, const model::Function& function,
                     const std::array<Operand, 3>& operands) {
    code_.agent.steps.push_back({.kind = Word::Kind::compute,
                                 .function = function,
                                 .operands = operands,
                                 .result = result});
    return result;
  }

  void mark(std::uint32_t origin, StepId at = 0) {
    code_.agent.steps.push_back({.operation = {.opcode = Opcode::memory_barrier,
                                               .barrier = static_cast<BarrierId>(at),
                                               .origin = origin}});
  }

  // Steps with one function share it, so that the search can see that two threads are alike.
  model::Function function_of(const Step& step) {
    if (step.function == Function{}) return {};
    for (const auto& [other, function] : functions_) {
      if (other->kind == step.kind && other->function == step.function &&
          other->word_function == step.word_function)
        return function;
    }
    const auto apply = [&step](const auto&... operands) {
      const Scalar value = step.apply(operands...);
      return step.kind == Step::Kind::update ? ScalarTable::exact(value) : value;
    };
    return functions_.emplace_back(&step, table_.function_of(apply)).second;
  }

  void write(const Step& step, StepId at) {
    const auto [a, b, c] = step.operands;
    const std::array operands{operand(a), operand(b), operand(c)};
    std::vector<Word>& written = code_.agent.steps;
    switch (step.kind) {
      case Step::Kind::compute:
        compute(result_of(step), function_of(step), operands);
        return set_sample(step, step.apply(sample(a), sample(b), sample(c)));
      case Step::Kind::select:
        compute(result_of(step), select_, operands);
        return set_sample(step, sample(sample(a).bits != 0 ? b : c));
      case Step::Kind::load:
      case Step::Kind::store:
      case Step::Kind::update:
      case Step::Kind::compare_exchange: return write_access(step);
      case Step::Kind::fence:
      case Step::Kind::barrier:
        written.push_back({.operation = step.operation});
        written.back().operation.opcode =
            step.kind == Step::Kind::fence ? Opcode::memory_barrier : Opcode::control_barrier;
        return;
      case Step::Kind::collective: return write_collective(step, at);
      case Step::Kind::jump:
        return written.push_back({.kind = Word::Kind::jump, .target = step.target});
      case Step::Kind::check:
        written.push_back({.kind = Word::Kind::branch,
                           .function = table_.function_of([](auto index, auto bound, auto) {
                             return Scalar{ScalarTable::exact(index).bits < bound.bits ? 1U : 0U};
                           }),
                           .operands = operands,
                           .target = at + 1});
        return written.push_back(
            {.operation = step.operation, .result = new_register(), .extent = 0});
      case Step::Kind::branch:
        return written.push_back({.kind = Word::Kind::branch,
                                  .function = is_true_,
                                  .operands = {operands[0]},
                                  .target = step.target});
      case Step::Kind::get:
      case Step::Kind::set:
      case Step::Kind::unreachable: mark(WordCode::inexpressible); [[fallthrough]];
      case Step::Kind::end: return written.push_back({.kind = Word::Kind::end});
    }
  }

  // One with no evaluator only keeps lanes in step, which orders no memory.
  void write_collective(const Step& step, StepId at) {
    if (step.collective.evaluator == nullptr) return;
    const auto alone = [&step, size = dispatch_.subgroup_size](auto a, auto b, auto local) {
      Lane lane{static_cast<std::uint32_t>(local.bits % size), a, b};
      step.collective.evaluator(step.collective.code, {&lane, 1});
      return lane.result;
    };
    const auto [a, b, unused] = step.operands;
    mark(WordCode::collective, at);
    compute(result_of(step), table_.function_of(alone),
            {operand(a), operand(b), operand(local_index)});
    set_sample(step, alone(sample(a), sample(b), Scalar{}));
  }

  // The code is run once straight through, whatever its branches say. That tells which window an
  // address is meant for, and the access strays if it turns out to be in another.
  const Scalar& sample(Register source) const { return samples_[index(source)]; }
  void set_sample(const Step& step, const Scalar& value) {
    if (step.result != zero) samples_[index(step.result)] = {value.bits};
  }

  void write_access(const Step& step) {
    constexpr std::uint64_t half_a_window = std::uint64_t{1} << (window_shift - 1);
    const std::uint64_t address = sample(step.operands[0]).bits;
    const std::size_t window = ((address + half_a_window) >> window_shift) - 1;
    const bool is_pair = step.bytes == 2 * word_size && step.operation.sharing != Sharing::atomic &&
                         step.kind <= Step::Kind::store;
    if (window >= dispatch_.windows.size() || (step.bytes != word_size && !is_pair))
      return mark(WordCode::inexpressible);
    const auto& [id, offset, size] = dispatch_.windows[window];
    const Object& object = objects_[index(id)];
    if (offset % word_size != 0 || offset > object.bytes.size() ||
        object.per_workgroup != (step.operation.storage == StorageClass::workgroup)) {
      return mark(WordCode::inexpressible);
    }
    set_sample(step, {read(object, offset + address - address_of(window), step.bytes)});

    Word access = access_of(step);
    access.operation.location =
        static_cast<LocationId>(code_.first_words[index(id)] + offset / word_size);
    access.operation.reference = static_cast<ReferenceId>(window);
    access.extent = std::min(size, object.bytes.size() - offset) / word_size;
    if (is_pair) return write_pair(step, access, address_of(window));
    access.operands[2] = word_at(step.operands[0], address_of(window));
    code_.agent.steps.push_back(access);
  }

  Word access_of(const Step& step) {
    Word access{.operation = step.operation, .unequal = step.unequal};
    access.operation.opcode = step.kind == Step::Kind::load    ? Opcode::load
                              : step.kind == Step::Kind::store ? Opcode::store
                                                               : Opcode::read_modify_write;
    if (access.operation.reads()) access.result = result_of(step);
    if (access.operation.writes()) access.operands[0] = exact_operand(step.operands[1]);
    if (step.kind == Step::Kind::compare_exchange) {
      access.kind = Word::Kind::compare_exchange;
      access.operands[1] = exact_operand(step.operands[2]);
    } else if (step.kind == Step::Kind::update) {
      access.function =
          step.overwrites() ? model::Function::of(Operator::exchange) : function_of(step);
    }
    return access;
  }

  void write_pair(const Step& step, const Word& access, std::uint64_t base) {
    std::array<Operand, 3> halves{};
    for (const std::uint64_t half : {0, 1}) {
      Word part = access;
      part.operands[2] = word_at(step.operands[0], base - half * word_size);
      if (step.kind == Step::Kind::load) {
        halves.at(half) = part.result = new_register();
      } else {
        const auto take = [half](auto whole, auto, auto) {
          return Scalar{whole.bits >> 32 * half & low_half};
        };
        part.operands[0] = compute(new_register(), table_.function_of(take), {access.operands[0]});
      }
      code_.agent.steps.push_back(part);
    }
    const auto join = [](auto low, auto high, auto) { return Scalar{low.bits | high.bits << 32}; };
    if (step.kind == Step::Kind::load) compute(access.result, table_.function_of(join), halves);
  }

  Operand word_at(Register address, std::uint64_t base) {
    const Value first = table_.value_of({base});
    if (!is_variable_[index(address)])
      return words_between_(std::get<Value>(operand(address)), first, 0);
    return compute(new_register(), words_between_, {operand(address), first});
  }

  const std::vector<Object>& objects_;
  const Dispatch& dispatch_;
  const std::vector<Step>& steps_;
  ScalarTable& table_;
  std::vector<Scalar> samples_;
  std::vector<bool> is_variable_;
  std::vector<bool> is_loop_head_;
  std::vector<std::pair<const Step*, model::Function>> functions_;
  model::Function exact_ =
      table_.function_of([](auto value, auto, auto) { return ScalarTable::exact(value); });
  model::Function is_true_ = table_.function_of(
      [](auto value, auto, auto) { return Scalar{ScalarTable::exact(value).bits != 0 ? 1U : 0U}; });
  model::Function select_ = table_.function_of([](auto condition, auto if_true, auto if_false) {
    return ScalarTable::exact(condition).bits != 0 ? if_true : if_false;
  });
  // An address that is off the grid, or before the base, lies further on than any window reaches.
  model::Function words_between_ = table_.function_of([](auto address, auto base, auto) {
    return Scalar{std::min<std::uint64_t>(
        std::rotr(ScalarTable::exact(address).bits - base.bits, 2), low_half)};
  });
  WordCode code_;
};

}  // namespace

WordCode to_words(const Workload& workload, ScalarTable& table) {
  return WordWriter(workload, table).run();
}

}  // namespace litmus::operational
