// Keeps from glslang the text that it mishandles. What throws, throws ParseError.
#pragma once

#include "harness/script/read/source_text.h"

namespace litmus::script {

// Neither printable ASCII nor white space.
bool is_foreign(unsigned char c);

// glslang garbles the bytes of a string that are not ASCII, so it is given file names in which
// those are written as %XX.
std::string to_glslang_name(std::string_view file);
std::string from_glslang_name(std::string_view name);
// Likewise, since it copies the text into the module. Every column stays as it is.
std::string with_ascii_comments(std::string_view code);

// The directive, which must name a version with compute shaders. With any other, glslang prints
// thousands of lines of its own.
std::string_view find_version(const SourceText& source, std::string_view code);

// The text after the comment that begins it, or all of it if none does.
std::string_view after_comment(std::string_view text);

}  // namespace litmus::script
