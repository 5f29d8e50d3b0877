// A test's program, as a report shows it.
#pragma once

#include <string>

#include "generators/suite/suite.h"
#include "harness/script/script.h"

namespace litmus::harness {

// Of a file that has just been read: its own text, cut if it is very long. What is binary, or came
// through a pipe, is written out from its parsed form.
std::string program_text(const std::string& path, const generators::Generated& loaded);
std::string program_text(const std::string& path, const script::Script& loaded);
// Of a file that did not load, whose error may cite a line. Empty unless it is text.
std::string program_text(const std::string& path);

// What `litmus gen` prints for that name. Empty if this version has no such test.
std::string generated_text(const std::string& name);

}  // namespace litmus::harness
