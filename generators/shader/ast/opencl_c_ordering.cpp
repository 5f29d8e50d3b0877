#include "generators/shader/ast/opencl_c_ordering.h"

#include <fmt/format.h>

#include <algorithm>

#include "generators/shader/ast/operators.h"

namespace litmus::generators::ast {
namespace {

constexpr StorageClasses kernel_classes{StorageClass::buffer, StorageClass::workgroup};

std::string c_scope(Scope scope) {
  constexpr std::string_view names[] = {"sub_group", "work_group", "device", "device"};
  return fmt::format("memory_scope_{}", names[index(scope)]);
}

std::string c_order(Order order) {
  constexpr std::string_view names[] = {"relaxed", "acquire", "release", "acq_rel", "seq_cst"};
  return fmt::format("memory_order_{}", names[index(order)]);
}

// The memories that the semantics order.
StorageClasses ordered_by(const Semantics& semantics) {
  return semantics.order == Order::relaxed ? StorageClasses{} : semantics.classes & kernel_classes;
}

std::string c_flags(StorageClasses classes) {
  if (classes.empty()) return "0";
  if (classes == kernel_classes) return "CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE";
  return classes.contains(StorageClass::buffer) ? "CLK_GLOBAL_MEM_FENCE" : "CLK_LOCAL_MEM_FENCE";
}

std::string c_fence(StorageClasses classes, Order order, Scope scope) {
  return fmt::format("atomic_work_item_fence({}, {}, {});", c_flags(classes), c_order(order),
                     c_scope(scope));
}

// C leaves a load that releases, and a store that acquires, undefined.
Order valid_order(Opcode opcode, const Semantics& semantics) {
  if (opcode == Opcode::read_modify_write || semantics.order == Order::sequential) {
    return semantics.order;
  }
  if (opcode == Opcode::load) return semantics.acquires() ? Order::acquire : Order::relaxed;
  return semantics.releases() ? Order::release : Order::relaxed;
}

std::string_view c_function(const Access& access) {
  if (access.opcode == Opcode::load) return "load";
  if (access.opcode == Opcode::store) return "store";
  switch (access.op) {
    case Operator::add: return "fetch_add";
    case Operator::sub: return "fetch_sub";
    case Operator::bit_and: return "fetch_and";
    case Operator::bit_or: return "fetch_or";
    case Operator::bit_xor: return "fetch_xor";
    case Operator::min:
    case Operator::unsigned_min: return "fetch_min";
    case Operator::max:
    case Operator::unsigned_max: return "fetch_max";
    case Operator::exchange: return "exchange";
    case Operator::compare_exchange: return "compare_exchange_strong";
    default: throw std::logic_error("no kernel has such an atomic");
  }
}

std::string c_statement(const Access& access, const AtomicOperands& operands) {
  const bool is_signed = atomic_operator(access).is_signed;
  const std::string call =
      fmt::format("atomic_{}_explicit((volatile {} atomic_{} *){}", c_function(access),
                  operands.memory == StorageClass::workgroup ? "local" : "global",
                  is_signed ? "int" : "uint", operands.pointer);
  const std::string order = c_order(valid_order(access.opcode, access.semantics));
  const std::string scope = c_scope(access.scope);
  if (access.opcode == Opcode::load) {
    return fmt::format("{} = {}, {}, {});", operands.result, call, order, scope);
  }
  if (access.opcode == Opcode::store) {
    return fmt::format("{}, {}, {}, {});", call, operands.value, order, scope);
  }
  if (access.op == Operator::compare_exchange) {
    return fmt::format("{{ uint held = {}; {}, &held, {}, {}, {}, {}); {} = held; }}",
                       operands.expected, call, operands.value, order,
                       c_order(valid_order(Opcode::load, access.on_failure)), scope,
                       operands.result);
  }
  return fmt::format("{} = {}, {}{}, {}, {});", operands.result, call, is_signed ? "(int)" : "",
                     is_signed ? '(' + operands.value + ')' : operands.value, order, scope);
}

}  // namespace

// In C an atomic orders only its own memory, and only fences that name both memories join the two.
std::vector<std::string> atomic_in_c(const Access& access, const AtomicOperands& operands) {
  const Semantics& semantics = access.semantics;
  const bool joins = !StorageClasses{operands.memory}.contains_all(ordered_by(semantics));
  const auto fence = [&](Order half) {
    return c_fence(kernel_classes, semantics.order == Order::sequential ? semantics.order : half,
                   access.scope);
  };
  std::vector<std::string> lines;
  if (joins && semantics.releases()) lines.push_back(fence(Order::release));
  lines.push_back(c_statement(access, operands));
  if (joins && semantics.acquires()) lines.push_back(fence(Order::acquire));
  return lines;
}

// In C a barrier both releases and acquires, and is never sequentially consistent.
std::vector<std::string> barrier_in_c(const Barrier& barrier) {
  const StorageClasses classes = ordered_by(barrier.semantics);
  std::vector<std::string> fence;
  if (!classes.empty() && (!barrier.is_control || barrier.semantics.order == Order::sequential)) {
    fence.push_back(c_fence(classes, barrier.semantics.order, barrier.scope));
  }
  if (!barrier.is_control) return fence;
  std::vector<std::string> lines = fence;
  lines.push_back(
      fmt::format("{}_barrier({}, {});",
                  barrier.execution_scope == Scope::subgroup ? "sub_group" : "work_group",
                  c_flags(classes), c_scope(std::max(barrier.scope, barrier.execution_scope))));
  lines.insert(lines.end(), fence.begin(), fence.end());
  return lines;
}

}  // namespace litmus::generators::ast
