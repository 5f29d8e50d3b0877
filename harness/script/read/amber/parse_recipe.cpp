#include <fmt/core.h>

#include <set>

#include "compiler/spirv/source.h"
#include "harness/script/read/amber/parser.h"
#include "harness/script/read/launch.h"

namespace litmus::script::amber {
namespace {

ShaderSource::Language parse_language(Scanner& in) {
  using enum ShaderSource::Language;
  if (in.accept("GLSL")) return glsl;
  if (in.accept("SPIRV-ASM")) return assembly;
  if (in.accept("SPIRV-HEX")) return hexadecimal;
  if (in.accept("SPIRV-BIN")) return binary;
  if (in.peek() == "HLSL" || in.peek() == "OPENCL-C") {
    in.not_modelled(in.peek(), fmt::format("{} shaders; compile it to SPIR-V first", in.peek()));
  }
  in.expected("GLSL, SPIRV-ASM, SPIRV-HEX or SPIRV-BIN");
}

void parse_shader(Parser& parser, Token opener) {
  Scanner& in = parser.in;
  const std::set<Token> other_stages{
      "vertex",  "fragment",    "geometry", "tessellation_control", "tessellation_evaluation",
      "any_hit", "closest_hit", "miss",     "ray_generation",       "intersection",
      "callable"};
  if (other_stages.contains(in.peek())) {
    in.not_modelled(in.peek(), fmt::format("{} shaders, only compute ones", in.peek()));
  }
  if (!in.accept("multi")) in.expect("compute");
  ShaderSource shader{.name = in.name("a name for the shader")};
  shader.language = parse_language(in);
  if (in.accept("TARGET_ENV")) {
    const Token name = in.name("an environment such as spv1.3");
    shader.environment = name;
    if (!compiler::is_target_environment(shader.environment)) {
      in.fail(name,
              "expected an environment such as spv1.3 or vulkan1.1, found " + in_quotes(name));
    }
  }
  if (shader.language == ShaderSource::Language::binary && in.peek() != "FILE") in.expected("FILE");
  if (in.accept("FILE")) {
    if (in.peek() == "\"\"") in.expected("the name of a file");
    shader.file = in.name("the name of a file");
  } else {
    shader.code = in.accept("VIRTUAL_FILE") ? parser.virtual_files.take(in) : in.raw_block(opener);
  }
  parser.shaders.add(in, shader.name, shader);
}

void add_dispatch(Parser& parser, const Recipe::Dispatch& dispatch) {
  if (parser.recipe.dispatches.size() == input_limits::runs) {
    parser.in.fail(dispatch.at, fmt::format("expected at most {} runs in all", input_limits::runs));
  }
  parser.recipe.dispatches.push_back(dispatch);
}

void parse_run(Parser& parser, Token opener) {
  Scanner& in = parser.in;
  in.accept("TIMED_EXECUTION");
  Recipe::Dispatch dispatch{.at = opener, .pipeline = parser.pipelines.take(in)};
  for (std::uint32_t& count : dispatch.groups) count = in.word("a number of workgroups");
  if (!can_count(dispatch.groups)) in.fail(opener, "expected fewer than 2^32 workgroups");
  // A dispatch of no workgroups is valid, and does nothing.
  if (dispatch.groups[0] * dispatch.groups[1] * dispatch.groups[2] != 0) {
    add_dispatch(parser, dispatch);
  }
}

// Returns false if the next token is not a command that REPEAT may hold.
bool parse_repeatable(Parser& parser) {
  Scanner& in = parser.in;
  const Token command = in.peek();
  if (in.accept("RUN")) {
    parse_run(parser, command);
  } else if (in.accept("EXPECT")) {
    parse_expect(parser, command);
  } else if (std::set<Token>{"COPY", "CLEAR", "CLEAR_COLOR", "CLEAR_DEPTH", "CLEAR_STENCIL"}
                 .contains(command)) {
    in.not_modelled(command, command);
  } else {
    return false;
  }
  return true;
}

void parse_repeat(Parser& parser, Token opener) {
  Scanner& in = parser.in;
  Recipe& recipe = parser.recipe;
  const std::uint32_t count = in.positive("a count");
  const std::size_t first_run = recipe.dispatches.size();
  const std::size_t first_claim = recipe.claims.size();
  const std::size_t values_before = parser.claimed_values;
  while (in.continues(opener)) {
    if (!parse_repeatable(parser)) in.expected("RUN, EXPECT or END");
    in.end_statement();
  }
  const std::size_t runs = recipe.dispatches.size() - first_run;
  const std::size_t claims_end = recipe.claims.size();
  const std::size_t values = parser.claimed_values - values_before;
  for (std::uint32_t round = 1; round < count && runs != 0; ++round) {
    for (std::size_t i = 0; i < runs; ++i) {
      Recipe::Dispatch again = recipe.dispatches[first_run + i];
      again.at = opener;
      add_dispatch(parser, again);
    }
    claim_values(parser, opener, values);
    for (std::size_t i = first_claim; i < claims_end; ++i) {
      recipe.claims.push_back(recipe.claims[i]);
      recipe.claims.back().runs_before += round * runs;
    }
  }
}

void parse_command(Parser& parser) {
  Scanner& in = parser.in;
  const Token command = in.peek();
  if (parse_repeatable(parser)) return;
  if (in.accept("SHADER")) {
    parse_shader(parser, command);
  } else if (in.accept("BUFFER")) {
    parse_buffer(parser);
  } else if (in.accept("IMAGE")) {
    parse_image(parser);
  } else if (in.accept("STRUCT")) {
    const Token name = in.name("a name for the structure");
    parser.structures.add(in, name, parse_structure(in, command, parser.structures));
  } else if (in.accept("PIPELINE") || in.accept("DERIVE_PIPELINE")) {
    parse_pipeline(parser, command);
  } else if (in.accept("REPEAT")) {
    parse_repeat(parser, command);
  } else if (in.accept("VIRTUAL_FILE")) {
    const Token name = in.name("the name of a file");
    parser.virtual_files.add(in, name, in.raw_block(command));
  } else if (in.accept("DEVICE_FEATURE") || in.accept("DEVICE_PROPERTY") ||
             in.accept("DEVICE_EXTENSION") || in.accept("INSTANCE_EXTENSION")) {
    in.name("a name");  // these only choose the devices that may run the script
  } else if (in.accept("SET")) {
    in.expect("ENGINE_DATA");
    in.expect("fence_timeout_ms");
    in.word("a number of milliseconds");
  } else if (command == "SAMPLER" || command == "ACCELERATION_STRUCTURE") {
    in.not_modelled(command, command);
  } else if (command.starts_with('[')) {
    in.not_modelled(command, "VkScript, only AmberScript");
  } else {
    in.expected("a command such as SHADER, BUFFER, PIPELINE, RUN or EXPECT");
  }
}

}  // namespace

std::string read_named_file(const SourceText& source, Token name, const FileReader& read_file) {
  const std::string path = path_beside(source.file(), name);
  std::optional<std::string> contents = read_file(path);
  if (!contents) source.fail(name, fmt::format("cannot read '{}'", path));
  if (contents->size() > input_limits::file_bytes) {
    source.fail(name,
                fmt::format("expected a file of at most {} MiB", input_limits::file_bytes >> 20));
  }
  return std::move(*contents);
}

Recipe parse_recipe(const SourceText& source, const FileReader& read_file) {
  Parser parser(source, read_file);
  while (parser.in.skip_lines()) {
    parse_command(parser);
    parser.in.end_statement();
  }
  if (parser.recipe.dispatches.empty()) parser.in.expected("a RUN of at least one workgroup");
  return std::move(parser.recipe);
}

}  // namespace litmus::script::amber
