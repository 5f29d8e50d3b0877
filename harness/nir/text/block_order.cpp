#include "harness/nir/text/block_order.h"

#include <algorithm>
#include <numeric>
#include <span>

#include "litmus/limits.h"

namespace litmus::nir {
namespace {

using Indices = std::vector<std::uint32_t>;

std::span<BlockId> targets_of(Exit& exit) {
  const bool jumps = exit.kind == Exit::Kind::jump;
  return std::span(exit.targets).first(exit.kind == Exit::Kind::branch ? 2 : jumps ? 1 : 0);
}

// For each block, the headers of the loops that it is in, outermost first, and then itself.
std::vector<Indices> find_nests(Function& function) {
  std::vector<Indices> sources(function.blocks.size());
  for (std::uint32_t at = 0; at < sources.size(); ++at) {
    for (const BlockId target : targets_of(function.blocks[at].exit)) {
      sources[static_cast<std::size_t>(target)].push_back(at);
    }
  }
  std::vector<Indices> nests(sources.size());
  for (std::uint32_t header = 0; header < nests.size(); ++header) {
    nests[header].push_back(header);
    for (Indices pending = sources[header]; !pending.empty();) {
      const std::uint32_t at = pending.back();
      pending.pop_back();
      if (at < header || (!nests[at].empty() && nests[at].back() == header)) continue;
      if (nests[at].size() == limits::nesting) {
        throw Unknown("loops are nested too deeply", function.name);
      }
      nests[at].push_back(header);
      pending.insert(pending.end(), sources[at].begin(), sources[at].end());
    }
  }
  return nests;
}

}  // namespace

// A block outside a loop leads into it only through the header, so it may follow the whole loop.
void gather_loops(Function& function) {
  const std::vector<Indices> nests = find_nests(function);
  Indices order(nests.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, [&](std::uint32_t a, std::uint32_t b) { return nests[a] < nests[b]; });
  if (std::ranges::is_sorted(order)) return;

  std::vector<BlockId> places(order.size());
  std::vector<Block> blocks;
  for (const std::uint32_t old : order) {
    places[old] = static_cast<BlockId>(blocks.size());
    blocks.push_back(std::move(function.blocks[old]));
  }
  const auto renumber = [&](BlockId& id) { id = places[static_cast<std::size_t>(id)]; };
  for (Block& block : blocks) {
    std::ranges::for_each(targets_of(block.exit), renumber);
    for (Instruction& instruction : block.instructions) {
      if (instruction.kind != Instruction::Kind::phi) continue;
      for (Source& source : instruction.sources) renumber(source.from);
    }
  }
  function.blocks = std::move(blocks);
}

}  // namespace litmus::nir
