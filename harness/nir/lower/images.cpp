// Storage images and texel buffers. Each component of a texel is a location of its own.
#include <algorithm>

#include "harness/nir/drivers/rules.h"

namespace litmus::nir {
namespace {

using generators::TexelFormat;
using script::ScalarType;

constexpr ScalarType float_of_32{ScalarType::Kind::floating, 32};

// The one that a handle picks. Where that is not a constant, these are selected among all that it
// could be.
struct Image {
  TexelFormat format;
  Register address{};
  std::array<Register, 3> extent{};
};

bool is_texel_buffer(const generators::Binding& binding) {
  return binding.kind >= generators::Binding::Kind::storage_texel;
}

Image image_at(Builder& builder, const generators::Binding& binding) {
  const generators::Memory& memory = builder.dispatch.memories[index(binding.memory)];
  const generators::Extent extent =
      memory.is_image() ? memory.image : builder.dispatch.bytes_of(binding) / memory.format.bytes();
  return {memory.format,
          builder.constant(builder.address_of(binding)),
          {builder.constant(extent.x), builder.constant(extent.y), builder.constant(extent.z)}};
}

Image find_image(Builder& builder, Register handle, bool is_buffer) {
  const std::optional<std::uint64_t> known = builder.code.known(handle);
  std::optional<Image> found;
  for (std::size_t at = 0; at < builder.dispatch.bindings.size(); ++at) {
    const generators::Binding& binding = builder.dispatch.bindings[at];
    const bool fits = is_buffer ? is_texel_buffer(binding)
                                : builder.dispatch.memories[index(binding.memory)].is_image();
    if (!fits || known.value_or(at) != at) continue;
    const Image image = image_at(builder, binding);
    // With no extent, any other handle is out of bounds.
    if (!found) found = {.format = image.format};
    if (found->format != image.format) builder.refuse("the image may have one of several formats");
    const Register is_this = builder.compute(spv::Op::OpIEqual, 32, handle, builder.constant(at));
    found->address = builder.code.select(is_this, image.address, found->address);
    for (std::size_t axis = 0; axis < image.extent.size(); ++axis) {
      found->extent[axis] = builder.code.select(is_this, image.extent[axis], found->extent[axis]);
    }
  }
  if (!found) builder.refuse("the handle is not that of a bound image");
  return *found;
}

std::size_t count_axes(Builder& builder, std::string_view dimensions, bool is_arrayed) {
  if (dimensions == "Buf") return 1;
  if (dimensions == "1D" || dimensions == "2D") return dimensions[0] - '0' + (is_arrayed ? 1 : 0);
  if (dimensions != "3D") builder.refuse("unknown kind of image");
  return 3;
}

Register texel_address(Builder& builder, const Image& image, const Vector& position,
                       std::size_t axes) {
  if (position.components.size() < axes) builder.refuse("a coordinate is missing");
  Register texel = operational::zero;
  for (std::size_t axis = axes; axis-- > 0;) {
    const Register at = position.components[axis];
    const Register is_inside = builder.compute(spv::Op::OpULessThan, 32, at, image.extent[axis]);
    if (builder.code.known(is_inside) != 1) {
      builder.code.append(
          {.kind = operational::Step::Kind::check, .operands = {at, image.extent[axis]}});
    }
    texel = builder.add(builder.compute(spv::Op::OpIMul, 32, texel, image.extent[axis]), at);
  }
  return builder.offset(image.address, builder.multiply(texel, image.format.bytes()));
}

bool is_normalised(TexelFormat format) { return format.kind >= TexelFormat::Kind::unorm; }

ScalarType stored_type(TexelFormat format) {
  switch (format.kind) {
    case TexelFormat::Kind::sfloat: return {ScalarType::Kind::floating, format.bits};
    case TexelFormat::Kind::sint:
    case TexelFormat::Kind::snorm: return {ScalarType::Kind::signed_integer, format.bits};
    default: return {ScalarType::Kind::unsigned_integer, format.bits};
  }
}

// The hardware goes by the image's format, and takes only the width from the instruction.
ScalarType register_type(TexelFormat format, std::uint8_t bits) {
  return {is_normalised(format) ? ScalarType::Kind::floating : stored_type(format).kind, bits};
}

Register convert(Builder& builder, Register value, ScalarType from, ScalarType to) {
  return from == to ? value : builder.code.compute(script::conversion(from, to), value);
}

// NVK reaches a 64-bit texel as two components of 32 bits.
bool is_split(TexelFormat format, std::uint8_t bits) { return format.bits == 64 && bits == 32; }

// Components that the format lacks read as 0, and alpha as 1.
void read_texel(Builder& builder, TexelFormat format, Register address, Flags flags) {
  const ScalarType stored = stored_type(format);
  const ScalarType type = register_type(format, builder.result().bits);
  Registers texel = builder.load(address, Space::image, flags, format.bits, format.components);
  if (is_split(format, type.bits)) {
    texel = builder.unpack(texel[0]);
    texel.insert(texel.end(), {operational::zero, builder.constant(1)});
    return builder.define(std::move(texel));
  }
  for (Register& each : texel) {
    if (is_normalised(format)) each = builder.code.compute(script::from_normalised(stored), each);
    each = convert(builder, each, is_normalised(format) ? float_of_32 : stored, type);
  }
  texel.resize(4, operational::zero);
  if (format.components < 4) texel[3] = convert(builder, builder.constant(1), {}, type);
  builder.define(std::move(texel));
}

void write_texel(Builder& builder, TexelFormat format, Register address, Flags flags,
                 Vector texel) {
  if (is_split(format, texel.bits) && texel.components.size() >= 2) {
    texel = {64, {builder.pack(texel.components[0], texel.components[1])}};
  }
  const ScalarType stored = stored_type(format);
  for (Register& each : texel.components) {
    each = convert(builder, each, register_type(format, texel.bits),
                   is_normalised(format) ? float_of_32 : stored);
    if (is_normalised(format)) each = builder.code.compute(script::to_normalised(stored), each);
  }
  texel.bits = format.bits;
  texel.components.resize(format.components, builder.code.constant(script::lowering::undefined));
  builder.store(address, Space::image, flags, texel);
}

void require_first_level(Builder& builder, std::size_t source) {
  if (builder.code.initial(builder.scalar(source)) != script::lowering::undefined &&
      builder.known(builder.scalar(source)) != 0) {
    builder.refuse("the image has no such level");
  }
}

}  // namespace

// The sources are the handle, the coordinates, the sample, any data, and the level.
bool Builder::lower_image(std::string_view operation, Register binding, Flags more) {
  const bool updates = operation == "atomic" || operation == "atomic_swap";
  if (!updates && operation != "load" && operation != "store" && operation != "size") return false;
  const std::string_view dimensions = attribute("image_dim").value_or("");
  const std::size_t axes = count_axes(*this, dimensions, attribute("image_array") == "true");
  const Image image = find_image(*this, binding, dimensions == "Buf");
  ignore({"format", "src_type", "dest_type"});
  Flags all = flags();
  all.coherent |= more.coherent;
  all.is_volatile |= more.is_volatile;
  all.atomic |= more.atomic;
  all.reorderable |= more.reorderable;
  if (operation == "size") {
    define({image.extent.begin(), image.extent.end()});
    return true;
  }
  const Register address = texel_address(*this, image, source(1), axes);
  if (updates) {
    if (image.format.components != 1 || image.format.bits != result().bits) {
      refuse("the image's format is not one component of the atomic's width");
    }
    Registers data{scalar(3)};
    if (operation == "atomic_swap") data.push_back(scalar(4));
    define({update(address, Space::image, all, result().bits, data)});
  } else if (operation == "load") {
    require_first_level(*this, 3);
    read_texel(*this, image.format, address, all);
  } else {
    require_first_level(*this, 4);
    write_texel(*this, image.format, address, all, source(3));
  }
  return true;
}

// Only of a texel buffer, as a dispatch has no sampled image.
bool Builder::lower_texel_fetch() {
  const std::vector<Attribute>& roles = instruction_->attributes;
  const auto source_for = [&](std::string_view role) -> std::optional<std::size_t> {
    if (!attribute(role)) return std::nullopt;
    return std::ranges::find(roles, role, &Attribute::name) - roles.begin();
  };
  const bool fetches = instruction_->name == "txf";
  if (!fetches && instruction_->name != "txs") return false;
  std::optional<std::size_t> handle = source_for("texture_handle");
  if (!handle) handle = source_for("texture_deref");
  const std::optional<Register> binding = handle ? ask(&Vocabulary::image, *handle) : std::nullopt;
  if (!binding) refuse("unknown form of image handle");
  ignore({"texture", "sampler", "lod", "dest_type", "Buf"});  // Mesa 25.0 prints no dimension
  if (fetches) {
    fetch_texel(*binding, source(source_for("coord").value_or(roles.size())));
  } else {
    define(extent_of(*binding));
  }
  return true;
}

void Builder::fetch_texel(Register binding, const Vector& position) {
  const Image image = find_image(*this, binding, true);
  read_texel(*this, image.format, texel_address(*this, image, position, 1), {.reorderable = true});
}

Registers Builder::extent_of(Register binding) {
  Registers extent(3, operational::zero);
  for (std::size_t at = 0; at < dispatch.bindings.size(); ++at) {
    const Image image = image_at(*this, dispatch.bindings[at]);
    const Register is_this = compute(spv::Op::OpIEqual, 32, binding, constant(at));
    for (std::size_t axis = 0; axis < extent.size(); ++axis) {
      extent[axis] = code.select(is_this, image.extent[axis], extent[axis]);
    }
  }
  return extent;
}

}  // namespace litmus::nir
