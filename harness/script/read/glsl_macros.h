// glslang expands macros without bound, so they are expanded here first, only to be counted.
#pragma once

#include "harness/script/read/source_text.h"

namespace litmus::script {

// The file that an #include in `from` names, with its quotes or brackets. Null if there is none.
using FindInclude = std::function<const SourceText*(std::string_view name, const SourceText& from)>;

// Throws ParseError past a limit on tokens, on nesting, or on the operators of one expression, for
// each of which glslang recurses. Both arms of an #if count.
void check_expansion(const SourceText& source, std::string_view code,
                     const std::vector<std::string>& defines, const FindInclude& find_include);

}  // namespace litmus::script
