// The compute part of AmberScript. These throw ParseError.
#pragma once

#include <map>

#include "harness/script/read/amber/scanner.h"
#include "harness/script/read/read_script.h"

namespace litmus::script::amber {

struct ShaderSource {
  enum class Language : std::uint8_t { glsl, assembly, hexadecimal, binary };

  Token name;
  Language language = Language::glsl;
  std::string environment;
  std::string_view code;  // in the script
  Token file;             // where the code is instead, unless this is empty
};

struct Pipeline {
  struct Bound {
    Token at;
    Binding binding;
  };
  struct Specialised {
    Token at;
    std::uint32_t bits = 0;
  };

  Token name;
  std::optional<ShaderSource> shader;
  Token attached_at;
  std::string entry_point = "main";
  std::map<std::uint32_t, Specialised> constants;
  std::vector<Bound> bindings;
  std::optional<BufferId> push_constants;
  std::optional<std::uint32_t> subgroup_size;
  Token subgroup_size_at;
};

// A script whose shaders are not yet compiled. Its tokens are views of the source.
struct Recipe {
  struct Dispatch {
    Token at;
    std::size_t pipeline = 0;
    std::array<std::uint32_t, 3> groups{};
  };

  std::vector<Buffer> buffers;
  std::vector<Pipeline> pipelines;
  std::vector<Dispatch> dispatches;
  std::vector<Claim> claims;
};

Recipe parse_recipe(const SourceText& source, const FileReader& read_file);

// Compiles the shaders that are run, and checks each against its pipeline.
Script build_script(Recipe recipe, const SourceText& source, const LaunchOptions& options,
                    const FileReader& read_file);

// Of the file that `name` names, beside the script.
std::string read_named_file(const SourceText& source, Token name, const FileReader& read_file);

}  // namespace litmus::script::amber
