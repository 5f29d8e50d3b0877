#include "harness/execute/interpreter/rules.h"

#include <algorithm>
#include <array>

namespace litmus::interpreter {
namespace {

constexpr bool no_switch = false;

constexpr auto rule_texts = std::to_array<RuleText>({
    {Rule::values, "values", "A load returns a value that its word has held"},
    {Rule::masking, "masking", "An instruction does nothing in a lane that is not active"},
    {Rule::registers_at_issue, "registers-at-issue",
     "A device access reads its registers at issue"},
    {Rule::writes_land, "writes-land", "Every write lands by the end, with or without a wait"},
    {Rule::coherence, "coherence",
     "No load returns a value older than one its group has read or written there"},
    {Rule::word_order, "word-order",
     "A group's accesses to one word keep their order with no wait"},
    {Rule::write_order, "write-order", "Each word has one order of writes"},
    {Rule::uniform_load, "uniform-load",
     "Lanes that load one word in one instruction get one value"},
    {Rule::atomicity, "atomicity", "An atomic directly follows the write that it reads"},
    // To break this one, an execution would have to guess values and undo its wrong guesses.
    {Rule::dependencies, "dependencies", "A store that depends on a load comes after it",
     no_switch},
    {Rule::execution_barrier, "execution-barrier",
     "6800 makes the SIMD-groups of a threadgroup wait for each other"},
    {Rule::threadgroup_memory, "threadgroup-memory",
     "Threadgroup memory is synchronous and sequentially consistent"},
    {Rule::threadgroup_fence, "threadgroup-fence",
     "f596 publishes to the threadgroup, and acquires what was published there"},
    {Rule::device_fence, "device-fence",
     "The seven words publish coherent writes to the device, and acquire what was published there"},
    {Rule::barrier_knowledge, "barrier-knowledge",
     "After 6800 each group knows what any of them had published or acquired"},
    {Rule::store_after_acquire, "store-after-acquire",
     "A non-coherent store follows every store that its group has acquired there"},
    {Rule::cumulativity, "cumulativity",
     "The seven words also publish what the group has read, and all that its threadgroup knows"},
    {Rule::sequential_fence, "sequential-fence",
     "The seven words are a sequentially consistent fence, and f596 is one within a threadgroup"},
    {Rule::image_bounds, "image-bounds", "Outside an image a load gives 0 and a write is dropped"},
    {Rule::image_load_order, "image-load-order",
     "A group's image loads of one texel keep their order"},
    {Rule::image_words, "image-words", "An image write is complete after f5aa f5ae f5a9 f5ad"},
    {Rule::image_acquire, "image-acquire",
     "An image load sees what its group knew at its last barrier, with or without image words"},
    {Rule::image_release, "image-release",
     "Image words straight after a barrier extend it to the writes that they complete"},
});
static_assert(rule_texts.size() == static_cast<std::size_t>(Rule::image_release) + 1 &&
              std::ranges::is_sorted(rule_texts, {}, &RuleText::rule));

}  // namespace

std::span<const RuleText> rules() { return rule_texts; }

const RuleText& text_of(Rule rule) { return rule_texts.at(static_cast<std::size_t>(rule)); }

}  // namespace litmus::interpreter
