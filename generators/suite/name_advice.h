// Why a name is no generated test's, for whoever typed it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace litmus::generators {

// The bad segment, its valid values and the nearest test, a line each. Empty if the name does not
// resemble a test's. It must not be a valid one.
std::string advice_on_name(std::string_view name);

// Empty if there is no such family.
std::vector<std::string> shapes_of_family(std::string_view family);

// Every segment that some name has: the shapes, and each `axis_value`.
std::vector<std::string> known_segments();

}  // namespace litmus::generators
