#include <fmt/core.h>

#include <set>

#include "harness/script/read/amber/parser.h"
#include "harness/script/read/launch.h"

namespace litmus::script::amber {
namespace {

void parse_specialisation(Scanner& in, Pipeline& pipeline) {
  const Token at = in.peek();
  const std::uint32_t id = in.word("the id of a specialisation constant");
  in.expect("AS");
  ScalarType type;
  if (in.accept("float")) {
    type.kind = ScalarType::Kind::floating;
  } else if (!in.accept("uint32") && !in.accept("int32")) {
    in.expected("uint32, int32 or float");
  }
  const std::optional<Number> number = parse_number(in.peek());
  const auto bits = number ? bits_of(*number, type) : std::nullopt;
  if (!bits) in.expected(describe_scalar(type));
  in.take();
  pipeline.constants[id] = {at, static_cast<std::uint32_t>(*bits)};
}

// In a derived pipeline this replaces the shader.
void parse_attach(Parser& parser, Pipeline& pipeline) {
  Scanner& in = parser.in;
  pipeline.attached_at = in.peek();
  pipeline.shader = parser.shaders.take(in);
  pipeline.entry_point = "main";
  pipeline.constants.clear();
  if (in.accept("TYPE")) in.expect("compute");
  if (in.accept("ENTRY_POINT")) pipeline.entry_point = in.name("the name of an entry point");
  while (in.accept("SPECIALIZE")) parse_specialisation(in, pipeline);
}

// Whether subgroups are full or vary in size changes nothing at one known size, and MIN and MAX are
// the device's to say.
void parse_subgroup(Parser& parser, Pipeline& pipeline, Token opener) {
  Scanner& in = parser.in;
  parser.shaders.take(in);
  while (in.continues(opener)) {
    if (in.accept("FULLY_POPULATED") || in.accept("VARYING_SIZE")) {
      if (!in.accept("on") && !in.accept("off")) in.expected("on or off");
    } else if (!in.accept("REQUIRED_SIZE")) {
      in.expected("FULLY_POPULATED, VARYING_SIZE, REQUIRED_SIZE or END");
    } else if (in.accept("MIN") || in.accept("MAX")) {
      pipeline.subgroup_size.reset();
    } else {
      pipeline.subgroup_size = parse_word(in.peek());
      if (!is_subgroup_size(pipeline.subgroup_size.value_or(0))) {
        in.expected(
            fmt::format("MIN, MAX or a power of two up to {}", input_limits::subgroup_size));
      }
      pipeline.subgroup_size_at = in.take();
    }
  }
}

Binding::Kind parse_descriptor_type(Scanner& in) {
  using enum Binding::Kind;
  if (in.accept("storage") || in.accept("storage_dynamic")) return storage;
  if (in.accept("uniform") || in.accept("uniform_dynamic")) return uniform;
  if (in.accept("storage_image")) return image;
  if (in.accept("storage_texel_buffer")) return storage_texel;
  if (in.accept("uniform_texel_buffer")) return uniform_texel;
  if (std::set<Token>{"sampled_image", "combined_image_sampler", "color", "depth_stencil",
                      "resolve"}
          .contains(in.peek())) {
    in.not_modelled(in.peek(), fmt::format("buffers bound AS {}", in.peek()));
  }
  in.expected("a descriptor type such as storage, uniform, storage_image or push_constant");
}

void give_shape(Parser& parser, Token at, const DeclaredBuffer& buffer, Binding::Kind kind) {
  const Format& format = buffer.format;
  if (format.channels.empty() || !std::string_view("RGBA").starts_with(format.channels)) {
    parser.in.not_modelled(at, "texels that are packed, padded, scaled, sRGB or not in RGBA order");
  }
  if (kind == Binding::Kind::image && !buffer.extent) {
    parser.in.fail(at, fmt::format("{} has no WIDTH, so it is not an image", in_quotes(at)));
  }
  Buffer& contents = parser.contents(buffer);
  const auto texels = static_cast<std::uint32_t>(contents.bytes.size() / format.size);
  ImageShape shape = kind == Binding::Kind::image ? *buffer.extent : ImageShape{1, {texels, 1, 1}};
  if (contents.image && contents.image->size != shape.size) {
    parser.in.not_modelled(at, "one buffer as both an image and a texel buffer");
  }
  shape.components = format.fields.size();
  shape.component = format.fields[0].type;
  shape.is_normalised = format.is_normalised;
  contents.image = shape;
}

// One for each buffer.
void parse_windows(Scanner& in, Token type, std::vector<Pipeline::Bound>& bound) {
  const auto add_offsets = [&] {
    for (Pipeline::Bound& each : bound) each.binding.offset += in.word("an offset for each buffer");
  };
  if (type.ends_with("_dynamic")) {
    in.expect("OFFSET");
    add_offsets();
  }
  if (in.accept("DESCRIPTOR_OFFSET")) add_offsets();
  if (!in.accept("DESCRIPTOR_RANGE")) return;
  for (Pipeline::Bound& each : bound) {
    if (!in.accept("-1")) each.binding.range = in.positive("a range for each buffer");
  }
}

void parse_bind(Parser& parser, Pipeline& pipeline) {
  Scanner& in = parser.in;
  if (in.peek().starts_with("SAMPLER") || in.peek() == "ACCELERATION_STRUCTURE") {
    in.not_modelled(in.peek(), fmt::format("BIND {}", in.peek()));
  }
  const bool is_array = in.accept("BUFFER_ARRAY");
  if (!is_array) in.expect("BUFFER");
  std::vector<Pipeline::Bound> bound;
  std::vector<const DeclaredBuffer*> buffers;
  do {
    const Token at = in.peek();
    DeclaredBuffer& buffer = parser.buffers.take(in);
    buffer.is_bound = true;
    buffers.push_back(&buffer);
    bound.push_back(
        {at, {.element = static_cast<std::uint32_t>(bound.size()), .buffer = buffer.id}});
  } while (is_array && in.peek() != "AS" && bound.size() < input_limits::buffers);
  in.expect("AS");
  if (!is_array && in.accept("push_constant")) {
    pipeline.push_constants = buffers[0]->id;
    return;
  }

  const Token type = in.peek();
  const Binding::Kind kind = parse_descriptor_type(in);
  in.expect("DESCRIPTOR_SET");
  const std::uint32_t set = in.word("the number of a set");
  in.expect("BINDING");
  const std::uint32_t number = in.word("the number of a binding");
  const bool has_texels = kind != Binding::Kind::storage && kind != Binding::Kind::uniform;
  if (!has_texels) parse_windows(in, type, bound);
  if (kind == Binding::Kind::image && in.accept("BASE_MIP_LEVEL")) in.expect("0");

  std::erase_if(pipeline.bindings, [&](const Pipeline::Bound& old) {
    return old.binding.set == set && old.binding.binding == number;
  });
  for (auto& [at, binding] : bound) {
    const DeclaredBuffer& buffer = *buffers[binding.element];
    const std::size_t size = parser.contents(buffer).bytes.size();
    if (size == 0) in.fail(at, fmt::format("{} has no size, so it cannot be bound", in_quotes(at)));
    if (binding.offset + binding.range.value_or(1) > size) {
      in.fail(at, fmt::format("the offset and range lie outside the {} bytes of {}", size,
                              in_quotes(at)));
    }
    if (has_texels) give_shape(parser, at, buffer, kind);
    binding.kind = kind;
    binding.set = set;
    binding.binding = number;
    pipeline.bindings.push_back({at, binding});
  }
  if (pipeline.bindings.size() > input_limits::buffers) {
    in.fail(type,
            fmt::format("expected at most {} descriptors in a pipeline", input_limits::buffers));
  }
}

}  // namespace

void parse_pipeline(Parser& parser, Token opener) {
  Scanner& in = parser.in;
  if (opener == "PIPELINE") {
    if (in.peek() == "graphics" || in.peek() == "ray_tracing") {
      in.not_modelled(in.peek(), fmt::format("{} pipelines, only compute ones", in.peek()));
    }
    in.expect("compute");
  }
  const Token name = in.name("a name for the pipeline");
  Pipeline pipeline;
  if (opener != "PIPELINE") {
    in.expect("FROM");
    pipeline = parser.recipe.pipelines[parser.pipelines.take(in)];
  }
  pipeline.name = name;
  in.end_statement();

  const std::set<Token> others{"SHADER_OPTIMIZATION",
                               "COMPILE_OPTIONS",
                               "SET",
                               "FRAMEBUFFER_SIZE",
                               "VIEWPORT",
                               "VERTEX_DATA",
                               "INDEX_DATA",
                               "POLYGON_MODE",
                               "DEPTH",
                               "STENCIL",
                               "BLEND"};
  while (in.continues(opener)) {
    const Token command = in.peek();
    if (in.accept("ATTACH")) {
      parse_attach(parser, pipeline);
    } else if (in.accept("BIND")) {
      parse_bind(parser, pipeline);
    } else if (in.accept("SUBGROUP")) {
      parse_subgroup(parser, pipeline, command);
    } else if (others.contains(command)) {
      in.not_modelled(command, command);
    } else {
      in.expected("ATTACH, BIND, SUBGROUP or END");
    }
    in.end_statement();
  }
  if (!pipeline.shader) in.fail(name, "expected this pipeline to ATTACH a shader");
  parser.pipelines.add(in, name, parser.recipe.pipelines.size());
  parser.recipe.pipelines.push_back(std::move(pipeline));
}

}  // namespace litmus::script::amber
