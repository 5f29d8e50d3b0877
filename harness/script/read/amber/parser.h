// What the parts of the AmberScript parser share.
#pragma once

#include "harness/script/read/amber/amber.h"
#include "harness/script/read/amber/format.h"

namespace litmus::script::amber {

struct DeclaredBuffer {
  BufferId id{};
  Format format;
  std::optional<ImageShape> extent;  // only its dimensions and size
  bool is_bound = false;             // so a run may change it
};

struct Parser {
  Parser(const SourceText& source, const FileReader& reader) : in(source), read_file(reader) {}

  Buffer& contents(const DeclaredBuffer& buffer) {
    return recipe.buffers[static_cast<std::size_t>(buffer.id)];
  }

  Scanner in;
  const FileReader& read_file;
  Recipe recipe;

  Declared<Formats> structures{"STRUCT"};
  Declared<DeclaredBuffer> buffers{"BUFFER"};
  Declared<std::string_view> virtual_files{"VIRTUAL_FILE"};
  Declared<ShaderSource> shaders{"SHADER"};
  Declared<std::size_t> pipelines{"PIPELINE"};  // indexes Recipe::pipelines
  std::size_t buffer_bytes = 0;
  std::size_t claimed_values = 0;
};

// Each takes what follows its keyword, up to the end of its last line.
void parse_buffer(Parser& parser);
void parse_image(Parser& parser);
void parse_pipeline(Parser& parser, Token opener);  // also DERIVE_PIPELINE
void parse_expect(Parser& parser, Token opener);

// Counts them against the limit.
void claim_values(Parser& parser, Token at, std::uint64_t count);

}  // namespace litmus::script::amber
