#include "generators/shader/lowering/encode_values.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "generators/shader/values.h"

namespace litmus::generators {
namespace {

ast::Expression encoded(const ast::Expression& value, ValueType type, std::uint32_t word) {
  if (value.is_constant()) return word_of(static_cast<Value>(value.value), type, word);
  constexpr std::uint32_t sign_bit = 1U << 31;
  return (word == 0 ? value : value - value / sign_bit) + word_of_zero(type, word);
}

void encode_operands(ast::Access& access) {
  const bool adds = access.opcode == Opcode::read_modify_write &&
                    (access.op == Operator::add || access.op == Operator::sub);
  if (adds && properties_of(access.type).is_float) {
    const auto step = static_cast<Value>(access.value.value);
    const std::uint64_t bits = float_step(access.op == Operator::add ? step : -step, access.type);
    access.op = Operator::add;
    access.value = static_cast<std::uint32_t>(bits);
    access.later_value = static_cast<std::uint32_t>(bits >> 32);
    return;
  }
  access.later_value = encoded(access.value, access.type, 1);
  access.value = encoded(access.value, access.type, 0);
  access.later_expected = encoded(access.expected, access.type, 1);
}

// Leaves the value in the result.
ast::Block decode_result(ast::Access& access, ast::Shader& shader) {
  ast::Block block;
  const ast::Expression first = access.result;
  if (const std::uint32_t zero = word_of_zero(access.type, 0); zero != 0) {
    block.push_back(ast::Assign{access.result, first - zero});
  }
  ast::Expression checked = first;
  for (std::uint32_t word = 1; word < properties_of(access.type).words; ++word) {
    const ast::LocalId later = shader.add_local(fmt::format("word{}", shader.locals.size()));
    access.later_results.push_back(later);
    checked = select(equal(later, encoded(first, access.type, word)), checked, torn);
  }
  if (!access.later_results.empty()) block.push_back(ast::Assign{access.result, checked});
  return block;
}

// A composite that is loaded and at once stored again stays whole, since that is the copy which a
// compiler may widen to the padding. Workgroup memory has types of its own, with no layout.
bool is_copy(const ast::Access& load, const ast::Access& store, const ast::Shader& shader) {
  const auto has_layout = [&](const ast::Access& access) {
    return shader.views[index(access.place.view)].space != ast::Space::workgroup;
  };
  return load.opcode == Opcode::load && store.opcode == Opcode::store && load.type == store.type &&
         properties_of(load.type).is_composite && has_layout(load) == has_layout(store) &&
         store.value.operation == ast::Operation::local && store.value.value == index(load.result);
}

void encode_block(ast::Block& block, ast::Shader& shader) {
  std::optional<ast::Access> previous;
  for (ast::Statement& statement : std::exchange(block, {})) {
    if (auto* branch = std::get_if<ast::If>(&statement)) {
      encode_block(branch->then, shader);
      encode_block(branch->otherwise, shader);
    } else if (auto* loop = std::get_if<ast::Loop>(&statement)) {
      encode_block(loop->body, shader);
    } else if (auto* call = std::get_if<ast::Call>(&statement)) {
      encode_block(call->body, shader);
    }
    const std::optional<ast::Access> before = std::exchange(previous, std::nullopt);
    auto* access = std::get_if<ast::Access>(&statement);
    ast::Block after;
    if (access != nullptr) access->type = shader.views[index(access->place.view)].type;
    if (access != nullptr && access->type != ValueType::u32) {
      access->copies = before && is_copy(*before, *access, shader);
      if (access->opcode != Opcode::load) encode_operands(*access);
      if (access->opcode != Opcode::store) after = decode_result(*access, shader);
      previous = *access;
    }
    block.push_back(std::move(statement));
    ast::append(block, std::move(after));
  }
}

}  // namespace

void encode_values(ast::Shader& shader) {
  const auto is_word = [](const ast::View& view) { return view.type == ValueType::u32; };
  if (!std::ranges::all_of(shader.views, is_word)) encode_block(shader.main, shader);
}

}  // namespace litmus::generators
