// Gathers what memory can hold when each dispatch has ended.
#pragma once

#include "litmus/operational/budget.h"
#include "litmus/operational/store.h"

namespace litmus::operational {

class Endings {
 public:
  void add(std::uint32_t dispatch, const std::vector<Store>& memory, Budget& budget);
  // States that differ only in a cell that is written once are merged, so its values come here.
  void add_last_write(std::uint32_t dispatch, ObjectId object, std::uint32_t cell,
                      const Contents::Cell& held);

  std::uint64_t bytes() const { return bytes_; }
  std::vector<std::vector<Contents>> take();

 private:
  using Others = std::map<std::uint32_t, std::set<Contents::Cell>>;

  std::vector<std::vector<Contents>> contents_;
  std::vector<std::vector<Store>> first_;  // by dispatch
  std::map<std::pair<std::uint32_t, ObjectId>, Others> last_writes_;
  std::uint64_t bytes_ = 0;
};

}  // namespace litmus::operational
