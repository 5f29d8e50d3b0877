// Texts that differ only in names and numbers tell of one cause. These take the differences out.
#pragma once

#include <string>
#include <string_view>

#include "results/result.h"

namespace litmus::results {

// "P0's atomic load of x is not coherent" becomes "an atomic load is not coherent".
std::string without_names(std::string_view symptom);

// And that becomes "an access is not coherent", since one fault may reach loads and stores alike.
std::string kind_of_symptom(std::string_view symptom);

// Its reason on one line, with names, numbers, paths and quotations made general.
std::string general_reason(const TestResult& result);

// "a forbidden outcome". A report of 0.1.0 has no findings, so there the reason stands for it.
std::string describe_finding(const TestResult& failure);

}  // namespace litmus::results
