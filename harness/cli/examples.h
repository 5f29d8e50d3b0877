// The examples in each command's help and in the man page.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace litmus::cli {

struct Example {
  std::string_view purpose;
  std::string_view line;  // for a shell; its second word is the command
};

std::vector<Example> examples_of(std::string_view command);

// For the end of the command's help.
std::string describe_examples(std::string_view command);

}  // namespace litmus::cli
