#include "litmus/operational/lessons.h"

#include <algorithm>
#include <numeric>

namespace litmus::operational {

Lessons::Lessons(const Workload& workload)
    : traits_(workload.dispatches.size()), contended_(traits_.size()) {
  objects_.reserve(workload.objects.size());
  for (const Object& object : workload.objects)
    objects_.push_back({.is_written = object.per_workgroup});
}

void Lessons::begin_pass() {
  has_learned_ = false;
  has_learned_a_revisit_ = false;
  for (OfObject& object : objects_) object.has_unrecorded_read = false;
}

void Lessons::fit(ObjectId object, std::uint64_t offset, std::uint32_t bytes) {
  OfObject& known = objects_[index(object)];
  if (((offset | bytes) & (known.granule - 1)) == 0) return;
  known.granule = std::gcd(offset | bytes, known.granule);
  known.is_revisited.clear();
  throw Restart{};
}

bool Lessons::must_record_read(ObjectId object) {
  OfObject& known = objects_[index(object)];
  known.has_unrecorded_read |= !known.is_written;
  return known.is_written;
}

void Lessons::note_write(ObjectId object) {
  OfObject& known = objects_[index(object)];
  known.is_written = true;
  if (known.has_unrecorded_read) throw Restart{};
}

bool Lessons::is_revisited(ObjectId object, std::uint32_t cell) const {
  const std::vector<bool>& cells = objects_[index(object)].is_revisited;
  return is_everything_revisited_ || (cell < cells.size() && cells[cell]);
}

void Lessons::note_revisit(ObjectId object, std::uint32_t cell) {
  if (is_revisited(object, cell)) return;
  std::vector<bool>& cells = objects_[index(object)].is_revisited;
  if (cell >= cells.size()) cells.resize(cell + 1);
  cells[cell] = true;
  has_learned_a_revisit_ = true;
}

Traits* Lessons::find(std::uint32_t dispatch, std::uint64_t location) {
  if (!objects_[location >> 32].has_traits) return nullptr;
  const auto found = traits_[dispatch].find(location);
  return found == traits_[dispatch].end() ? nullptr : &found->second;
}

Traits& Lessons::traits(std::uint32_t dispatch, std::uint64_t location) {
  objects_[location >> 32].has_traits = true;
  return traits_[dispatch][location];
}

Traits& Lessons::contend(std::uint32_t dispatch, std::uint64_t location, std::uint32_t bytes) {
  Traits& first = traits(dispatch, location);
  if (first.is_contended) return first;
  first.number = contended_[dispatch]++;
  first.bytes = bytes;
  const std::uint32_t step = objects_[location >> 32].granule;
  for (std::uint32_t at = 0; at < bytes; at += step)
    learn(traits(dispatch, location + at).is_contended);
  return first;
}

// An execution may now be given up after it has written, so no write can be taken for the last.
void Lessons::note_promise(Traits& traits, const Traits::Promise& promise) {
  if (std::ranges::count(traits.promises, promise) != 0) return;
  traits.promises.push_back(promise);
  traits.needs_history = true;
  is_everything_revisited_ = has_promises_ = has_learned_ = true;
}

void Lessons::note_writer(Traits& traits, Traits::Writer writer) {
  const auto order = [](const Traits::Writer& each) {
    return std::pair(each.invocation, each.phase);
  };
  const auto at = std::ranges::lower_bound(traits.writers, order(writer), {}, order);
  if (at == traits.writers.end() || order(*at) != order(writer)) {
    traits.writers.insert(at, writer);
  } else if (at->time < writer.time) {
    at->time = writer.time;
  } else {
    return;
  }
  has_learned_ = true;
}

}  // namespace litmus::operational
