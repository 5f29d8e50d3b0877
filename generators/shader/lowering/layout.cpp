#include "generators/shader/lowering/layout.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "generators/shader/values.h"
#include "litmus/variables.h"

namespace litmus::generators {
namespace {

constexpr std::uint32_t vector_words = 4;
constexpr std::uint32_t narrowest_image = 32;

std::uint32_t round_up(std::uint32_t value, std::uint32_t unit) {
  return (value + unit - 1) / unit * unit;
}

ast::Use declared_use(const Usage& usage, const Spelling& spelling) {
  if (usage.storage == StorageClass::workgroup || usage.is_atomic ||
      usage.is_read == usage.is_written)
    return ast::Use::read_write;
  if (usage.is_read) return spelling.read_only_loads ? ast::Use::read_only : ast::Use::read_write;
  return spelling.write_only_stores ? ast::Use::write_only : ast::Use::read_write;
}

ast::Space space_for(StorageClass storage, bool physical) {
  if (storage == StorageClass::workgroup) return ast::Space::workgroup;
  if (storage == StorageClass::image) return ast::Space::image;
  return physical ? ast::Space::physical : ast::Space::buffer;
}

std::vector<ThreadId> threads_that(bool (Instruction::*access)() const, const Test& test,
                                   LocationId location) {
  const auto does = [&](const Instruction& each) {
    return (each.*access)() && test.location_of(each) == location;
  };
  std::vector<ThreadId> threads;
  for (std::size_t i = 0; i < test.threads.size(); ++i) {
    if (std::ranges::any_of(test.threads[i].instructions, does))
      threads.push_back(static_cast<ThreadId>(i));
  }
  return threads;
}

}  // namespace

Layout::Layout(const Test& test, std::span<const Variable> observed, const Spread& spread,
               DispatchBuilder& builder)
    : test_(test),
      observed_(observed),
      spread_(spread),
      builder_(builder),
      usages_(location_usage(test)),
      addresses_(test.locations.size()) {
  for (const Variable& variable : observed) {
    if (needs_result(variable)) results_.push_back(variable);
  }
  std::tie(result_memory_, result_view_) =
      builder.add_buffer("results", std::vector(results_.size() * spread.instances, unwritten));
  for (std::size_t i = 0; i < usages_.size(); ++i)
    region_for(test.locations[i], usages_[i]).locations.push_back(i);
  for (std::size_t i = 0; i < regions_.size(); ++i) {
    arrange(i);
    if (regions_[i].storage != StorageClass::workgroup) allocate(regions_[i]);
  }
}

Footprint Layout::footprint(const Test& test, std::uint32_t stride) {
  DispatchBuilder unused(test);
  const Layout layout(test, {}, {.stride = stride, .workgroup_stride = 1}, unused);
  Footprint footprint;
  for (const Cluster& cluster : layout.clusters_) {
    const bool in_workgroup = layout.regions_[cluster.region].storage == StorageClass::workgroup;
    (in_workgroup ? footprint.workgroup_words : footprint.other_words) += cluster.pitch;
  }
  return footprint;
}

Layout::Region& Layout::region_for(const Location& location, const Usage& usage) {
  const ast::Use use = declared_use(usage, test_.spelling);
  const bool is_among_words = location.word && usage.storage == StorageClass::buffer;
  const ValueType type = is_among_words ? ValueType::u32 : location.type;
  const bool host_visible = location.host_visible && usage.storage != StorageClass::workgroup;
  for (Region& region : regions_) {
    if (region.storage == usage.storage && region.use == use && region.type == type &&
        region.host_visible == host_visible)
      return region;
  }
  return regions_.emplace_back(Region{usage.storage, use, type, host_visible});
}

bool Layout::has_vectors(const Region& region) const {
  const auto is_word = [&](std::size_t each) {
    return test_.locations[each].type == ValueType::u32;
  };
  return test_.spelling.vector_components && region.storage != StorageClass::image &&
         test_.memory_model != MemoryModel::opencl &&
         std::ranges::all_of(region.locations, is_word);
}

bool Layout::needs_result(const Variable& variable) const {
  const auto* reference = std::get_if<ReferenceId>(&variable);
  return !reference ||
         usage(test_.references[index(*reference)].location).storage == StorageClass::workgroup;
}

// The locations that name their word form one cluster, and each of the others is its own.
void Layout::arrange(std::size_t region_number) {
  Region& region = regions_[region_number];
  const bool in_workgroup = region.storage == StorageClass::workgroup;
  const std::uint32_t stride = in_workgroup ? spread_.workgroup_stride : spread_.stride;
  const std::uint32_t copies = in_workgroup ? spread_.instances_per_workgroup : spread_.instances;
  const auto add_cluster = [&](std::uint32_t span) {
    const std::uint32_t pitch =
        round_up(span + stride - 1, has_vectors(region) || span > 1 ? vector_words : 1);
    clusters_.push_back({region_number, pitch});
    region.words += pitch * copies;
  };
  // A location that nothing accesses has no class in which its word would count.
  const auto is_placed = [&](std::size_t location) {
    return test_.locations[location].word && !usages_[location].threads.empty();
  };
  const auto stride_of = [&](std::size_t location) {
    return properties_of(test_.locations[location].type).stride;
  };

  std::uint32_t span = 0;
  for (const std::size_t location : region.locations) {
    if (!is_placed(location)) continue;
    addresses_[location] = {clusters_.size(), *test_.locations[location].word};
    span = std::max(span, addresses_[location].word + stride_of(location));
  }
  if (span) add_cluster(span);
  for (const std::size_t location : region.locations) {
    if (is_placed(location)) continue;
    region.words = round_up(region.words, stride_of(location));
    addresses_[location] = {clusters_.size(), region.words};
    add_cluster(stride_of(location));
  }
}

void Layout::allocate(Region& region) {
  const TypeProperties& texel = properties_of(region.type);
  if (region.storage == StorageClass::image) {
    const auto side = static_cast<std::uint32_t>(std::sqrt(region.words));
    region.image_width = std::bit_ceil(std::max(side, narrowest_image));
    region.words = round_up(region.words, region.image_width * texel.words);
  }
  Memory memory{.words = std::vector<std::uint32_t>(region.words),
                .host_visible = region.host_visible};
  if (region.image_width != 0) {
    memory.image = {region.image_width, region.words / texel.words / region.image_width};
    memory.format.bits = 32 * texel.words;
    if (texel.is_float) memory.format.kind = TexelFormat::Kind::sfloat;
  }
  for (const std::size_t location : region.locations) {
    const Address& address = addresses_[location];
    const Location& declared = test_.locations[location];
    for (std::uint32_t word = 0; word < properties_of(declared.type).words; ++word) {
      const std::uint32_t initial = word_of(declared.initial, declared.type, word);
      for (std::uint32_t instance = 0; instance < spread_.instances; ++instance) {
        memory.words[address.word + word + instance * clusters_[address.cluster].pitch] = initial;
      }
    }
  }
  region.memory = builder_.add_memory(std::move(memory));
}

ast::Block Layout::locate(const ast::Expression& instance,
                          const ast::Expression& within_workgroup) {
  std::optional<ast::ViewId> zeros;
  if (test_.spelling.opaque_addresses) {
    zeros =
        builder_
            .add_buffer("zeros", std::vector<std::uint32_t>(clusters_.size()), ast::Use::read_only)
            .second;
  }
  ast::Block block;
  for (std::uint32_t i = 0; i < clusters_.size(); ++i) {
    Cluster& cluster = clusters_[i];
    const Region& region = regions_[cluster.region];
    cluster.base = (region.storage == StorageClass::workgroup ? within_workgroup : instance) *
                   (cluster.pitch / (has_vectors(region) ? vector_words : 1));
    if (cluster.base.is_constant() && !zeros) continue;
    const ast::LocalId base = builder_.shader.add_local(fmt::format("base{}", i));
    if (zeros) block.push_back(ast::load(base, {*zeros, i}));
    if (!cluster.base.is_constant()) {
      block.push_back(ast::Assign{base, zeros ? cluster.base + base : cluster.base});
    }
    cluster.base = base;
  }
  result_row_ = instance * results_.size();
  return block;
}

ast::ViewId Layout::view(ReferenceId id, Region& region) {
  const Reference& reference = test_.references[index(id)];
  const ast::Space space =
      space_for(region.storage, reference.physical && test_.memory_model != MemoryModel::opencl);
  const bool is_bound = space == ast::Space::buffer || space == ast::Space::image;
  const std::span earlier = std::span(test_.references).first(is_bound ? index(id) : 0);
  const std::size_t alias = std::ranges::count(earlier, reference.location, &Reference::location);
  const ValueType type = test_.locations[index(reference.location)].type;
  const auto [known, is_new] = region.views.try_emplace({space, type, alias});
  if (!is_new) return known->second;

  constexpr const char* spaces[] = {"data", "physical", "local", "texels"};
  constexpr const char* uses[] = {"", "_in", "_out"};
  ast::View view{
      .name = fmt::format("{}{}", spaces[index(space)], uses[index(region.use)]),
      .space = space,
      .length = region.words / (has_vectors(region) ? vector_words : properties_of(type).stride),
      .type = type,
      .vectors = has_vectors(region),
      .use = region.use};
  if (type != ValueType::u32) view.name += fmt::format("_{}", properties_of(type).name);
  if (type != region.type) view.name += "_placed";
  if (region.host_visible) view.name += "_host";
  if (alias) view.name += fmt::format("_alias{}", alias);
  if (is_bound) view.binding = builder_.add_binding(region.memory);
  if (space == ast::Space::physical) view.binding = builder_.add_address(region.memory);
  return known->second = builder_.shader.add_view(std::move(view));
}

ast::Place Layout::place(ReferenceId reference) {
  const Address& address = addresses_[index(test_.references[index(reference)].location)];
  const Cluster& cluster = clusters_[address.cluster];
  Region& region = regions_[cluster.region];
  const ast::ViewId through = view(reference, region);
  if (has_vectors(region)) {
    return {through, cluster.base + address.word / vector_words, address.word % vector_words};
  }
  const std::uint32_t stride = properties_of(builder_.shader.views[index(through)].type).stride;
  const ast::Expression element = (cluster.base + address.word) / stride;
  const std::uint32_t width = region.image_width;
  return width ? ast::Place{through, element % width, element / width}
               : ast::Place{through, element};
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
    const Address& address = addresses_[index(reference.location)];
    const Cluster& cluster = clusters_[address.cluster];
    const ValueType type = test_.locations[index(reference.location)].type;
    columns.push_back({{regions_[cluster.region].memory, address.word, type}, cluster.pitch});
  }
  return columns;
}

std::vector<NamedWord> Layout::legend() const {
  std::vector<NamedWord> words;
  const auto is_local = [](const Region& each) { return each.storage == StorageClass::workgroup; };
  for (const Reference& reference : test_.references) {
    const Address& address = addresses_[index(reference.location)];
    const Region& region = regions_[clusters_[address.cluster].region];
    if (is_local(region) && std::ranges::count_if(regions_, is_local) > 1) continue;
    NamedWord named{.readers = threads_that(&Instruction::reads, test_, reference.location),
                    .writers = threads_that(&Instruction::writes, test_, reference.location)};
    if (!is_local(region)) named.memory = region.memory;
    const ValueType type = test_.locations[index(reference.location)].type;
    for (std::uint32_t word = 0; word < properties_of(type).words; ++word) {
      named.name = word == 0 ? reference.name : fmt::format("word {} of {}", word, reference.name);
      named.word = address.word + word;
      words.push_back(named);
    }
  }
  for (std::uint32_t i = 0; i < results_.size(); ++i) {
    words.push_back({"result " + name_of(test_, results_[i]), result_memory_, i});
    if (const auto* owned = std::get_if<ThreadRegister>(&results_[i]))
      words.back().writers = {owned->thread};
  }
  return words;
}

}  // namespace litmus::generators
