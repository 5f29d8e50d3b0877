#include <fmt/core.h>

#include <functional>

#include "harness/calibrate/shapes.h"

namespace litmus::calibrate {
namespace {

using agx::AtomicOp;
using enum Spread;

class Catalogue {
 public:
  std::vector<Probe> all() && {
    add_single_words();
    add_threadgroup_memory();
    add_classic_shapes(threadgroup, "threadgroup", threadgroup_fence());
    add_classic_shapes(device, "device", device_fence());
    add_threadgroup_barriers();
    add_device_barriers();
    add_images();
    add_image_barriers();
    std::vector<Probe> probes = std::move(whole_);
    probes.insert(probes.end(), removals_.begin(), removals_.end());
    return probes;
  }

 private:
  static Probe named(std::string name, Rule rule, Probe probe, std::string twin) {
    probe.name = std::move(name);
    probe.rule = rule;
    probe.twin = std::move(twin);
    return probe;
  }

  // `twin` names a removal.
  void decide(Rule rule, std::string_view name, Probe probe, std::string_view twin = "") {
    whole_.push_back(named(fmt::format("rule.{}.{}", text_of(rule).name, name), rule,
                           std::move(probe), twin.empty() ? "" : fmt::format("removed.{}", twin)));
  }

  // The interpreter forgives some removals, and `rule` is then why.
  void remove(Rule rule, std::string_view name, Probe probe) {
    removals_.push_back(named(fmt::format("removed.{}", name), rule, std::move(probe), ""));
  }

  void remove_each_part(Rule rule, std::string_view name, const Code& whole,
                        const std::function<Probe(const Code&)>& probe_with) {
    for (std::size_t part = 0; part < whole.size(); ++part) {
      const std::vector<std::uint8_t> bytes = assemble({whole[part]});
      const std::string word = whole[part].op == agx::Op::wait
                                   ? "wait"
                                   : fmt::format("{:02x}{:02x}", bytes[0], bytes[1]);
      remove(rule, fmt::format("{}.{}", name, word), probe_with(without(whole, part)));
    }
    remove(rule, fmt::format("{}.all", name), probe_with({}));
  }

  static Probe alone(const Code& code, const Outcome& weak, const std::vector<Location>& watched) {
    return {.threads = {{{}, code}}, .weak = weak, .watched = watched};
  }

  static Probe apart(const std::vector<Code>& threads, const Outcome& weak,
                     const std::vector<Location>& watched = {}) {
    return {.threads = placed(device, threads), .weak = weak, .watched = watched};
  }

  void add_single_words() {
    decide(Rule::values, "of_another", apart({store(x, 1), load(r0, x)}, {2}));
    decide(Rule::masking, "store",
           alone(if_equal(unsaved, 1, store(x, 1) + atomic(r0, AtomicOp::add, y, 1)), {0, 1, 1},
                 {x, y}));
    const agx::Operand value = operands::of(unsaved);
    decide(Rule::registers_at_issue, "store",
           alone(set(value, 1) + store_of(x, unsaved) + set(value, 2) + wait(), {2}, {x}));
    decide(Rule::writes_land, "store", alone(store(x, 1, plain), {0}, {x}));
    decide(Rule::writes_land, "image_write", alone(image_write(x, 1, plain), {0}, {x}));

    for (const Bits bits : {coherent, plain}) {
      const std::string_view kind = bits == coherent ? "coherent" : "plain";
      for (const Rule rule : {Rule::coherence, Rule::word_order}) {
        const Code then = rule == Rule::coherence ? wait() : Code{};
        const Code first = store(x, 1, bits) + then;
        decide(rule, fmt::format("ww.{}", kind),
               alone(first + store(x, 2, bits) + wait(), {1}, {x}));
        decide(rule, fmt::format("wr.{}", kind), alone(first + load(r0, x, bits), {0}, {}));
        decide(rule, fmt::format("rr.{}", kind),
               apart({store(x, 1), load(r0, x, bits) + then + load(r1, x, bits)}, {1, 0}));
      }
      const Code read = load(r0, x, bits);
      decide(
          Rule::uniform_load, kind,
          {.threads = {{{}, store(x, 1)}, {{1, 0, 0}, read}, {{1, 0, 1}, read}}, .weak = {1, 0}});
    }
    decide(Rule::word_order, "two_lanes",
           {.threads = {{{}, store(x, 1, plain)}, {{.lane = 1}, load(r0, x, plain)}}, .weak = {0}});

    const Code twice = load(r0, x) + wait() + load(r1, x);
    decide(Rule::write_order, "two_readers",
           apart({store(x, 1), store(x, 2), twice, twice}, {1, 2, 2, 1}));
    decide(Rule::write_order, "reader_and_end",
           apart({store(x, 1), store(x, 2), twice}, {2, 1, 2}, {x}));

    const Code add = atomic(r0, AtomicOp::add, x, 1);
    const Code claim = atomic(r0, AtomicOp::compare_exchange, x, 1);
    decide(Rule::atomicity, "add", apart({add, add}, {0, 0, 1}, {x}));
    decide(Rule::atomicity, "compare_exchange", apart({claim, claim}, {0, 0}));
    decide(Rule::atomicity, "store", apart({add, store(x, 2)}, {0, 1}, {x}));
    decide(Rule::atomicity, "plain_store", apart({add, store(x, 2, plain) + wait()}, {0, 1}, {x}));

    const auto pass_on = [](Location from, Location to) {
      return load(r0, from) + wait() + if_equal(r0, 1, store(to, 1));
    };
    decide(Rule::dependencies, "branch", apart({pass_on(x, y), pass_on(y, x)}, {1, 1}));
  }

  void add_threadgroup_memory() {
    const auto near = [](const std::vector<Code>& threads, const Outcome& weak) {
      return Probe{.threads = placed(threadgroup, threads), .weak = weak};
    };
    const auto barrier = [](const Code& code) {
      return across_barrier(local_store(x, 1), code, local_load(r0, x));
    };
    decide(Rule::execution_barrier, "local", barrier(execution_barrier()), "local_barrier.6800");
    remove(Rule::execution_barrier, "local_barrier.6800", barrier({}));

    decide(Rule::threadgroup_memory, "mp",
           near({local_store(x, 1) + local_store(y, 1), local_load(r0, y) + local_load(r1, x)},
                {1, 0}));
    decide(Rule::threadgroup_memory, "sb",
           near({local_store(x, 1) + local_load(r0, y), local_store(y, 1) + local_load(r0, x)},
                {0, 0}));
    const Code add = local_atomic(r0, AtomicOp::add, x, 1);
    decide(Rule::threadgroup_memory, "add", near({add, add}, {0, 0}));
  }

  void add_classic_shapes(Spread spread, std::string_view where, const Code& fence) {
    for (const Probe& shape : classic_shapes(spread, fence)) {
      decide(shape.rule, fmt::format("{}.{}", shape.name, where), shape);
      whole_.back().twin = fmt::format("relaxed.{}.{}", shape.name, where);
    }
    for (const Code& between : {Code{}, wait()}) {
      for (const Probe& shape : classic_shapes(spread, between)) {
        const std::string name =
            fmt::format("relaxed.{}.{}{}", shape.name, where, between.empty() ? "" : ".waiting");
        whole_.push_back(named(name, Rule::values, shape, ""));
      }
    }
  }

  void add_threadgroup_barriers() {
    const Code fence = threadgroup_fence();
    const auto message = [](const Code& release, const Code& acquire) {
      return Message{store(x, 1, plain), release, local_store(y, 1),
                     local_load(r0, y),  acquire, load(r1, x, plain)}
          .between(threadgroup);
    };
    decide(Rule::threadgroup_fence, "plain", message(fence, fence), "threadgroup_release.all");
    remove_each_part(Rule::threadgroup_fence, "threadgroup_release", fence,
                     [&](const Code& rest) { return message(rest, fence); });
    remove(Rule::threadgroup_fence, "threadgroup_acquire.f596", message(fence, wait()));

    const auto barrier = [](const Code& code) {
      return across_barrier(store(x, 1, plain), code, load(r0, x, plain));
    };
    const Code whole = fence + execution_barrier();
    decide(Rule::barrier_knowledge, "published", barrier(whole), "control_barrier.f596");
    remove_each_part(Rule::barrier_knowledge, "control_barrier", whole, barrier);
    decide(Rule::barrier_knowledge, "acquired",
           {.threads = {{{.threadgroup = 1}, store(x, 1) + device_fence() + store(y, 1)},
                        {{}, load(r0, y) + device_fence()},
                        {{.group = 1}, load(unsaved, x) + wait(), load(r0, x)}},
            .weak = {1, 0},
            .between = execution_barrier()});
  }

  void add_device_barriers() {
    const Code fence = device_fence();
    const Message fenced{.release = fence, .acquire = fence};
    const auto but = [&](Code Message::* part, const Code& code) {
      Message message = fenced;
      message.*part = code;
      return message.between(device);
    };
    const auto take_out = [&](std::string_view name, Code Message::* part, const Code& code) {
      remove(Rule::device_fence, name, but(part, code));
    };
    decide(Rule::device_fence, "warm", fenced.between(device), "device_release.all");
    remove_each_part(Rule::device_fence, "device_release", fence,
                     [&](const Code& rest) { return but(&Message::release, rest); });
    remove_each_part(Rule::device_fence, "device_acquire", fence,
                     [&](const Code& rest) { return but(&Message::acquire, rest); });
    remove_each_part(Rule::sequential_fence, "device_sb", fence, [](const Code& rest) {
      return apart({store(x, 1) + rest + load(r0, y), store(y, 1) + rest + load(r0, x)}, {0, 0});
    });
    take_out("device_release.lanes", &Message::release, wait() + if_equal(unsaved, 1, fence));
    take_out("coherent.store", &Message::write, store(x, 1, plain));
    take_out("coherent.load", &Message::read, load(r1, x, plain));
    take_out("coherent.flag_store", &Message::raise_flag, store(y, 1, plain));
    take_out("coherent.flag_load", &Message::read_flag, load(r0, y, plain));
    const Code near = threadgroup_fence();
    remove(Rule::device_fence, "device_scope",
           Message{.release = near, .acquire = near}.between(device));

    const Code writer = store(x, 1) + fence + store(y, 1);
    const Code reader = load(r0, y) + fence + load(r1, x);
    const Code overwriter = load(r0, y) + fence + if_equal(r0, 1, store(x, 2, plain) + wait());
    decide(Rule::store_after_acquire, "s", apart({writer, overwriter}, {1, 1}, {x}));
    decide(Rule::device_fence, "plain_load",
           apart({load(r0, x, plain) + fence + store(y, 1), overwriter}, {2, 1}));
    decide(Rule::device_fence, "release_sequence",
           apart({writer, atomic(r0, AtomicOp::add, y, 1), reader}, {1, 2, 0}));
    decide(Rule::cumulativity, "threadgroup",
           {.threads = {{{}, store(x, 1) + near + store(z, 1)},
                        {{.group = 1}, load(r0, z) + fence + store(y, 1)},
                        {{.threadgroup = 1}, reader}},
            .weak = {1, 1, 0}});
  }

  void add_images() {
    decide(Rule::image_bounds, "load",
           alone(store(x, 1) + store(y, 1) + device_fence() + image_load(r0, outside), {1}, {}));
    decide(Rule::image_bounds, "write",
           alone(image_write(outside, 1) + image_words(), {1, 0}, {x, y}));
    decide(Rule::image_load_order, "rr",
           apart({image_write(x, 1), image_load(r0, x) + wait() + image_load(r1, x)}, {1, 0}));

    const auto after_write = [](const Code& code) {
      return own_image_load(image_write(x, 1) + code);
    };
    decide(Rule::image_words, "image_load", after_write(image_words()), "image_write.all");
    decide(Rule::image_words, "atomic",
           alone(image_write(x, 1) + image_words() + atomic(r0, AtomicOp::add, x, 1), {0}, {}));
    remove_each_part(Rule::image_words, "image_write", image_words(), after_write);

    const auto after_atomic = [](const Code& code) {
      return own_image_load(atomic(unsaved, AtomicOp::add, x, 1) + wait() + code);
    };
    const Code whole = words(agx::after_image_atomic);
    decide(Rule::image_acquire, "own_atomic", after_atomic(whole), "image_atomic.all");
    remove_each_part(Rule::image_acquire, "image_atomic", whole, after_atomic);
    remove(Rule::image_acquire, "image_atomic.all_but_f596", after_atomic({whole.front()}));
  }

  void add_image_barriers() {
    const Code fence = device_fence();
    const Code completed = image_write(x, 1) + image_words();
    const auto message = [&](const Code& write, const Code& release, const Code& acquire,
                             Bits bits = coherent) {
      return Message{.write = write,
                     .release = fence + release,
                     .acquire = fence + acquire,
                     .read = image_load(r1, x, bits)}
          .between(device);
    };
    decide(Rule::image_acquire, "mp", message(completed, image_words(), image_words()),
           "image_release.all");
    decide(Rule::image_release, "mp", message(image_write(x, 1), image_words(), image_words()),
           "image_release.all");
    remove_each_part(Rule::image_release, "image_release", image_words(), [&](const Code& rest) {
      return message(image_write(x, 1), rest, image_words());
    });
    remove_each_part(Rule::image_acquire, "image_acquire", image_words(),
                     [&](const Code& rest) { return message(completed, image_words(), rest); });
    remove(Rule::image_release, "coherent.image_write",
           message(image_write(x, 1, plain) + image_words(), image_words(), image_words()));
    remove(Rule::image_acquire, "coherent.image_load",
           message(completed, image_words(), image_words(), plain));

    const auto barrier = [](const Code& code) {
      return across_barrier(image_write(x, 1, plain), code, image_load(r0, x, plain));
    };
    const std::span all(agx::image_barrier);
    const Code whole =
        threadgroup_fence() + words(all.first(2)) + execution_barrier() + words(all.last(2));
    decide(Rule::image_release, "control_barrier", barrier(whole), "image_control_barrier.all");
    remove_each_part(Rule::image_release, "image_control_barrier", whole, barrier);
  }

  std::vector<Probe> whole_;
  std::vector<Probe> removals_;
};

}  // namespace

std::vector<Probe> all_probes() { return Catalogue().all(); }

std::span<const std::string_view> not_probed() {
  static constexpr auto parts = std::to_array<std::string_view>({
      "The rules for fragments: only compute work is submitted",
      "That every group runs, and every coherent write is seen, eventually: no finite run refutes "
      "it",
      "Broken code, soft faults and a stop inside a branch: a probe could hang or fault the GPU",
      "Arithmetic, beyond the little that the probes use",
  });
  return parts;
}

}  // namespace litmus::calibrate
