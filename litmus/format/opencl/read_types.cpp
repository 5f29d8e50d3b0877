#include <algorithm>
#include <array>

#include "litmus/format/opencl/syntax.h"

namespace litmus::format::opencl {
namespace {

template <std::size_t Count>
bool is_among(std::string_view word, const std::string_view (&words)[Count]) {
  return std::ranges::count(words, word) != 0;
}

bool is_qualifier(std::string_view word) {
  return is_among(word, {"volatile", "const", "restrict", "_Atomic", "private", "__private",
                         "generic", "__generic"});
}

// False if the word is no part of a type.
bool add_specifier(std::string_view word, Type& type) {
  if (is_qualifier(word)) return true;
  if (is_among(word, {"global", "__global", "constant", "__constant"})) {
    type.space = StorageClass::buffer;
    return true;
  }
  if (word == "local" || word == "__local") {
    type.space = StorageClass::workgroup;
    return true;
  }
  type.is_bool |= word == "bool";
  type.is_void |= word == "void";
  if (is_among(word, {"bool", "void", "atomic_flag"})) return true;

  if (word.starts_with("atomic_")) word.remove_prefix(word.find('_') + 1);
  const bool is_unsigned =
      is_among(word, {"unsigned", "uint", "ulong", "uint32_t", "size_t", "uintptr_t"});
  type.is_unsigned |= is_unsigned;
  return is_unsigned ||
         is_among(word, {"int", "signed", "long", "char", "int32_t", "intptr_t", "ptrdiff_t"});
}

bool is_other_type(std::string_view word) {
  return is_among(word, {"float", "double", "half", "atomic_float", "atomic_double", "short",
                         "ushort", "uchar", "struct", "union"});
}

}  // namespace

bool at_type(const Scanner& in) {
  Type ignored;
  return add_specifier(in.peek_word(), ignored) || is_other_type(in.peek_word());
}

Type read_specifiers(Scanner& in) {
  Type type;
  do {
    if (!add_specifier(in.peek_word(), type)) in.expected("an integer type, such as 'int'");
    in.word("a type");
  } while (at_type(in));
  return type;
}

Type read_pointer(Scanner& in, Type type) {
  type.is_pointer = in.accept("*");
  while (type.is_pointer && is_qualifier(in.peek_word())) in.word("a qualifier");
  if (in.peek() == '*') in.expected("a pointer to an integer, since memory holds no addresses");
  return type;
}

}  // namespace litmus::format::opencl
