#include "litmus/search/candidate.h"

#include <algorithm>

namespace litmus::model {

void Candidate::observed_terms(std::vector<Term>& observed) const {
  const Structure& s = *execution.structure;
  observed.clear();
  for (const Probe& probe : program->probes) {
    if (const auto* location = std::get_if<LocationId>(&probe)) {
      for (const EventId write : s.at(*location) & s.writes)
        observed.push_back(threads.values(write).written);
    } else if (const auto term = threads.final_value(std::get<ThreadRegister>(probe))) {
      observed.push_back(*term);
    }
  }
}

std::optional<Value> Candidate::final_value(const Probe& probe) const {
  if (const auto* held = std::get_if<ThreadRegister>(&probe)) {
    const std::optional<Term> term = threads.final_value(*held);
    return term ? terms.value(*term) : std::nullopt;
  }
  if (!threads.have_stopped()) return std::nullopt;
  const LocationId location = std::get<LocationId>(probe);
  std::optional<Value> agreed;
  for (const EventId write : final_writes(execution, location)) {
    const std::optional<Value> value = terms.value(threads.values(write).written);
    if (!value || (agreed && agreed != value)) return std::nullopt;
    agreed = value;
  }
  return agreed.value_or(program->memory[index(location)]);
}

void Candidate::final_values(LocationId location, std::vector<Value>& values) const {
  values.clear();
  for (const EventId write : final_writes(execution, location)) {
    const Value value = *terms.value(threads.values(write).written);
    if (std::find(values.begin(), values.end(), value) == values.end()) values.push_back(value);
  }
  if (values.empty()) values.push_back(program->memory[index(location)]);
}

}  // namespace litmus::model
