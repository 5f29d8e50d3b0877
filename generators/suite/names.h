// Between a choice and its dotted name.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "generators/suite/family.h"

namespace litmus::generators::suite {

struct Member {
  const Family* family = nullptr;
  Choice choice;
};

std::string spell(const Family& family, const Choice& choice);

// Nothing unless `name` is exactly how a valid choice is spelt.
std::optional<Member> parse_name(std::string_view name,
                                 const std::vector<Family>& among = families());

Coordinates coordinates_of(const Member& member);

// For each pattern, the family's axes with only the values that it lists.
std::vector<std::vector<Axis>> parse_patterns(const Family& family, std::string_view patterns);

}  // namespace litmus::generators::suite
