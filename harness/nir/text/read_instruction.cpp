#include "harness/nir/text/read_line.h"

namespace litmus::nir {
namespace {

// `32x4  %5 = `
Definition read_definition(Cursor& cursor) {
  Definition definition;
  definition.bits = cursor.number<std::uint8_t>();
  if (cursor.take("x")) definition.components = cursor.number<std::uint8_t>();
  const std::uint8_t bits = definition.bits;
  if ((bits != 1 && bits != 8 && bits != 16 && bits != 32 && bits != 64) ||
      definition.components == 0 || definition.components > most_components)
    cursor.refuse();
  cursor.skip_spaces();
  definition.id = ValueId{cursor.index("%")};
  cursor.expect(" = ");
  return definition;
}

// A source that is a constant is followed by its value, which its definition gives too.
void skip_inline_constant(Cursor& cursor) {
  Cursor ahead = cursor;
  if (!ahead.take(" (")) return;
  if (!ahead.at_digit() && !ahead.take("-") && !ahead.take("true") && !ahead.take("false") &&
      !ahead.take("nan") && !ahead.take("inf"))
    return;
  ahead.through(")");
  cursor = ahead;
}

void read_sources(Cursor& cursor, Instruction& instruction) {
  instruction.sources.reserve(3);
  do {
    instruction.sources.push_back(read_source(cursor));
  } while (cursor.take(", "));
}

// After the opening bracket. A value may hold brackets and commas of its own.
void read_attributes(Cursor& cursor, Instruction& instruction) {
  instruction.attributes.reserve(6);
  do {
    const std::string_view rest = cursor.rest();
    std::size_t end = 0;
    for (int depth = 0; end < rest.size(); ++end) {
      const char c = rest[end];
      if (depth == 0 && (c == ')' || (c == ',' && rest.substr(end, 2) == ", "))) break;
      depth += static_cast<int>(c == '(') - static_cast<int>(c == ')');
    }
    Cursor item(cursor.take_count(end));
    const std::string_view name = item.until('=');
    item.take("=");
    instruction.attributes.push_back({name, item.rest()});
  } while (cursor.take(", "));
  cursor.expect(")");
}

void read_intrinsic(Cursor& cursor, Instruction& instruction) {
  instruction.kind = Instruction::Kind::intrinsic;
  instruction.name = cursor.identifier();
  if (cursor.rest().starts_with(" (%")) {
    cursor.expect(" (");
    read_sources(cursor, instruction);
    cursor.expect(")");
  }
  if (cursor.take(" (")) read_attributes(cursor, instruction);
}

// The hexadecimal form comes first, and is exact. The others only repeat it.
void read_constant(Cursor& cursor, Instruction& instruction) {
  instruction.kind = Instruction::Kind::constant;
  const Definition& result = *instruction.result;
  cursor.expect(" (");
  do {
    std::uint64_t value = 0;
    if (cursor.take("0x"))
      value = cursor.number<std::uint64_t>(16);
    else if (cursor.take("true"))
      value = 1;
    else
      cursor.expect("false");
    if (result.bits < 64 && value >> result.bits != 0) cursor.refuse();
    instruction.constants.push_back(value);
  } while (cursor.take(", "));
  if (instruction.constants.size() != result.components) cursor.refuse();
  if (cursor.take(" = ")) cursor.until(')');
  cursor.expect(")");
  while (cursor.take(" = (")) cursor.through(")");
}

void read_phi(Cursor& cursor, Instruction& instruction) {
  instruction.kind = Instruction::Kind::phi;
  if (!cursor.take(" ")) return;  // in a block that nothing reaches
  do {
    const BlockId from{cursor.index("b")};
    cursor.expect(": ");
    instruction.sources.push_back(read_source(cursor));
    instruction.sources.back().from = from;
  } while (cursor.take(", "));
}

void read_deref_link(Cursor& cursor, Instruction& instruction) {
  const std::string_view name = instruction.name;
  if (name == "deref_var") {
    cursor.expect(" &");
    instruction.deref.name = cursor.until(' ');
  } else if (name == "deref_cast") {
    cursor.through(" *)");
    instruction.sources.push_back(read_source(cursor));
  } else if (name == "deref_struct") {
    cursor.expect(" &");
    instruction.sources.push_back(read_source(cursor));
    cursor.expect("->");
    instruction.deref.name = cursor.until(' ');
  } else if (name == "deref_array" || name == "deref_ptr_as_array") {
    cursor.expect(" &(*");
    instruction.sources.push_back(read_source(cursor));
    cursor.expect(")[");
    if (cursor.rest().starts_with('%'))
      instruction.sources.push_back(read_source(cursor));
    else if (!cursor.take("*"))
      instruction.constants.push_back(static_cast<std::uint64_t>(cursor.number<std::int64_t>()));
    cursor.expect("]");
  } else {
    cursor.refuse();
  }
}

void read_deref(Cursor& cursor, Instruction& instruction) {
  instruction.kind = Instruction::Kind::deref;
  read_deref_link(cursor, instruction);
  cursor.expect(" (");
  instruction.deref.modes = cursor.through(" ");
  for (const std::string_view precision : {"highp ", "mediump ", "lowp "}) cursor.take(precision);
  instruction.deref.type = cursor.through(")");
  if (!cursor.take("  (in bounds)") && cursor.take("  (")) read_attributes(cursor, instruction);
}

// `(uint32)txf %1 (texture_handle), %2 (coord), 0 (texture), 2D`, after the first bracket.
void read_texture(Cursor& cursor, Instruction& instruction) {
  instruction.kind = Instruction::Kind::texture;
  const std::string_view type = cursor.through(")");
  instruction.name = cursor.identifier();
  cursor.expect(" ");
  if (cursor.take("(pre-dispatchable) ")) instruction.name = "tex_prefetch";
  do {
    if (cursor.rest().starts_with('%')) {
      if (instruction.attributes.size() != instruction.sources.size()) cursor.refuse();
      instruction.sources.push_back(read_source(cursor));
      cursor.expect(" (");
      instruction.attributes.push_back({cursor.through(")"), {}});
    } else if (Cursor item(cursor.until(',')); item.rest().ends_with(')')) {
      const std::string_view value = item.until(' ');
      if (!item.take(" (")) cursor.refuse();
      instruction.attributes.push_back({item.until(')'), value});
    } else if (!item.rest().empty()) {
      const std::string_view name = item.until('=');
      item.take("=");
      instruction.attributes.push_back({name, item.rest()});
    }
  } while (cursor.take(", "));
  instruction.attributes.push_back({"dest_type", type});
}

void read_alu(Cursor& cursor, Instruction& instruction) {
  if (cursor.take("!")) instruction.attributes.push_back({"exact", {}});
  while (cursor.take(".")) instruction.attributes.push_back({cursor.identifier(), {}});
  cursor.expect(" ");
  read_sources(cursor, instruction);
}

void read_call(Cursor& cursor, Instruction& instruction) {
  instruction.kind = Instruction::Kind::call;
  instruction.name = cursor.until(' ');
  if (!cursor.take(" ")) return;
  if (cursor.rest().starts_with("(indirect ")) cursor.refuse("an indirect call is not understood");
  do {
    if (!cursor.rest().starts_with('%')) cursor.through(" ");  // the parameter's name
    instruction.sources.push_back(read_source(cursor));
  } while (cursor.take(", "));
}

void read_operation(Cursor& cursor, Instruction& instruction) {
  instruction.name = cursor.identifier();
  if (instruction.name == "load_const")
    read_constant(cursor, instruction);
  else if (instruction.name == "undefined")
    instruction.kind = Instruction::Kind::undefined;
  else if (instruction.name == "phi")
    read_phi(cursor, instruction);
  else if (instruction.name.starts_with("deref_"))
    read_deref(cursor, instruction);
  else
    read_alu(cursor, instruction);
}

}  // namespace

Source read_source(Cursor& cursor) {
  Source source{.id = ValueId{cursor.index("%")}};
  skip_inline_constant(cursor);
  if (!cursor.take(".")) return source;
  // A vector of more than four is lettered from a to p, so the two alphabets share no letter.
  for (const char letter : cursor.identifier()) {
    std::size_t component = std::string_view("xyzw").find(letter);
    if (component == std::string_view::npos) component = static_cast<std::size_t>(letter - 'a');
    if (component >= most_components || source.swizzled == most_components) cursor.refuse();
    source.swizzle[source.swizzled++] = static_cast<std::uint8_t>(component);
  }
  return source;
}

Instruction read_instruction(Cursor& cursor) {
  Instruction instruction{.line = cursor.line()};
  if (cursor.at_digit()) instruction.result = read_definition(cursor);
  if (cursor.take("@"))
    read_intrinsic(cursor, instruction);
  else if (!instruction.result && cursor.take("call "))
    read_call(cursor, instruction);
  else if (!instruction.result)
    cursor.refuse();
  else if (cursor.take("("))
    read_texture(cursor, instruction);
  else
    read_operation(cursor, instruction);
  cursor.expect_end();
  return instruction;
}

}  // namespace litmus::nir
