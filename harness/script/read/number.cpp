#include "harness/script/read/number.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstring>

namespace litmus::script {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr int half_fraction_bits = 10;
constexpr int half_least_exponent = -14;
constexpr double half_greatest = 65504;

template <typename Value, typename... Base>
bool parse_whole(std::string_view text, Value& value, Base... base) {
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value, base...);
  return error == std::errc{} && end == text.end();
}

int half_exponent(double value) { return std::max(std::ilogb(value), half_least_exponent); }

std::uint64_t half_bits(double value) {
  const std::uint64_t sign = std::signbit(value) ? 0x8000 : 0;
  const double size = std::abs(round_to_half(value, Rounding::nearest));
  if (!std::isfinite(size)) return sign | (std::isnan(size) ? 0x7e00 : 0x7c00);
  const int exponent = half_exponent(size);
  // The leading one of a normal number carries into the exponent's field.
  return sign | (((exponent - half_least_exponent) << half_fraction_bits) +
                 static_cast<unsigned>(std::ldexp(size, half_fraction_bits - exponent)));
}

}  // namespace

std::optional<Number> parse_number(std::string_view text) {
  const bool is_negative = text.starts_with('-');
  if (is_negative || text.starts_with('+')) text.remove_prefix(1);
  if (text.starts_with('-')) return std::nullopt;
  Number number;
  if (text.starts_with("0x") || text.starts_with("0X")) {
    number.form = Number::Form::hexadecimal;
    if (!parse_whole(text.substr(2), number.magnitude, 16)) return std::nullopt;
  } else if (!parse_whole(text, number.magnitude, 10)) {
    number = {.form = Number::Form::floating};
    if (!parse_whole(text, number.value)) return std::nullopt;
  }
  if (number.form != Number::Form::floating) number.value = static_cast<double>(number.magnitude);
  if (is_negative) number.value = -number.value;
  return number;
}

std::optional<std::uint32_t> parse_word(std::string_view text) {
  const std::optional<Number> number = parse_number(text);
  if (!number || number->form == Number::Form::floating || number->value < 0) return std::nullopt;
  return bits_of(*number, word_type);
}

std::optional<std::uint64_t> bits_of(const Number& number, ScalarType type) {
  if (is_float(type)) return float_bits(number.value, type);
  std::uint64_t magnitude = number.magnitude;
  if (number.form == Number::Form::floating) {
    const double size = std::abs(number.value);
    if (size != std::trunc(size) || size > 0x1p53) return std::nullopt;
    magnitude = static_cast<std::uint64_t>(size);
  }
  if (type.kind == ScalarType::Kind::boolean) return magnitude != 0;
  const std::uint64_t mask = ~std::uint64_t{0} >> (64 - type.bits);
  if (magnitude > (number.value < 0 ? mask / 2 + 1 : mask)) return std::nullopt;
  return (number.value < 0 ? -magnitude : magnitude) & mask;
}

std::uint64_t float_bits(double value, ScalarType type) {
  if (type.bits == 64) return std::bit_cast<std::uint64_t>(value);
  if (type.bits == 32) return std::bit_cast<std::uint32_t>(static_cast<float>(value));
  return half_bits(value);
}

double round_to_half(double value, Rounding rounding) {
  if (!std::isfinite(value)) return value;
  if (rounding == Rounding::to_zero) rounding = value < 0 ? Rounding::up : Rounding::down;
  const double unit = std::ldexp(1, half_exponent(value) - half_fraction_bits);
  const double units = rounding == Rounding::nearest ? std::nearbyint(value / unit)
                       : rounding == Rounding::down  ? std::floor(value / unit)
                                                     : std::ceil(value / unit);
  if (std::abs(units * unit) <= half_greatest) return units * unit;
  const bool inwards = rounding == (value < 0 ? Rounding::up : Rounding::down);
  return std::copysign(inwards ? half_greatest : HUGE_VAL, value);
}

std::string describe_scalar(ScalarType type) {
  if (type.kind == ScalarType::Kind::boolean) return "a Boolean";
  return fmt::format("{} {}-bit {}", type.bits == 8 ? "an" : "a", type.bits,
                     is_float(type) ? "float" : "integer");
}

void store_scalar(std::vector<std::uint8_t>& bytes, std::uint64_t offset, ScalarType type,
                  std::uint64_t bits) {
  if (bytes.size() < offset + size_of(type)) bytes.resize(offset + size_of(type));
  std::memcpy(&bytes[offset], &bits, size_of(type));
}

std::uint64_t load_scalar(const std::vector<std::uint8_t>& bytes, std::uint64_t offset,
                          ScalarType type) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, &bytes[offset], size_of(type));
  return bits;
}

}  // namespace litmus::script
