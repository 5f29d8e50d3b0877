// Mistakes in GLSL, as "file:line:column: message". These throw ParseError.
#pragma once

#include <deque>

#include "harness/script/read/source_text.h"
#include "harness/script/script.h"

namespace litmus::script {

// Reports the first error, since the others mostly follow from it. One that has no line of its own
// is put at `start`, which is where the shader begins in `source`.
[[noreturn]] void fail_with_glslang_log(std::string_view log, const SourceText& source,
                                        std::string_view start,
                                        const std::deque<SourceText>& included);

// glslang lets some mistakes through that make its module invalid.
void validate_glsl_module(const Shader& shader, const SourceText& source, std::string_view start,
                          const std::deque<SourceText>& included);

}  // namespace litmus::script
