#include "generators/shader/lowering/layout.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

namespace litmus::generators {
namespace {

constexpr std::uint32_t vector_words = 4;
constexpr std::uint32_t narrowest_image = 32;

std::uint32_t round_up(std::uint32_t value, std::uint32_t unit) {
  return (value + unit - 1) / unit * unit;
}

ast::Space space_for(StorageClass storage, bool physical) {
  if (storage == StorageClass::workgroup) return ast::Space::workgroup;
  if (storage == StorageClass::image) return ast::Space::image;
  return physical ? ast::Space::physical : ast::Space::buffer;
}

}  // namespace

Layout::Layout(const Test& test, std::span<const Variable> observed, const Spread& spread,
               Program& program)
    : test_(test),
      observed_(observed),
      spread_(spread),
      program_(program),
      usages_(location_usage(test)),
      cells_(test.locations.size()) {
  for (const Variable& variable : observed) {
    if (needs_result(variable)) results_.push_back(variable);
  }
  std::tie(result_memory_, result_view_) =
      program.add_buffer("results", std::vector(results_.size() * spread.instances, unwritten));
  for (const StorageClass storage :
       {StorageClass::buffer, StorageClass::workgroup, StorageClass::image}) {
    arrange(storage);
    if (storage != StorageClass::workgroup && regions_[index(storage)].words) allocate(storage);
  }
}

Footprint Layout::footprint(const Test& test, std::uint32_t stride) {
  Program unused(test);
  const Layout layout(test, {}, {.stride = stride, .workgroup_stride = 1}, unused);
  Footprint footprint;
  for (const Cluster& cluster : layout.clusters_) {
    const bool in_workgroup = cluster.storage == StorageClass::workgroup;
    (in_workgroup ? footprint.workgroup_words : footprint.other_words) += cluster.pitch;
  }
  return footprint;
}

bool Layout::has_vectors(StorageClass storage) const {
  return test_.spelling.vector_components && storage != StorageClass::image &&
         test_.stage != Stage::kernel;
}

bool Layout::needs_result(const Variable& variable) const {
  const auto* reference = std::get_if<ReferenceId>(&variable);
  return !reference ||
         usage(test_.references[index(*reference)].location).storage == StorageClass::workgroup;
}

// The locations that name their word form one cluster, and each of the others is its own.
void Layout::arrange(StorageClass storage) {
  const bool in_workgroup = storage == StorageClass::workgroup;
  const std::uint32_t stride = in_workgroup ? spread_.workgroup_stride : spread_.stride;
  const std::uint32_t copies = in_workgroup ? spread_.instances_per_workgroup : spread_.instances;
  std::uint32_t& words = regions_[index(storage)].words;
  const auto add_cluster = [&](std::uint32_t span) {
    const std::uint32_t pitch =
        round_up(span + stride - 1, has_vectors(storage) || span > 1 ? vector_words : 1);
    clusters_.push_back({storage, pitch});
    words += pitch * copies;
  };

  std::uint32_t span = 0;
  for (std::size_t i = 0; i < cells_.size(); ++i) {
    const std::optional<std::uint32_t> word = test_.locations[i].word;
    // A location that nothing accesses has no class of its own in which its word would count.
    if (usages_[i].storage != storage || !word || usages_[i].threads.empty()) continue;
    cells_[i] = {clusters_.size(), *word};
    span = std::max(span, *word + 1);
  }
  if (span) add_cluster(span);
  for (std::size_t i = 0; i < cells_.size(); ++i) {
    const bool is_placed = test_.locations[i].word && !usages_[i].threads.empty();
    if (usages_[i].storage != storage || is_placed) continue;
    cells_[i] = {clusters_.size(), words};
    add_cluster(1);
  }
}

void Layout::allocate(StorageClass storage) {
  Region& region = regions_[index(storage)];
  if (storage == StorageClass::image) {
    const auto side = static_cast<std::uint32_t>(std::sqrt(region.words));
    region.image_width = std::bit_ceil(std::max(side, narrowest_image));
    region.words = round_up(region.words, region.image_width);
  }
  Memory memory{std::vector<std::uint32_t>(region.words), region.image_width};
  for (std::size_t i = 0; i < cells_.size(); ++i) {
    if (usages_[i].storage != storage) continue;
    const std::uint32_t pitch = clusters_[cells_[i].cluster].pitch;
    for (std::uint32_t instance = 0; instance < spread_.instances; ++instance) {
      memory.words[cells_[i].word + instance * pitch] = test_.locations[i].initial;
    }
  }
  region.memory = program_.add_memory(std::move(memory));
}

ast::Block Layout::locate(const ast::Expression& instance,
                          const ast::Expression& within_workgroup) {
  std::optional<ast::ViewId> zeros;
  if (test_.spelling.opaque_addresses) {
    zeros =
        program_
            .add_buffer("zeros", std::vector<std::uint32_t>(clusters_.size()), ast::Use::read_only)
            .second;
  }
  ast::Block block;
  for (std::uint32_t i = 0; i < clusters_.size(); ++i) {
    Cluster& cluster = clusters_[i];
    cluster.base = (cluster.storage == StorageClass::workgroup ? within_workgroup : instance) *
                   (cluster.pitch / (has_vectors(cluster.storage) ? vector_words : 1));
    if (cluster.base.is_constant() && !zeros) continue;
    const ast::LocalId base = program_.shader.add_local(fmt::format("base{}", i));
    if (zeros) block.push_back(ast::load(base, {*zeros, i}));
    if (!cluster.base.is_constant()) {
      block.push_back(ast::Assign{base, zeros ? cluster.base + base : cluster.base});
    }
    cluster.base = base;
  }
  result_row_ = instance * results_.size();
  return block;
}

ast::ViewId Layout::view(ReferenceId id, ast::Use use) {
  const Reference& reference = test_.references[index(id)];
  const StorageClass storage = usage(reference.location).storage;
  const ast::Space space = space_for(storage, reference.physical && test_.stage != Stage::kernel);
  const bool is_bound = space == ast::Space::buffer || space == ast::Space::image;
  const std::size_t alias = is_bound
                                ? std::ranges::count(std::span(test_.references).first(index(id)),
                                                     reference.location, &Reference::location)
                                : 0;
  if (space == ast::Space::workgroup) use = ast::Use::read_write;

  const auto [known, is_new] = views_.try_emplace({space, alias, use});
  if (!is_new) return known->second;

  Region& region = regions_[index(storage)];
  if (space == ast::Space::physical) program_.dispatch.addresses = {region.memory};
  if (is_bound && !region.bindings.contains(alias)) {
    region.bindings[alias] = program_.add_binding(region.memory);
  }
  constexpr const char* spaces[] = {"data", "physical", "local", "texels"};
  constexpr const char* uses[] = {"", "_in", "_out"};
  const bool vectors = has_vectors(storage);
  return known->second = program_.shader.add_view(
             {.name = fmt::format("{}{}{}", spaces[index(space)],
                                  alias ? fmt::format("_alias{}", alias) : "", uses[index(use)]),
              .space = space,
              .binding = is_bound ? region.bindings[alias] : 0,
              .length = region.words / (vectors ? vector_words : 1),
              .vectors = vectors,
              .use = use});
}

ast::Place Layout::place(ReferenceId reference, ast::Use use) {
  const Cell& cell = cells_[index(test_.references[index(reference)].location)];
  const Cluster& cluster = clusters_[cell.cluster];
  const ast::ViewId through = view(reference, use);
  if (has_vectors(cluster.storage)) {
    return {through, cluster.base + cell.word / vector_words, cell.word % vector_words};
  }
  const ast::Expression word = cluster.base + cell.word;
  const std::uint32_t width = regions_[index(cluster.storage)].image_width;
  return width ? ast::Place{through, word % width, word / width} : ast::Place{through, word};
}

ast::Place Layout::result(const Variable& variable) const {
  const std::uint32_t column = std::ranges::find(results_, variable) - results_.begin();
  return {result_view_, result_row_ + column};
}

std::vector<Column> Layout::columns() const {
  std::vector<Column> columns;
  std::uint32_t next_result = 0;
  for (const Variable& variable : observed_) {
    if (needs_result(variable)) {
      columns.push_back(
          {{result_memory_, next_result++}, static_cast<std::uint32_t>(results_.size())});
      continue;
    }
    const Reference& reference = test_.references[index(std::get<ReferenceId>(variable))];
    const Cell& cell = cells_[index(reference.location)];
    const Cluster& cluster = clusters_[cell.cluster];
    columns.push_back({{regions_[index(cluster.storage)].memory, cell.word}, cluster.pitch});
  }
  return columns;
}

}  // namespace litmus::generators
