#include "litmus/operational/store.h"

namespace litmus::operational {
namespace {

Digest& operator<<(Digest& digest, const Accesses& accesses) {
  return digest << std::bit_cast<std::uintptr_t>(accesses.operation) << accesses.window
                << (std::uint64_t{accesses.who.first} << 32 | accesses.time);
}

Digest digest_history(const History& history) {
  Digest digest = digest_of(history.writes.size(), history.overwritten.size());
  for (const Write& write : history.writes) {
    digest << write.value << (index(write.doubt.kind) << 1 | (write.is_taken ? 1U : 0U));
    if (write.promise) digest << *write.promise;
    digest << write.access << write.message << write.causes;
  }
  for (const auto& [value, is_taken] : history.overwritten) digest << value << (is_taken ? 1U : 0U);
  for (const Relay& relay : history.relays) {
    digest << relay.write << relay.by << relay.time
           << (index(relay.level) << 1 | (relay.is_visibility ? 1U : 0U));
  }
  return digest;
}

}  // namespace

std::size_t History::bytes() const {
  std::size_t runs = overwritten.size() + 2 * relays.size();
  for (const Write& write : writes) {
    runs += write.causes.size();
    for (const Parcel& parcel : write.message) runs += 2 + parcel.facts.size();
  }
  return sizeof(History) + writes.size() * sizeof(Write) + runs * sizeof(Clocks::Run);
}

Scalar assemble(std::span<const Contents::Cell> cells, std::uint32_t granule) {
  Scalar whole;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const auto& [piece, width, part] = cells[i];
    whole.bits |= piece.bits << 8 * granule * i;
    whole.unwritten = std::max(whole.unwritten, piece.unwritten);
    if (piece.error == 0) continue;
    const bool is_as_written =
        width == cells.size() * granule && part == i && piece.error == cells.front().piece.error;
    whole.error = std::max(whole.error, is_as_written ? piece.error : any_value);
  }
  return whole;
}

Contents::Cell Store::initial(std::uint32_t cell) const {
  const std::uint64_t first = std::uint64_t{cell} * granule_;
  const auto [from, to] = object_->initialised;
  if (first < from || first + granule_ > to) return {{0, any_value, fresh_memory}};
  Contents::Cell held;
  const std::vector<std::uint8_t>& bytes = object_->bytes;
  for (std::uint32_t i = 0; i < granule_ && first + i < bytes.size(); ++i) {
    held.piece.bits |= std::uint64_t{bytes[first + i]} << 8 * i;
  }
  return held;
}

const Cell* Store::find(std::uint32_t cell) const {
  const std::uint32_t page = cell / cells_a_page;
  const std::uint32_t book = page / pages_a_book;
  if (book >= books_.size() || !books_[book]) return nullptr;
  const Shared<Page>& cells = (*books_[book])[page % pages_a_book];
  return cells ? &(*cells)[cell % cells_a_page] : nullptr;
}

Contents::Cell Store::held(std::uint32_t cell) const {
  const Cell* found = find(cell);
  return found != nullptr ? found->held : initial(cell);
}

Scalar Store::value(Contents::Extent extent) const {
  std::array<Contents::Cell, sizeof(std::uint64_t)> cells;
  const std::uint32_t count = extent.bytes / granule_;
  for (std::uint32_t i = 0; i < count; ++i) cells[i] = held(extent.offset / granule_ + i);
  return assemble({cells.data(), count}, granule_);
}

Cell& Store::edit(std::uint32_t cell, std::int64_t& bytes) {
  const std::uint32_t page = cell / cells_a_page;
  const std::uint32_t book = page / pages_a_book;
  if (book >= books_.size()) books_.resize(book + 1);
  if (!books_[book].is_own()) bytes += sizeof(Book);
  Shared<Page>& shared = books_[book].edit()[page % pages_a_book];
  const bool is_new = !shared;
  const bool is_copied = !shared.is_own();
  Page& cells = shared.edit();
  for (std::uint32_t i = 0; is_copied && i < cells_a_page; ++i) {
    if (is_new) cells[i].held = initial(page * cells_a_page + i);
    bytes += sizeof(Cell) + cells[i].records.size() * sizeof(Clocks::Run);
  }
  return cells[cell % cells_a_page];
}

void Store::forget_accesses(std::int64_t& bytes) {
  for_each_unshared({}, [&](std::uint32_t cell) {
    if (find(cell)->records.empty() && !find(cell)->history) return;
    const bool is_own = books_[cell / cells_a_page / pages_a_book].is_own();
    Cell& forgetful = edit(cell, bytes);
    if (is_own) bytes -= forgetful.records.size() * sizeof(Clocks::Run);
    forgetful = {forgetful.held, true};
  });
}

Digest Store::digest(const Lessons& lessons, std::uint64_t& work) const {
  const auto digest_page = [&](std::uint32_t page, const Page& cells) {
    Digest digest;
    for (std::uint32_t i = 0; i < cells_a_page; ++i) {
      const auto& [held, is_touched, records, history] = cells[i];
      if (!is_touched && !history) continue;
      digest << (i << 16 | held.width << 8 | held.part);
      work += 2;
      if (!lessons.is_revisited(id_, page * cells_a_page + i)) continue;
      work += 4 + 2 * records.size();
      digest << held.piece << records;
      if (!history) continue;
      digest << history.digest([&](const History& own) {
        work += own.bytes() / 12;
        return digest_history(own);
      });
    }
    return digest;
  };
  Digest digest = digest_of(size_);
  work += 2 + 2 * books_.size();
  for (std::uint32_t book = 0; book < books_.size(); ++book) {
    digest << books_[book].digest([&](const Book& pages) {
      Digest of_book;
      work += pages_a_book;
      for (std::uint32_t i = 0; i < pages_a_book; ++i) {
        if (!pages[i]) continue;
        of_book << i << pages[i].digest([&](const Page& cells) {
          return digest_page(book * pages_a_book + i, cells);
        });
      }
      return of_book;
    });
  }
  return digest;
}

}  // namespace litmus::operational
