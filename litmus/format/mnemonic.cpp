#include "litmus/format/mnemonic.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "litmus/format/words.h"

namespace litmus::format {
namespace {

const Keywords<Scope, 4>& scope_words_of(Dialect dialect) {
  return dialect == Dialect::devices ? devices_scope_words : scope_words;
}

class MnemonicReader {
 public:
  MnemonicReader(Scanner& in, Dialect dialect)
      : in_(in), start_(in.position()), dialect_(dialect) {}

  Instruction read() {
    read_part("an instruction");
    while (in_.accept(".")) read_part("a scope, an order, a storage class or another modifier");
    require(opcode_.has_value(), "one of ld, st, rmw, membar, cbar, avdevice and visdevice");

    Instruction result{.opcode = *opcode_, .semantics = semantics_};
    if (result.accesses_memory()) {
      finish_access(result);
    } else {
      finish_barrier(result);
    }
    require(!op_ || result.opcode == Opcode::read_modify_write, "an operation only on rmw");
    require(!execution_scope_ || result.opcode == Opcode::control_barrier,
            "an execution scope only on cbar");
    result.op = op_.value_or(result.op);
    result.failure_order = failure_order_;
    const bool is_plain = result.accesses_memory() && result.sharing < Sharing::coherent;
    if (!is_plain) result.scope = scope_.value_or(result.scope);
    return result;
  }

 private:
  void require(bool satisfied, std::string_view what) const {
    if (satisfied) return;
    in_.fail(start_, fmt::format("expected {}, found '{}'", what, in_.text_since(start_)));
  }

  template <typename T>
  bool set_once(std::optional<T>& field, std::optional<T> value, std::string_view what) const {
    if (value && field) in_.expected(fmt::format("only one {}", what));
    if (value) field = value;
    return value.has_value();
  }

  bool read_opcode(std::string_view word) {
    const std::optional<Opcode> opcode = opcode_words.find(word);
    if (word.empty() || !opcode || *opcode > Opcode::visible_from_device) return false;
    if ((opcode_ == Opcode::load && opcode == Opcode::store) ||
        (opcode_ == Opcode::store && opcode == Opcode::load)) {
      opcode_ = Opcode::read_modify_write;
      return true;
    }
    return set_once(opcode_, opcode, "instruction");
  }

  bool read_order(std::string_view word) {
    const std::optional<Order> order = order_words.find(word);
    if (!order) return false;
    const Order earlier = semantics_.order;
    const bool completes_pair = (earlier == Order::acquire && order == Order::release) ||
                                (earlier == Order::release && order == Order::acquire);
    if (earlier != Order::relaxed && !completes_pair) in_.expected("only one order");
    semantics_.order = completes_pair ? Order::acquire_release : *order;
    return true;
  }

  bool read_semantics_class(std::string_view word) {
    const std::optional<StorageClass> storage = semantics_class_words.find(word);
    if (storage) semantics_.classes = semantics_.classes | StorageClasses{*storage};
    return storage.has_value();
  }

  bool read_flag(std::string_view word) {
    const auto flag = [&](std::string_view name, bool& value) {
      value = value || word == name;
      return word == name;
    };
    return flag("atom", atomic_) || flag("av", available_) || flag("vis", visible_) ||
           flag("nonpriv", non_private_) || flag("semav", semantics_.make_available) ||
           flag("semvis", semantics_.make_visible);
  }

  void read_part(std::string_view what) {
    const std::string_view word = in_.peek_word();
    const bool known =
        read_flag(word) || set_once(storage_, class_words.find(word), "storage class") ||
        set_once(scope_, scope_words_of(dialect_).find(word), "scope") || read_opcode(word) ||
        read_semantics_class(word) || read_order(word) ||
        set_once(scope_, khronos_scope_words.find(word), "scope") ||
        set_once(execution_scope_, execution_scope_words.find(word), "execution scope") ||
        set_once(failure_order_, failure_order_words.find(word), "failure order") ||
        set_once(op_, operator_words.find(word), "operation");
    if (!known) in_.expected(what);
    in_.advance(word.size());
  }

  void finish_access(Instruction& access) const {
    require(storage_.has_value(), "a storage class, sc0 to sc3");
    require(!available_ || access.writes(), "'av' only on a store");
    require(!visible_ || access.reads(), "'vis' only on a load");
    access.storage = *storage_;
    if (atomic_ || access.opcode == Opcode::read_modify_write) {
      access.sharing = Sharing::atomic;
    } else if (available_ || visible_) {
      access.sharing = Sharing::coherent;
    } else if (non_private_) {
      access.sharing = Sharing::non_private;
    }
    const bool is_scoped = access.sharing >= Sharing::coherent;
    require(!is_scoped || scope_, "a scope");
    require(is_scoped || !scope_ || dialect_ == Dialect::khronos,
            "a scope only with 'atom', 'av' or 'vis'");
  }

  void finish_barrier(Instruction& barrier) const {
    require(!storage_ && !atomic_ && !available_ && !visible_ && !non_private_,
            "a storage class, 'atom', 'av', 'vis' or 'nonpriv' only on an access");
    if (barrier.opcode > Opcode::control_barrier) {
      require(!scope_ && semantics_ == Semantics{}, "no modifier on a device-domain operation");
      return;
    }
    require(scope_.has_value(), "a scope");
    if (barrier.opcode == Opcode::control_barrier) {
      const Scope widest = dialect_ == Dialect::khronos ? Scope::device : Scope::workgroup;
      barrier.execution_scope = execution_scope_.value_or(std::min(*scope_, widest));
    }
  }

  Scanner& in_;
  Scanner::Position start_;
  Dialect dialect_;

  std::optional<Opcode> opcode_;
  std::optional<StorageClass> storage_;
  std::optional<Scope> scope_;
  std::optional<Scope> execution_scope_;
  std::optional<Operator> op_;
  std::optional<Order> failure_order_;
  Semantics semantics_;
  bool atomic_ = false;
  bool available_ = false;
  bool visible_ = false;
  bool non_private_ = false;
};

}  // namespace

Instruction read_mnemonic(Scanner& in, Dialect dialect) {
  return MnemonicReader(in, dialect).read();
}

std::string write_mnemonic(const Instruction& instruction, Dialect dialect) {
  std::string text(opcode_words[instruction.opcode]);
  const auto add = [&](bool wanted, std::string_view part) {
    if (wanted) text.append(".").append(part);
  };
  const bool is_access = instruction.accesses_memory();
  const Sharing sharing = is_access ? instruction.sharing : Sharing::private_access;
  const Semantics& semantics = instruction.semantics;

  add(sharing == Sharing::non_private, "nonpriv");
  add(sharing == Sharing::coherent, instruction.writes() ? "av" : "vis");
  add(sharing == Sharing::atomic, "atom");
  add(semantics.order != Order::relaxed, order_words[semantics.order]);
  add(!is_access || sharing >= Sharing::coherent, scope_words_of(dialect)[instruction.scope]);
  add(is_access, class_words[instruction.storage]);
  for (unsigned i = 0; i < storage_class_count; ++i) {
    const auto storage = static_cast<StorageClass>(i);
    add(semantics.classes.contains(storage), semantics_class_words[storage]);
  }
  add(semantics.make_available, "semav");
  add(semantics.make_visible, "semvis");
  add(instruction.opcode == Opcode::read_modify_write && instruction.op != Operator::exchange,
      operator_words[instruction.op]);
  if (instruction.failure_order) add(true, failure_order_words[*instruction.failure_order]);
  add(instruction.opcode == Opcode::control_barrier &&
          instruction.execution_scope != std::min(instruction.scope, Scope::workgroup),
      execution_scope_words[instruction.execution_scope]);
  return text;
}

}  // namespace litmus::format
