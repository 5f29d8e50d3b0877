// OpenCL C's atomic functions, fences and barriers.
#include <fmt/core.h>

#include <algorithm>

#include "litmus/format/opencl/lowering.h"
#include "litmus/format/words.h"

namespace litmus::format::opencl {
namespace {

// As Test::has_devices has it.
constexpr Scope one_device = Scope::queue_family;

constexpr Keywords<Order, 5> memory_orders{{"memory_order_relaxed", "memory_order_acquire",
                                            "memory_order_release", "memory_order_acq_rel",
                                            "memory_order_seq_cst"}};
constexpr Keywords<Scope, 4> memory_scopes{{"memory_scope_sub_group", "memory_scope_work_group",
                                            "memory_scope_device", "memory_scope_all_devices"}};

bool strip_prefix(std::string_view& name, std::string_view prefix) {
  if (!name.starts_with(prefix)) return false;
  name.remove_prefix(prefix.size());
  return true;
}

// The `add` of `atomic_fetch_add`.
std::optional<Operator> fetch_operator(std::string_view key) {
  const std::optional<Operator> op = operator_words.find(key);
  if (!op || *op > Operator::max || op == Operator::mul || op == Operator::div) return std::nullopt;
  return op;
}

Operator for_type(Operator op, const Type& type) {
  if (!type.is_unsigned || (op != Operator::min && op != Operator::max)) return op;
  return op == Operator::min ? Operator::unsigned_min : Operator::unsigned_max;
}

bool is_work_item_scope(const Expression& argument) {
  return argument.is(Expression::Kind::name, "memory_scope_work_item");
}

}  // namespace

Result Lowering::call(const Expression& call) {
  if (const std::optional<Result> result = call_atomic(call)) return *result;
  if (const std::optional<Result> result = call_legacy_atomic(call)) return *result;
  if (call.token.text == "atomic_init") {
    require_arguments(call, 2, 2);
    const Lvalue object{.pointer = pointer(call.operands[0]), .token = call.token};
    write(object, integer(call.operands[1]));
  } else if (!call_fence_or_barrier(call)) {
    refuse(call.token, "an atomic function, a fence or a barrier");
  }
  return {.type = {.is_void = true}};
}

std::optional<Result> Lowering::call_atomic(const Expression& call) {
  std::string_view name = call.token.text;
  if (name == "SCAS") name = "atomic_compare_exchange_strong";
  if (name == "WCAS") name = "atomic_compare_exchange_weak";
  if (!strip_prefix(name, "atomic_")) return std::nullopt;
  const bool is_explicit = name.ends_with("_explicit");
  if (is_explicit) name = name.substr(0, name.rfind('_'));

  Instruction access{.opcode = Opcode::read_modify_write,
                     .sharing = Sharing::atomic,
                     .scope = one_device,
                     .semantics = {Order::sequential}};
  std::size_t given = 2;  // the arguments before the order
  const bool is_weak = name == "compare_exchange_weak";
  const bool is_flag = name == "flag_test_and_set";
  if (name == "load") {
    access.opcode = Opcode::load;
    given = 1;
  } else if (name == "store" || name == "flag_clear") {
    access.opcode = Opcode::store;
    given = name == "store" ? 2 : 1;
  } else if (is_flag) {
    access.value = 1;
    given = 1;
  } else if (is_weak || name == "compare_exchange_strong") {
    access.op = Operator::compare_exchange;
    given = 3;
  } else if (strip_prefix(name, "fetch_") && fetch_operator(name)) {
    access.op = *fetch_operator(name);
  } else if (call.token.text != (is_explicit ? "atomic_exchange_explicit" : "atomic_exchange")) {
    return std::nullopt;
  }

  const bool compares = access.op == Operator::compare_exchange;
  const std::size_t unscoped = given + (!is_explicit ? 0 : compares ? 2 : 1);
  require_arguments(call, unscoped, unscoped + (is_explicit ? 1 : 0));
  if (is_explicit) access.semantics.order = order_of(call.operands[given], access.opcode);
  if (call.operands.size() > unscoped) access.scope = scope_of(call.operands.back());
  if (compares && is_explicit) {
    const Order failure = order_of(call.operands[given + 1], Opcode::load);
    if (failure < access.semantics.acquire_half().order) access.failure_order = failure;
  }
  if (compares) return compare_exchange(call, access, is_weak);

  const Result object = pointer(call.operands[0]);
  if (given == 2) access.value = integer(call.operands[1]).operand;
  access.op = for_type(access.op, object.type);
  const Result before = perform(access, object, call.token);
  return is_flag ? converted(before, {.is_bool = true}, call.token) : before;
}

Result Lowering::compare_exchange(const Expression& call, Instruction exchange, bool is_weak) {
  const Result object = pointer(call.operands[0]);
  const Lvalue expected{.pointer = pointer(call.operands[1]), .token = call.token};
  exchange.value = integer(call.operands[2]).operand;
  exchange.second = read(expected).operand;
  const RegisterId found = kernel_.temporary();
  const RegisterId succeeded = kernel_.temporary();
  const LabelId spurious = new_label();
  const LabelId tried = new_label();
  const LabelId done = new_label();

  if (is_weak) branch_freely(spurious);
  move(found, perform(exchange, object, call.token).operand);
  move(succeeded, 0);
  branch(Comparison::not_equal, found, exchange.second, tried);
  move(succeeded, 1);
  if (is_weak) {
    jump(tried);
    place(spurious);
    const Instruction load{.opcode = Opcode::load,
                           .sharing = Sharing::atomic,
                           .scope = exchange.scope,
                           .semantics = exchange.failure_semantics()};
    move(found, perform(load, object, call.token).operand);
    move(succeeded, 0);
  }
  place(tried);
  // A spurious failure stores back what was there. In a loop that would be a store without end.
  if (is_weak && loops_.empty()) {
    branch(Comparison::not_equal, succeeded, 0, done);
  } else {
    branch(Comparison::equal, found, exchange.second, done);
  }
  write(expected, {found});
  place(done);
  return {succeeded, {.is_bool = true}};
}

// OpenCL C 1.x's are relaxed, and have work-group scope.
std::optional<Result> Lowering::call_legacy_atomic(const Expression& call) {
  std::string_view name = call.token.text;
  if (!strip_prefix(name, "atomic_") && !strip_prefix(name, "atom_")) return std::nullopt;
  const bool counts = name == "inc" || name == "dec";
  const std::optional<Operator> op = name == "inc"       ? Operator::add
                                     : name == "dec"     ? Operator::sub
                                     : name == "xchg"    ? Operator::exchange
                                     : name == "cmpxchg" ? Operator::compare_exchange
                                                         : fetch_operator(name);
  if (!op) return std::nullopt;
  const std::size_t count = counts ? 1 : op == Operator::compare_exchange ? 3 : 2;
  require_arguments(call, count, count);
  const Result object = pointer(call.operands[0]);
  Instruction access{.opcode = Opcode::read_modify_write,
                     .sharing = Sharing::atomic,
                     .scope = Scope::workgroup,
                     .op = for_type(*op, object.type)};
  if (count == 3) access.second = integer(call.operands[1]).operand;
  access.value = counts ? Operand{1} : integer(call.operands.back()).operand;
  return perform(access, object, call.token);
}

bool Lowering::call_fence_or_barrier(const Expression& call) {
  const std::string_view name = call.token.text;
  const std::vector<Expression>& arguments = call.operands;
  Instruction fence{.opcode = Opcode::memory_barrier,
                    .scope = Scope::workgroup,
                    .semantics = {Order::acquire_release}};
  if (name == "atomic_thread_fence") {
    require_arguments(call, 1, 1);
    fence.scope = one_device;
    fence.semantics = {order_of(arguments[0], fence.opcode),
                       {StorageClass::buffer, StorageClass::workgroup}};
  } else if (name == "atomic_work_item_fence") {
    require_arguments(call, 3, 3);
    fence.semantics = {order_of(arguments[1], fence.opcode), flags_of(arguments[0])};
    if (is_work_item_scope(arguments[2])) return true;
    fence.scope = scope_of(arguments[2]);
  } else if (name == "mem_fence" || name == "read_mem_fence" || name == "write_mem_fence") {
    require_arguments(call, 1, 1);
    if (name != "mem_fence")
      fence.semantics.order = name[0] == 'r' ? Order::acquire : Order::release;
    fence.semantics.classes = flags_of(arguments[0]);
  } else if (name == "barrier" || name == "work_group_barrier" || name == "sub_group_barrier") {
    require_arguments(call, 1, 2);
    fence.opcode = Opcode::control_barrier;
    fence.scope = fence.execution_scope = name[0] == 's' ? Scope::subgroup : Scope::workgroup;
    fence.semantics.classes = flags_of(arguments[0]);
    const Scope stated = arguments.size() > 1 ? scope_of(arguments[1]) : fence.scope;
    // Whatever scope it states, a barrier synchronizes all whom it gathers.
    if (fence.semantics.classes.contains(StorageClass::buffer)) {
      fence.scope = std::max(fence.scope, stated);
    }
    if (fence.semantics.classes.empty()) fence.semantics = {};
    fence.barrier = kernel_.barrier(statement_->label.empty()
                                        ? fmt::format("{} {}", index(fence.execution_scope),
                                                      unlabelled_barriers_[fence.execution_scope]++)
                                        : std::string(statement_->label));
    emit(fence);
    return true;
  } else {
    return false;
  }
  if (fence.semantics.order != Order::relaxed && !fence.semantics.classes.empty()) emit(fence);
  return true;
}

void Lowering::require_arguments(const Expression& call, std::size_t least,
                                 std::size_t most) const {
  if (call.operands.size() >= least && call.operands.size() <= most) return;
  kernel_.draft.in.fail(call.token.where,
                        fmt::format("expected {}{} argument{} to '{}', found {}", least,
                                    most > least ? fmt::format(" or {}", most) : "",
                                    most == 1 ? "" : "s", call.token.text, call.operands.size()));
}

// A load only acquires and a store only releases, whatever order a published test gives them.
Order Lowering::order_of(const Expression& argument, Opcode opcode) const {
  if (argument.is(Expression::Kind::name, "memory_order_consume")) return Order::relaxed;
  const std::optional<Order> order = memory_orders.find(argument.token.text);
  if (!order || argument.kind != Expression::Kind::name) {
    refuse(argument.token, "an order, such as memory_order_relaxed");
  }
  const Semantics stated{*order};
  if (opcode == Opcode::load) return stated.acquire_half().order;
  if (opcode != Opcode::store || order == Order::sequential) return *order;
  return stated.releases() ? Order::release : Order::relaxed;
}

Scope Lowering::scope_of(const Expression& argument) const {
  if (is_work_item_scope(argument)) {
    // A sub-group of one work-item is that scope.
    const std::vector<Thread>& threads = kernel_.draft.test.threads;
    if (std::ranges::count(threads, threads[index(thread_)].placement, &Thread::placement) > 1) {
      refuse(argument.token, "a wider scope in a thread that shares its sub-group");
    }
    return Scope::subgroup;
  }
  if (argument.is(Expression::Kind::name, "memory_scope_all_svm_devices")) return Scope::device;
  const std::optional<Scope> scope = memory_scopes.find(argument.token.text);
  if (!scope || argument.kind != Expression::Kind::name) {
    refuse(argument.token, "a scope, such as memory_scope_device");
  }
  return *scope;
}

StorageClasses Lowering::flags_of(const Expression& argument) const {
  using Kind = Expression::Kind;
  if (argument.is(Kind::binary, "|")) {
    return flags_of(argument.operands.front()) | flags_of(argument.operands.back());
  }
  if (argument.is(Kind::name, "CLK_GLOBAL_MEM_FENCE")) return {StorageClass::buffer};
  if (argument.is(Kind::name, "CLK_LOCAL_MEM_FENCE")) return {StorageClass::workgroup};
  if (!argument.is(Kind::name, "CLK_IMAGE_MEM_FENCE") && !argument.is(Kind::number, "0")) {
    refuse(argument.token, "CLK_GLOBAL_MEM_FENCE, CLK_LOCAL_MEM_FENCE, CLK_IMAGE_MEM_FENCE or 0");
  }
  return {};
}

}  // namespace litmus::format::opencl
