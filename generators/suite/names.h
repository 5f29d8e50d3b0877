// Between a choice and its dotted name.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "generators/suite/family.h"
#include "generators/suite/suite.h"

namespace litmus::generators::suite {

struct Member {
  const Family* family = nullptr;
  Choice choice;
};

std::string spell(const Family& family, const Choice& choice);

// Nothing unless `name` is exactly how a valid choice is spelt.
std::optional<Member> parse_name(std::string_view name);

Coordinates coordinates_of(const Member& member);

// The family's axes with only the values that a pattern lists.
std::vector<Axis> narrow(const Family& family, std::string_view pattern);

}  // namespace litmus::generators::suite
