// From GLSL, assembly or a binary to a valid module. These throw ParseError, and leave the entry
// point to be chosen.
#pragma once

#include "harness/script/module/spirv_module.h"
#include "harness/script/read/read_script.h"
#include "harness/script/read/source_text.h"

namespace litmus::script {

// `code` is a view of the source's text that begins a line. Lines are counted as in the source.
Shader load_glsl(const SourceText& source, std::string_view code, const LaunchOptions& options,
                 const FileReader& read_file);
// `environment` is a name such as "spv1.3", or empty.
Shader load_assembly(const SourceText& source, std::string_view code,
                     const std::string& environment = {});
Shader load_binary(const std::string& file, std::string_view bytes);

// Adds what Vulkan asks of a module and glslang leaves out, and tidies its debug strings.
void complete_glsl_module(Shader& shader);

// Why the module has no compute entry point of that name, or of any if the name is empty.
std::string missing_entry_point(const SpirvModule& module, const std::string& name);

}  // namespace litmus::script
