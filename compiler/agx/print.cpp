#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "compiler/agx/encoding.h"
#include "compiler/agx/table.h"

namespace litmus::agx {
namespace {

constexpr std::size_t longest_instruction = 12;

std::string print_storage(char file, const Operand& operand) {
  const unsigned word = operand.value / 2;
  if (operand.width == Width::b64) return fmt::format("{0}{1}_{0}{2}", file, word, word + 1);
  if (operand.width == Width::b32) return fmt::format("{}{}", file, word);
  return fmt::format("{}{}{}", file, word, operand.value % 2 == 0 ? 'l' : 'h');
}

std::string print_operand(const Operand& operand, bool is_float) {
  if (operand.is_none()) return "_";
  std::string text = !operand.is_immediate()
                         ? print_storage(operand.is_uniform() ? 'u' : 'r', operand)
                     : is_float ? fmt::format("{:#}", small_float(operand.value))
                                : fmt::to_string(operand.value);
  if (operand.hint == Operand::Hint::cache) text.insert(0, "$");
  if (operand.hint == Operand::Hint::discard) text.insert(0, "^");
  if (operand.sign_extend && !operand.is_immediate()) text += ".sx";
  if (operand.absolute) text += ".abs";
  if (operand.negate) text += ".neg";
  return text;
}

}  // namespace

std::string_view name(Op op) { return forms_of(op).front().name; }

std::string print(const Instruction& instruction) {
  const Form& form = forms_of(instruction.op).front();
  std::vector<std::string> parts;
  parts.reserve(form.operands.size() + form.members.size());
  for (const OperandField& field : form.operands) {
    parts.push_back(print_operand(field.of(instruction), field.codec->is_float));
  }
  for (const MemberField& field : form.members) parts.push_back(field.print(instruction));
  std::erase(parts, "");
  return fmt::format("{}{}{}", form.name, parts.empty() ? "" : " ", fmt::join(parts, ", "));
}

std::string print_at(std::span<const std::uint8_t> code, std::size_t offset) {
  const std::optional<Decoded> decoded = decode(code, offset);
  const auto rest = code.subspan(std::min(offset, code.size()));
  const auto bytes =
      rest.first(decoded ? decoded->size : std::min(rest.size(), longest_instruction));
  return fmt::format("{:4x}: {:<22} {}", offset, fmt::format("{:02x}", fmt::join(bytes, "")),
                     decoded ? print(decoded->instruction) : "(unknown)");
}

std::string disassemble(std::span<const std::uint8_t> code) {
  std::string listing;
  std::size_t end = 0;
  for (const Decoded& decoded : decode_program(code)) {
    listing += print_at(code, decoded.offset) + '\n';
    end = decoded.offset + decoded.size;
  }
  if (end < code.size() && !decode(code, end)) listing += print_at(code, end) + '\n';
  return listing;
}

}  // namespace litmus::agx
