// EXPECT, with the tolerances of Amber's verifier.
#include <fmt/core.h>

#include <cmath>

#include "harness/script/read/amber/parser.h"

namespace litmus::script::amber {
namespace {

struct Tolerance {
  double amount = 0;
  bool is_percent = false;

  double around(double value) const {
    if (!std::isfinite(value)) return 0;
    return is_percent ? std::abs(value) * amount / 100 : amount;
  }
};

constexpr Tolerance float_tolerance{1e-6, true};
constexpr Tolerance texel_tolerance{0.002, false};

std::vector<Tolerance> parse_tolerances(Scanner& in) {
  std::vector<Tolerance> tolerances;
  if (!in.accept("TOLERANCE")) return tolerances;
  do {
    const std::optional<Number> number = parse_number(in.peek());
    if (!number || !(number->value >= 0)) in.expected("a tolerance");
    in.take();
    tolerances.push_back({number->value, in.accept("%")});
  } while (tolerances.size() < 4 && in.at_number());
  return tolerances;
}

Predicate compared(std::uint32_t slot, Comparison comparison, std::uint64_t bits,
                   double tolerance = 0) {
  return {.kind = Predicate::Kind::compare,
          .comparison = comparison,
          .left = {.slot = slot},
          .right = {.bits = bits},
          .tolerance = tolerance};
}

// Amber widens a half and compares that with a float, which may lie between two halves.
Predicate compared_with_half(std::uint32_t slot, Comparison comparison, double value,
                             double tolerance) {
  using enum Comparison;
  const auto bound = [&](Comparison side, double limit) {
    const Rounding rounding = side == less || side == greater_equal ? Rounding::up : Rounding::down;
    return compared(slot, side,
                    float_bits(round_to_half(limit, rounding), {ScalarType::Kind::floating, 16}));
  };
  if (comparison == equal) {
    return {.operands = {bound(greater_equal, value - tolerance),
                         bound(less_equal, value + tolerance)}};
  }
  if (comparison != not_equal) return bound(comparison, value);
  return {.kind = Predicate::Kind::negation,
          .operands = {compared_with_half(slot, equal, value, tolerance)}};
}

Predicate compared_with_float(std::uint32_t slot, ScalarType type, Comparison comparison,
                              double value, Tolerance tolerance) {
  if (type.bits < 64) value = static_cast<float>(value);
  if (type.bits == 16 && std::isfinite(value) && round_to_half(value, Rounding::nearest) != value) {
    return compared_with_half(slot, comparison, value, tolerance.around(value));
  }
  return compared(slot, comparison, float_bits(value, type), tolerance.around(value));
}

class Expectation {
 public:
  Expectation(Parser& parser, Token opener)
      : parser_(parser),
        in_(parser.in),
        opener_(opener),
        buffer_(parser.buffers.take(in_)),
        claim_{.where = in_.source().where(opener),
               .text = in_.statement_from(opener),
               .runs_before = static_cast<std::uint32_t>(parser.recipe.dispatches.size())} {}

  Claim parse() {
    if (in_.accept("EQ_BUFFER")) {
      equal_buffers();
    } else if (in_.peek() == "RMSE_BUFFER" || in_.peek() == "EQ_HISTOGRAM_EMD_BUFFER") {
      in_.not_modelled(in_.peek(), in_.peek());
    } else {
      if (!in_.accept("IDX")) in_.expected("IDX or EQ_BUFFER");
      const Token at = in_.peek();
      const std::uint32_t first = in_.word("an offset in bytes");
      if (in_.at_number()) {
        texels(at, first);
      } else {
        values(at, first);
      }
    }
    return std::move(claim_);
  }

 private:
  std::uint32_t add_slot(const DeclaredBuffer& buffer, Format::Field field) {
    claim_.slots.push_back(
        {buffer.id, field.offset, field.type,
         fmt::format("{}, byte {}", parser_.contents(buffer).name, field.offset)});
    return claim_.slots.size() - 1;
  }

  void require(Predicate predicate) {
    claim_values(parser_, opener_, 1);
    claim_.predicate.operands.push_back(std::move(predicate));
  }

  Comparison parse_comparison() {
    using enum Comparison;
    const std::map<Token, Comparison> names{{"EQ", equal},   {"NE", not_equal},
                                            {"LT", less},    {"LE", less_equal},
                                            {"GT", greater}, {"GE", greater_equal}};
    if (!names.contains(in_.peek())) in_.expected("EQ, NE, LT, LE, GT or GE");
    return names.at(in_.take());
  }

  // Amber applies the first tolerance to every value.
  void values(Token at, std::uint64_t offset) {
    const Format& format = buffer_.format;
    if (offset % format.size != 0) {
      in_.fail(at, fmt::format("IDX counts bytes, so expected a multiple of {}", format.size));
    }
    const std::vector<Tolerance> tolerances = parse_tolerances(in_);
    if (!tolerances.empty() && in_.peek() != "EQ") in_.expected("EQ after TOLERANCE");
    const Comparison comparison = parse_comparison();
    const std::size_t size = parser_.contents(buffer_).bytes.size();
    std::uint64_t index = offset / format.size * format.fields.size();
    do {
      const Token token = in_.peek();
      const Number number = in_.number("a value");
      const Format::Field field = format.field(index++);
      if (field.offset >= size) {
        in_.fail(token, fmt::format("this value would lie at byte {} of a buffer of {} bytes",
                                    field.offset, size));
      }
      const std::uint32_t slot = add_slot(buffer_, field);
      if (is_float(field.type)) {
        require(compared_with_float(slot, field.type, comparison, number.value,
                                    tolerances.empty() ? float_tolerance : tolerances[0]));
      } else if (const auto bits = bits_of(number, field.type)) {
        require(compared(slot, comparison, *bits,
                         tolerances.empty() ? 0 : tolerances[0].around(number.value)));
      } else {
        in_.fail(token, fmt::format("expected {}, found {}", describe_scalar(field.type),
                                    in_quotes(token)));
      }
    } while (!in_.at_statement_end());
  }

  void texels(Token at, std::uint64_t left) {
    const std::uint64_t top = in_.word("a row");
    in_.expect("SIZE");
    const std::uint64_t right = left + in_.positive("a width");
    const std::uint64_t bottom = top + in_.positive("a height");
    const Token comparison = in_.peek();
    if (!in_.accept("EQ_RGB") && !in_.accept("EQ_RGBA")) in_.expected("EQ_RGB or EQ_RGBA");
    const Token channels = comparison.substr(3);
    std::vector<std::uint32_t> levels;
    while (levels.size() < channels.size()) {
      if (parse_word(in_.peek()) > 255U) in_.expected("a level from 0 to 255");
      levels.push_back(in_.word("a level from 0 to 255"));
    }
    std::vector<Tolerance> tolerances = parse_tolerances(in_);
    if (tolerances.size() != 4)
      tolerances.assign(4, tolerances.empty() ? texel_tolerance : Tolerance(tolerances[0]));

    const Format& format = buffer_.format;
    const ScalarType type = format.fields[0].type;
    const bool is_unorm = format.is_normalised && type.kind == ScalarType::Kind::unsigned_integer;
    if (format.channels.empty() || (!is_unorm && !is_float(type))) {
      in_.not_modelled(comparison,
                       fmt::format("{} of formats other than UNORM and SFLOAT", comparison));
    }
    if (!buffer_.extent || right > buffer_.extent->size[0] || bottom > buffer_.extent->size[1]) {
      in_.fail(at, "expected a rectangle inside an image");
    }
    const std::uint64_t one = ~std::uint64_t{0} >> (64 - type.bits);
    for (std::uint64_t y = top; y < bottom; ++y) {
      for (std::uint64_t x = left; x < right; ++x) {
        for (std::size_t i = 0; i < format.channels.size(); ++i) {
          const std::size_t channel = channels.find(format.channels[i]);
          if (channel == Token::npos) continue;
          const std::uint32_t slot = add_slot(
              buffer_, format.field((y * buffer_.extent->size[0] + x) * format.fields.size() + i));
          const double level = levels[channel] / 255.0;
          require(is_unorm ? compared(slot, Comparison::equal, one / 255 * levels[channel],
                                      tolerances[channel].around(level) * static_cast<double>(one))
                           : compared_with_float(slot, type, Comparison::equal, level,
                                                 tolerances[channel]));
        }
      }
    }
  }

  // Amber compares the padding too.
  std::vector<Format::Field> fields_and_padding() const {
    std::vector<Format::Field> all;
    std::uint64_t end = 0;
    const auto pad_up_to = [&](std::uint64_t next) {
      while (end < next && all.size() <= input_limits::claimed_values) {
        const bool is_word = end % 4 == 0 && end + 4 <= next;
        all.push_back({end, is_word ? word_type : ScalarType{.bits = 8}});
        end += size_of(all.back().type);
      }
    };
    for (const Format::Field& field : buffer_.format.fields) {
      pad_up_to(field.offset);
      all.push_back(field);
      end = field.offset + size_of(field.type);
    }
    pad_up_to(buffer_.format.size);
    return all;
  }

  void equal_buffers() {
    const Token at = in_.peek();
    const DeclaredBuffer* left = &buffer_;
    const DeclaredBuffer* right = &parser_.buffers.take(in_);
    const std::size_t size = parser_.contents(*left).bytes.size();
    if (left->format.fields != right->format.fields || left->format.size != right->format.size) {
      in_.fail(at, "expected a buffer of the same data type");
    }
    if (const std::size_t other = parser_.contents(*right).bytes.size();
        other != size || size == 0) {
      in_.fail(at, fmt::format("expected buffers of one size, found {} and {} bytes", size, other));
    }
    if (!left->is_bound) std::swap(left, right);
    const std::vector<Format::Field> fields = fields_and_padding();
    for (std::uint64_t start = 0; start < size; start += left->format.size) {
      for (Format::Field field : fields) {
        field.offset += start;
        Predicate same =
            compared(add_slot(*left, field), Comparison::equal,
                     load_scalar(parser_.contents(*right).bytes, field.offset, field.type));
        if (right->is_bound) same.right = {.slot = add_slot(*right, field)};
        require(std::move(same));
      }
    }
  }

  Parser& parser_;
  Scanner& in_;
  Token opener_;
  const DeclaredBuffer& buffer_;
  Claim claim_;
};

}  // namespace

void claim_values(Parser& parser, Token at, std::uint64_t count) {
  parser.claimed_values += count;
  if (parser.claimed_values > input_limits::claimed_values) {
    parser.in.fail(
        at, fmt::format("expected at most {} values in all EXPECTs", input_limits::claimed_values));
  }
}

void parse_expect(Parser& parser, Token opener) {
  parser.recipe.claims.push_back(Expectation(parser, opener).parse());
}

}  // namespace litmus::script::amber
