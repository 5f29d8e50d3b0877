// Numbers as users write them, and as buffers hold them.
#pragma once

#include <string_view>

#include "harness/script/script.h"

namespace litmus::script {

inline constexpr ScalarType word_type{};

struct Number {
  enum class Form : std::uint8_t { decimal, hexadecimal, floating };

  Form form = Form::decimal;
  double value = 0;
  std::uint64_t magnitude = 0;  // exact, unless it is floating
};

// Such as 7, -7, 0x1f, 1.5, 1e-3 or nan. Nothing unless all of the text is the number.
std::optional<Number> parse_number(std::string_view text);
std::optional<std::uint32_t> parse_word(std::string_view text);  // an unsigned integer

// The number's value in that type. An integer may be given as signed or as unsigned, and there is
// nothing if it fits as neither, or has a fraction.
std::optional<std::uint64_t> bits_of(const Number& number, ScalarType type);
std::uint64_t float_bits(double value, ScalarType type);  // the nearest

enum class Rounding : std::uint8_t { nearest, down, up, to_zero };
double round_to_half(double value, Rounding rounding);

// Such as "a 32-bit integer".
std::string describe_scalar(ScalarType type);

inline std::size_t size_of(ScalarType type) { return type.bits / 8; }
inline bool is_float(ScalarType type) { return type.kind == ScalarType::Kind::floating; }

// Lengthens the bytes if they are too few.
void store_scalar(std::vector<std::uint8_t>& bytes, std::uint64_t offset, ScalarType type,
                  std::uint64_t bits);
std::uint64_t load_scalar(const std::vector<std::uint8_t>& bytes, std::uint64_t offset,
                          ScalarType type);

}  // namespace litmus::script
