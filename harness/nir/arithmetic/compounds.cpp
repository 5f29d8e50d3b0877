// ALU operations that take several steps: vectors, packing, horizontal sums and four sources.
#include <algorithm>

#include "harness/nir/arithmetic/operations.h"

namespace litmus::nir::arithmetic {
namespace {

struct Compound {
  script::Emitter& emitter;
  const Definition& result;
  std::span<const Vector> sources;

  unsigned width() const { return sources[0].bits; }
  Register number(std::uint64_t bits) const { return emitter.constant({bits}); }
  // On scalars as wide as the first source.
  Register operator()(std::string_view name, Register a, Register b = operational::zero,
                      Register c = operational::zero) const {
    return apply(emitter, name, {width(), width()}, a, b, c);
  }
  Registers converted(std::string_view name, Widths widths, Registers values) const {
    for (Register& value : values) value = apply(emitter, name, widths, value);
    return values;
  }
  Registers flattened() const {
    Registers all;
    for (const Vector& x : sources) all.insert(all.end(), x.components.begin(), x.components.end());
    return all;
  }
};

// An operation that packs numbers into a word, and what each goes through on the way.
struct Packing {
  std::string_view name;
  std::string_view conversion;
  unsigned bits;
};

script::Computed lower_packing(const Compound& x, std::string_view name) {
  static constexpr Packing packs[]{{"pack_half_2x16", "f2f", 16},
                                   {"pack_half_2x16_split", "f2f", 16},
                                   {"pack_half_2x16_rtz_split", "f2f_rtz", 16},
                                   {"pack_unorm_2x16", "to unorm", 16},
                                   {"pack_snorm_2x16", "to snorm", 16},
                                   {"pack_unorm_4x8", "to unorm", 8},
                                   {"pack_snorm_4x8", "to snorm", 8},
                                   {"pack_uvec2_to_uint", "u2u", 16},
                                   {"pack_uvec4_to_uint", "u2u", 8}};
  static constexpr Packing unpacks[]{{"unpack_half_2x16", "f2f", 16},
                                     {"unpack_unorm_2x16", "from unorm", 16},
                                     {"unpack_snorm_2x16", "from snorm", 16},
                                     {"unpack_unorm_4x8", "from unorm", 8},
                                     {"unpack_snorm_4x8", "from snorm", 8}};
  const unsigned to = x.result.bits;
  Registers all = x.flattened();
  for (const auto& [known, conversion, bits] : packs) {
    if (name != known) continue;
    return regroup(x.emitter, x.converted(conversion, {x.width(), bits}, all), bits, to);
  }
  if (name == "pack_uint_2x16" || name == "pack_sint_2x16") {
    for (Register& value : all) {
      value = name == "pack_uint_2x16"
                  ? x("umin", value, x.number(0xffff))
                  : x("imax", x("imin", value, x.number(0x7fff)), x.number(0xffff8000));
    }
    return regroup(x.emitter, x.converted("u2u", {32, 16}, all), 16, to);
  }

  // A `_split` form packs one component of each source, or gives one piece of each component.
  const bool takes_one = name.ends_with("_split_x") || name.ends_with("_split_y");
  const std::size_t piece = name.ends_with('y') ? 1 : 0;
  const std::string_view whole = name.substr(0, name.find("_split"));
  if (name.ends_with("_split")) {
    all.clear();
    for (std::size_t i = 0; i < x.sources[0].components.size(); ++i) {
      for (const Vector& source : x.sources) {
        if (i < source.components.size()) all.push_back(source.components[i]);
      }
    }
  }
  const std::string_view shape = whole.substr(whole.find('_') + 1);
  if (const auto* found = std::ranges::find(unpacks, whole, &Packing::name);
      found != std::end(unpacks)) {
    all = x.converted(found->conversion, {found->bits, to},
                      regroup(x.emitter, all, x.width(), found->bits));
  } else if (shape == "64_2x32" || shape == "64_4x16" || shape == "32_2x16" || shape == "32_4x8") {
    all = regroup(x.emitter, all, x.width(), to);
  } else {
    return std::nullopt;
  }
  if (!takes_one) return all;
  Registers pieces;
  for (std::size_t i = piece; i < all.size(); i += 2) pieces.push_back(all[i]);
  return pieces;
}

// Those such as "fdot3" and "b32all_iequal4", which give one scalar for whole vectors.
script::Computed lower_horizontal(const Compound& x, std::string_view name) {
  const Registers& first = x.sources[0].components;
  const std::string count = std::to_string(first.size());
  if (!name.ends_with(count)) return std::nullopt;
  name.remove_suffix(count.size());
  const auto fold = [&](std::string_view combine, unsigned width, const Registers& terms) {
    Register total = terms[0];
    for (const Register term : std::span(terms).subspan(1)) {
      total = apply(x.emitter, combine, {width, width}, total, term);
    }
    return total;
  };
  if (name == "fsum") return Registers{fold("fadd", x.width(), first)};
  if (x.sources.size() != 2 || x.sources[1].components.size() != first.size()) return std::nullopt;
  const auto pairwise = [&](std::string_view each) {
    Registers terms = first;
    for (std::size_t i = 0; i < terms.size(); ++i) {
      terms[i] = x(each, first[i], x.sources[1].components[i]);
    }
    return terms;
  };
  if (name == "fdot") return Registers{fold("fadd", x.width(), pairwise("fmul"))};
  const auto test = [&](std::string_view combine, std::string_view each) {
    return x.converted("b2b", {1, x.result.bits}, {fold(combine, 1, pairwise(each))});
  };
  if (!name.starts_with('b')) return std::nullopt;
  if (name.ends_with("all_iequal")) return test("iand", "ieq");
  if (name.ends_with("all_fequal")) return test("iand", "feq");
  if (name.ends_with("any_inequal")) return test("ior", "ine");
  if (name.ends_with("any_fnequal")) return test("ior", "fneu");
  return std::nullopt;
}

std::optional<Register> of_three(const Compound& x, std::string_view name, const Registers& s) {
  using operational::zero;
  const auto choose = [&](Register condition) { return x.emitter.select(condition, s[1], s[2]); };
  if (name == "icsel_eqz") return choose(x("ieq", s[0], zero));
  if (name == "i32csel_gt") return choose(x("ilt", zero, s[0]));
  if (name == "i32csel_ge") return choose(x("ige", s[0], zero));
  if (name == "fcsel") return choose(x("fneu", s[0], zero));
  if (name == "fcsel_gt") return choose(x("flt", zero, s[0]));
  if (name == "fcsel_ge") return choose(x("fge", s[0], zero));
  return std::nullopt;
}

std::optional<Register> of_four(const Compound& x, std::string_view name, const Registers& s) {
  if (name == "bitfield_insert") {
    const Register range = x.emitter.compute(script::arithmetic::bit_range(), s[2], s[3]);
    const Function insert = script::arithmetic::bit_field_insert(x.width());
    return x.emitter.select(s[3], x.emitter.compute(insert, s[0], s[1], range), s[0]);
  }
  if (name == "imadshl_agx" || name == "imsubshl_agx") {
    const Register product = x("imul", s[0], s[1]);
    return x(name == "imadshl_agx" ? "iadd" : "isub", product, x("ishl", s[2], s[3]));
  }
  if (name == "extr_agx") {
    const Register pair = regroup(x.emitter, {s[0], s[1]}, 32, 64)[0];
    const Register shifted = apply(x.emitter, "ushr", {64, 32}, pair, s[2]);
    const Register field = x.emitter.select(s[3], x("ubfe", shifted, x.number(0), s[3]), shifted);
    return x.emitter.select(x("iand", s[2], x.number(64)), x.number(0), field);
  }
  return std::nullopt;
}

}  // namespace

script::Computed lower_compound(script::Emitter& emitter, std::string_view name,
                                const Definition& result, std::span<const Vector> sources) {
  const Compound x{emitter, result, sources};
  if (name.starts_with("vec") && name.substr(3) == std::to_string(sources.size())) {
    return x.flattened();
  }
  if (name.starts_with("pack_") || name.starts_with("unpack_")) return lower_packing(x, name);
  if (sources.size() < 3) return lower_horizontal(x, name);
  Registers results;
  for (std::size_t i = 0; i < result.components; ++i) {
    Registers scalars;
    for (const Vector& source : sources) {
      if (source.components.size() != result.components) return std::nullopt;
      scalars.push_back(source.components[i]);
    }
    const auto scalar = (scalars.size() == 3 ? of_three : of_four)(x, name, scalars);
    if (!scalar) return std::nullopt;
    results.push_back(*scalar);
  }
  return results;
}

}  // namespace litmus::nir::arithmetic
