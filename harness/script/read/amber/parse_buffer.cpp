// BUFFER and IMAGE, with their initialisers.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "harness/script/read/amber/parser.h"

namespace litmus::script::amber {
namespace {

// Amber cuts a float down to a half, and flushes what is then too small to be normal.
std::uint64_t stored_float(double value, ScalarType type) {
  if (type.bits == 16) {
    value = std::abs(value) < 0x1p-14 ? std::copysign(0.0, value)
                                      : round_to_half(static_cast<float>(value), Rounding::to_zero);
  }
  return float_bits(value, type);
}

std::uint64_t stored_bits(const Scanner& in, Token at, const Number& number, ScalarType type) {
  if (is_float(type)) return stored_float(number.value, type);
  if (const auto bits = bits_of(number, type)) return *bits;
  in.fail(at, fmt::format("expected {}, found {}", describe_scalar(type), in_quotes(at)));
}

class Initialiser {
 public:
  Initialiser(Parser& parser, Token name, Format format)
      : parser_(parser), in_(parser.in), name_(name), format_(std::move(format)) {}

  void resize(double elements) {
    const double bytes = elements * static_cast<double>(format_.size);
    if (bytes > static_cast<double>(input_limits::buffer_bytes - parser_.buffer_bytes)) {
      in_.fail(name_, fmt::format("expected at most {} MiB in all buffers",
                                  input_limits::buffer_bytes >> 20));
    }
    bytes_.resize(static_cast<std::size_t>(bytes));
  }
  std::size_t elements() const { return bytes_.size() / format_.size; }

  // FILL or SERIES_FROM, if one is next.
  bool accept_pattern() {
    const Token keyword = in_.peek();
    if (in_.accept("FILL")) {
      fill();
    } else if (in_.accept("SERIES_FROM")) {
      series(keyword);
    } else {
      return false;
    }
    return true;
  }

  void data() {
    const Token opener = in_.peek();
    in_.expect("DATA");
    values(in_, [&] { return in_.continues(opener); });
  }

  // As in Amber, the file decides the size.
  void file() {
    const bool is_text = in_.accept("TEXT");
    if (!is_text && !in_.accept("BINARY")) in_.not_modelled(in_.peek(), "PNG files");
    const Token name = in_.name("the name of a file");
    const std::string contents = read_named_file(in_.source(), name, parser_.read_file);
    if (is_text) {
      const SourceText source(path_beside(in_.source().file(), name), contents);
      Scanner in(source);
      values(in, [&] { return in.skip_lines(); });
    } else {
      resize(static_cast<double>(contents.size() / format_.size));  // NOLINT(*integer-division)
      std::copy_n(contents.begin(), bytes_.size(), bytes_.begin());
    }
  }

  void declare(std::optional<ImageShape> extent) {
    const auto id = static_cast<BufferId>(parser_.recipe.buffers.size());
    parser_.buffers.add(in_, name_, {.id = id, .format = format_, .extent = extent});
    parser_.buffer_bytes += bytes_.size();
    parser_.recipe.buffers.push_back({.name = std::string(name_), .bytes = std::move(bytes_)});
  }

 private:
  void fill() {
    const Token at = in_.peek();
    const Number number = in_.number("a value");
    for (const Format::Field& field : format_.fields) {
      const std::uint64_t bits = stored_bits(in_, at, number, field.type);
      for (std::size_t start = 0; bits != 0 && start < bytes_.size(); start += format_.size) {
        store_scalar(bytes_, start + field.offset, field.type, bits);
      }
    }
  }

  void series(Token keyword) {
    if (format_.fields.size() != 1) in_.fail(keyword, "SERIES_FROM needs a scalar data type");
    const auto [offset, type] = format_.fields[0];
    const auto parse = [&](ScalarType as) {
      const Token at = in_.peek();
      const Number number = in_.number("a value");
      return std::pair(number.value, stored_bits(in_, at, number, as));
    };
    auto [value, bits] = parse(type);
    in_.expect("INC_BY");
    const auto [step, step_bits] = parse(type);
    for (std::size_t start = 0; start < bytes_.size(); start += format_.size) {
      store_scalar(bytes_, start + offset, type, is_float(type) ? stored_float(value, type) : bits);
      value += step;
      bits += step_bits;
    }
  }

  void values(Scanner& in, const std::function<bool()>& has_more) {
    bytes_.clear();
    std::size_t count = 0;
    Token at;
    for (; has_more(); ++count) {
      if (count % format_.fields.size() == 0) resize(static_cast<double>(elements() + 1));
      at = in.peek();
      const Format::Field field = format_.field(count);
      store_scalar(bytes_, field.offset, field.type,
                   stored_bits(in, at, in.number("a value or END"), field.type));
    }
    if (count % format_.fields.size() != 0) {
      in.fail(at, fmt::format("expected {} values for each element, found {} in all",
                              format_.fields.size(), count));
    }
  }

  Parser& parser_;
  Scanner& in_;
  Token name_;
  Format format_;
  std::vector<std::uint8_t> bytes_;
};

double texels_in(const ImageShape& shape) {
  return static_cast<double>(shape.size[0]) * shape.size[1] * shape.size[2];
}

bool accept_levels_or_samples(Scanner& in) {
  const Token option = in.peek();
  if (!in.accept("MIP_LEVELS") && !in.accept("SAMPLES")) return false;
  if (in.positive("a count") != 1) in.not_modelled(option, fmt::format("{} other than 1", option));
  return true;
}

Token parse_buffer_name(Scanner& in) {
  if (in.peek() == "DATA_TYPE" || in.peek() == "FORMAT") in.expected("a name");
  return in.name("a name");
}

}  // namespace

void parse_buffer(Parser& parser) {
  Scanner& in = parser.in;
  const Token name = parse_buffer_name(in);
  if (in.accept("FORMAT")) {
    Initialiser buffer(parser, name, parse_format(in, parser.structures).std430);
    while (accept_levels_or_samples(in)) continue;
    if (in.accept("FILE")) buffer.file();
    buffer.declare(std::nullopt);
    return;
  }
  if (!in.accept("DATA_TYPE")) in.expected("DATA_TYPE or FORMAT");
  const Formats formats = parse_format(in, parser.structures);
  const bool is_std140 = !in.accept("STD430") && in.accept("STD140");
  Initialiser buffer(parser, name, is_std140 ? formats.std140 : formats.std430);
  std::optional<ImageShape> extent;
  if (in.accept("SIZE")) {
    buffer.resize(in.word("a number of elements"));
    if (in.accept("FILE")) {
      buffer.file();
    } else if (!buffer.accept_pattern()) {
      in.expected("FILL, SERIES_FROM or FILE");
    }
  } else if (in.accept("WIDTH")) {
    extent.emplace().size[0] = in.positive("a width");
    in.expect("HEIGHT");
    extent->size[1] = in.positive("a height");
    buffer.resize(texels_in(*extent));
    buffer.accept_pattern();
  } else {
    if (in.peek() != "DATA") in.expected("DATA, SIZE or WIDTH");
    buffer.data();
  }
  buffer.declare(extent);
}

void parse_image(Parser& parser) {
  Scanner& in = parser.in;
  const Token name = parse_buffer_name(in);
  std::optional<Format> format;
  ImageShape shape{.dimensions = 0, .size = {0, 0, 0}};
  const std::map<Token, std::uint8_t> dimensions{{"DIM_1D", 1}, {"DIM_2D", 2}, {"DIM_3D", 3}};
  const std::array<Token, 3> sides{"WIDTH", "HEIGHT", "DEPTH"};
  for (;;) {
    if (in.accept("FORMAT") || in.accept("DATA_TYPE")) {
      format = parse_format(in, parser.structures).std430;
    } else if (dimensions.contains(in.peek())) {
      shape.dimensions = dimensions.at(in.take());
    } else if (const auto* side = std::ranges::find(sides, in.peek()); side != sides.end()) {
      in.take();
      shape.size[side - sides.begin()] = in.positive("a size");
    } else if (!accept_levels_or_samples(in)) {
      break;
    }
  }
  if (!format) in.expected("FORMAT or DATA_TYPE");
  for (std::size_t i = 0; i < sides.size(); ++i) {
    if (shape.size[i] == 0 && (i == 0 || i < shape.dimensions)) in.expected(sides[i]);
    shape.size[i] = std::max(shape.size[i], 1U);
  }
  if (shape.dimensions == 0) shape.dimensions = shape.size[2] > 1 ? 3 : 2;

  Initialiser image(parser, name, *format);
  image.resize(texels_in(shape));
  if (const Token data = in.peek(); data == "DATA") {
    const std::size_t texels = image.elements();
    image.data();
    if (image.elements() != texels) {
      in.fail(data, fmt::format("expected {} texels, found {}", texels, image.elements()));
    }
  } else {
    image.accept_pattern();
  }
  image.declare(shape);
}

}  // namespace litmus::script::amber
