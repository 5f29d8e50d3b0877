// Storage images and texel buffers. Each component of a texel is a location of its own.
#include <fmt/core.h>

#include "harness/script/lower/addresses.h"
#include "harness/script/lower/context.h"

namespace litmus::script::lowering {
namespace {

using compiler::spirv::has_bit;

constexpr ScalarType float32_type{ScalarType::Kind::floating, 32};

bool is_float(ScalarType type) { return type.kind == ScalarType::Kind::floating; }

std::uint64_t texel_bytes(const ImageShape& format) {
  return format.components * format.component.bits / 8;
}

// The one format of all the images that the value may be.
ImageShape format_of(Context& context, const Inst& in, const Value& image) {
  if (image.type->image.is_multisampled) throw Unsupported(in.name() + " on a multisampled image");
  if (image.image == nullptr) throw Unsupported(in.name() + " on an image that was stored");
  if (image.image->count == 0) {
    throw Unsupported(in.name() + (image.type->image.is_storage ? " on an image that is not bound"
                                                                : " on a sampled image"));
  }
  std::span<const View> views =
      std::span(context.memory.views).subspan(image.image->first, image.image->count);
  if (const auto address = context.code.known(image.registers[0]); address && *address != 0) {
    views = std::span(context.memory.views).subspan(split_address(*address).window, 1);
  }
  const std::optional<ImageShape>& format = views[0].image;
  for (const View& view : views) {
    if (!view.image) throw Unsupported(in.name() + " on a buffer that has no format");
    if (view.image->components != format->components ||
        view.image->component != format->component ||
        view.image->is_normalised != format->is_normalised) {
      throw Unsupported(in.name() + " on an array of images of several formats");
    }
  }
  if ((format->is_normalised || is_float(format->component)) != is_float(image.type->scalar)) {
    throw Unsupported(in.name() +
                      " where only one of the image's format and its type is of floats");
  }
  return *format;
}

// The layers of a 1D array are its second axis, wherever its shape counts them.
Register extent_along(Context& context, const Value& image, unsigned axis) {
  return by_window(context, image.registers[0], image.image, [&](std::size_t at) {
    const ImageShape& shape = *context.memory.views[at].image;
    if (image.type->image.dimensions == spv::Dim::Buffer) {
      return length_of_window(context, at, 0, texel_bytes(shape));
    }
    std::uint64_t extent = shape.size[axis];
    if (axis == 1 && image.type->image.dimensions == spv::Dim::Dim1D) {
      extent *= shape.size[2];
    }
    return extent;
  });
}

// To the texel's first component.
Pointer texel_pointer(Context& context, const Value& image, const ImageShape& format,
                      Id coordinate) {
  const Value position = context.plain(coordinate);
  Pointer pointer{.storage = spv::StorageClass::Image,
                  .address = image.registers[0],
                  .is_coherent = image.is_coherent};
  const unsigned axes = image.type->image.coordinates();
  Register stride = context.code.number(texel_bytes(format));
  for (unsigned axis = 0; axis < axes; ++axis) {
    const Register at = position.registers.at(axis);
    const Register extent = extent_along(context, image, axis);
    const std::string& name = image.image->name;
    pointer.bounds.push_back(
        {at, extent, axes == 1 ? name : fmt::format("{} along {}", name, "xyz"[axis])});
    pointer.address = context.code.compute(element_address(position.type->scalar.bits),
                                           pointer.address, at, stride);
    stride = context.compute(spv::Op::OpIMul, uint64_type, stride, extent);
  }
  return pointer;
}

// The components as they lie in memory.
struct StoredTexel {
  explicit StoredTexel(const ImageShape& format)
      : component{.kind = Type::Kind::scalar, .bytes = format.component.bits / 8U, .scalars = 1},
        whole{.kind = Type::Kind::vector,
              .element = &component,
              .length = format.components,
              .stride = component.bytes,
              .scalars = format.components} {}
  StoredTexel(const StoredTexel&) = delete;

  Type component;
  Type whole;
};

AccessFlags image_operands(const Inst& in, std::size_t at) {
  using enum spv::ImageOperandsMask;
  const std::uint32_t mask = at < in.size() ? in.word(at) : 0;
  const auto known = MakeTexelAvailable | MakeTexelVisible | NonPrivateTexel | VolatileTexel |
                     SignExtend | ZeroExtend | Nontemporal;
  if ((mask & ~static_cast<std::uint32_t>(known)) != 0) throw Unsupported(in.disassembly());
  AccessFlags flags{has_bit(mask, NonPrivateTexel), has_bit(mask, VolatileTexel)};
  if (has_bit(mask, MakeTexelAvailable | MakeTexelVisible)) flags.scope = in.id(at + 1);
  return flags;
}

// Components that the format lacks read as 0, and alpha as 1.
void lower_image_read(Context& context, const Inst& in) {
  const Value image = context.plain(in.id(2));
  const ImageShape format = format_of(context, in, image);
  const StoredTexel stored(format);
  Pointer pointer = texel_pointer(context, image, format, in.id(3));
  pointer.pointee = &stored.whole;
  const Type& type = context.result_type(in);
  Registers texel = load(context, pointer, image_operands(in, 4));
  for (Register& each : texel) {
    if (format.is_normalised) each = context.code.compute(from_normalised(format.component), each);
    each =
        context.convert(each, format.is_normalised ? float32_type : format.component, type.scalar);
  }
  texel.resize(type.scalars, operational::zero);
  if (type.scalars == 4 && format.components < 4) {
    texel[3] = context.convert(context.code.number(1), uint32_type, type.scalar);
  }
  context.define(in, std::move(texel));
}

void lower_image_write(Context& context, const Inst& in) {
  const Value image = context.plain(in.id(0));
  const ImageShape format = format_of(context, in, image);
  const StoredTexel stored(format);
  Pointer pointer = texel_pointer(context, image, format, in.id(1));
  pointer.pointee = &stored.whole;
  Value texel = context.plain(in.id(2));
  for (Register& each : texel.registers) {
    each = context.convert(each, texel.type->scalar,
                           format.is_normalised ? float32_type : format.component);
    if (format.is_normalised) each = context.code.compute(to_normalised(format.component), each);
  }
  texel.registers.resize(format.components, context.code.constant(undefined));
  store(context, pointer, texel.registers, image_operands(in, 3));
}

void lower_texel_pointer(Context& context, const Inst& in) {
  const Pointer variable = context.pointer(in.id(2));
  const Value image{variable.pointee, {variable.address}, variable.is_coherent, variable.variable};
  const ImageShape format = format_of(context, in, image);
  Pointer pointer = texel_pointer(context, image, format, in.id(3));
  pointer.pointee = context.result_type(in).element;
  if (format.is_normalised || texel_bytes(format) != pointer.pointee->bytes ||
      format.components != 1) {
    throw Unsupported(in.name() + " where the image's format is not one component of its type");
  }
  pointer.bounds.insert(pointer.bounds.begin(), variable.bounds.begin(), variable.bounds.end());
  context.define(in, std::move(pointer));
}

void lower_image_size(Context& context, const Inst& in) {
  constexpr std::uint64_t faces = 6;
  const Value image = context.plain(in.id(2));
  format_of(context, in, image);
  const Type& type = context.result_type(in);
  Registers size;
  for (unsigned axis = 0; axis < std::min<std::uint64_t>(type.scalars, 3); ++axis) {
    Register extent = extent_along(context, image, axis);
    if (axis == 2 && image.type->image.dimensions == spv::Dim::Cube) {
      extent = context.compute(spv::Op::OpUDiv, uint32_type, extent, context.code.number(faces));
    }
    size.push_back(context.convert(extent, uint32_type, type.scalar));
  }
  context.define(in, std::move(size));
}

}  // namespace

bool lower_image(Context& context, const Inst& in) {
  switch (in.opcode()) {
    case spv::Op::OpImageFetch:
    case spv::Op::OpImageRead: lower_image_read(context, in); break;
    case spv::Op::OpImageWrite: lower_image_write(context, in); break;
    case spv::Op::OpImageTexelPointer: lower_texel_pointer(context, in); break;
    case spv::Op::OpImageQuerySize: lower_image_size(context, in); break;
    case spv::Op::OpImage:
    case spv::Op::OpSampledImage: context.define(in.result(), context.plain(in.id(2))); break;
    default: return false;
  }
  return true;
}

}  // namespace litmus::script::lowering
