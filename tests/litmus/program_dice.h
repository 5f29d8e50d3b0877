// Seeded random programs, most of them racy and many with mixed scopes.
#pragma once

#include <fmt/core.h>

#include <cstdlib>
#include <random>

#include "tests/litmus/columns.h"

namespace litmus::testing {

// Relay programs pass x along flags from thread to thread, which loose ones seldom do by chance.
class ProgramDice {
 public:
  explicit ProgramDice(unsigned seed) : engine_(seed) {}

  Test roll() {
    const bool is_relay = one_in(2);
    const unsigned count = is_relay && one_in(2) ? 3 : 2 + below(2);
    is_unguarded_ = one_in(3);
    const std::string barrier =
        fmt::format("cbar{} 1;", one_in(3) ? ".wg" : semantics("acq_rel", "wg", ""));
    const bool has_barrier = one_in(5);
    std::vector<std::string> threads;
    for (unsigned i = 0; i < count; ++i) {
      std::vector<std::string> parts = is_relay ? relay_thread(i, count) : loose_thread(count);
      if (has_barrier) parts.insert(parts.begin() + below(parts.size() + 1), barrier);
      std::string& text =
          threads.emplace_back(fmt::format("sg {}, wg {}:", below(2), has_barrier ? 0 : below(2)));
      for (const std::string& part : parts) text += part;
    }
    // The search chooses sources in the order of the threads, which must not matter.
    for (unsigned i = 1; i < count; ++i) std::swap(threads[i], threads[below(i + 1)]);
    has_system_order = one_in(12);
    return make_test(
        threads, "",
        fmt::format("{{x=0; y=0; z=0; w aliases x}} {{{}}}", has_system_order ? "ssw 0 1" : ""));
  }

  bool has_system_order = false;
  bool has_spin = false;

 private:
  unsigned below(std::size_t bound) { return engine_() % bound; }
  bool one_in(unsigned odds) { return below(odds) == 0; }
  std::string pick(std::initializer_list<const char*> options) {
    return options.begin()[below(options.size())];
  }
  std::string scope() { return pick({"dv", "dv", "dv", "dv", "wg", "wg", "sg"}); }

  std::string semantics(const std::string& order, const std::string& at,
                        const std::string& storage) {
    std::string text = fmt::format(".{}.{}{}", order, at, storage);
    if (order == "rlx") return text;
    text += pick({".semsc0", ".semsc0.semsc1", ".semsc0.semsc1", ".semsc1"});
    if (order != "acq" && !one_in(3)) text += ".semav";
    if (order != "rel" && !one_in(3)) text += ".semvis";
    return text;
  }

  std::string atomic(const char* opcode, const std::string& order, const std::string& location) {
    return opcode + semantics(order, scope(), location == "y" ? ".sc1" : ".sc0");
  }

  std::string plain(const char* opcode, const char* coherent) {
    if (one_in(2)) return fmt::format("{}.{}.{}.sc0", opcode, coherent, scope());
    return fmt::format("{}{}.sc0", opcode, one_in(5) ? "" : ".nonpriv");
  }

  std::string fresh() { return fmt::format("r{}", ++registers_); }
  std::string value() { return one_in(6) ? fmt::format("r{}", registers_) : pick({"1", "2"}); }

  std::string store(const std::string& location, bool is_atomic) {
    const std::string mnemonic =
        is_atomic ? atomic("st.atom", pick({"rlx", "rel", "rel"}), location) : plain("st", "av");
    return fmt::format("{} {}, {};", mnemonic, location, value());
  }

  std::string load(const std::string& location, bool is_atomic) {
    const std::string mnemonic =
        is_atomic ? atomic("ld.atom", pick({"rlx", "acq", "acq"}), location) : plain("ld", "vis");
    return fmt::format("{} {}, {};", mnemonic, fresh(), location);
  }

  std::string update(const std::string& location) {
    const std::string mnemonic = atomic("rmw", pick({"rlx", "acq", "rel", "acq_rel"}), location);
    const std::string op = pick({"xchg", "or", "xor", "cas"});
    const std::string expected = op == "cas" ? pick({"0, ", "1, "}) : "";
    return fmt::format("{}.{} {}, {}, {}{};", mnemonic, op, fresh(), location, expected,
                       1 + below(2));
  }

  std::string fence() {
    if (one_in(6)) return pick({"avdevice;", "visdevice;", "avdevice;visdevice;"});
    const std::string order = pick({"acq", "rel", "acq_rel", "acq_rel"});
    return fmt::format("membar{};", semantics(order, scope(), ""));
  }

  std::string access(const std::string& location, bool is_atomic) {
    if (is_atomic && one_in(3)) return update(location);
    return one_in(2) ? load(location, is_atomic) : store(location, is_atomic);
  }

  std::string guarded(const std::string& body) {
    const unsigned label = ++labels_;
    return fmt::format("beq r{}, 0, LC{};{}LC{}:;", registers_, label, body, label);
  }

  std::string spin(const std::string& location, bool is_atomic) {
    has_spin = true;
    if (one_in(2)) {
      const std::string body = load(location, is_atomic);
      return fmt::format("LC0:;{}beq r{}, {}, LC0;", body, registers_, below(2));
    }
    const std::string mnemonic = atomic("rmw", pick({"rlx", "acq"}), location);
    const std::string attempt = one_in(2) ? ".xchg r99, {}, 1; beq" : ".cas r99, {}, 1, 2; bne";
    return fmt::format("LC0:;{}{} r99, 1, LC0;", mnemonic,
                       fmt::format(fmt::runtime(attempt), location));
  }

  std::vector<std::string> loose_thread(unsigned count) {
    std::vector<std::string> parts;
    for (unsigned i = 0; i < (count == 2 ? 3 : 2); ++i) {
      const std::string location = pick({"x", "x", "x", "x", "y", "y", "y", "w"});
      const bool is_atomic = location == "y" || !one_in(3);
      if (i > 0 && one_in(3)) parts.push_back(fence());
      if (!has_spin && one_in(12)) {
        parts.push_back(spin(location, is_atomic));
      } else if (i > 0 && one_in(4)) {
        parts.push_back(guarded(store(location, is_atomic)));
      } else {
        parts.push_back(access(location, is_atomic));
      }
    }
    return parts;
  }

  std::string payload_access() { return access("x", is_unguarded_ || one_in(4)); }

  std::vector<std::string> relay_thread(unsigned position, unsigned count) {
    const bool is_last = position + 1 == count;
    if (position == 0)
      return {payload_access(), one_in(3) ? fence() : "", store(flag_ = "y", true)};
    if (!is_last && one_in(2)) return {one_in(3) ? store("y", one_in(2)) : "", update("y")};
    std::string received = load(flag_, true);
    const unsigned label = ++labels_;
    if (!is_unguarded_) received += fmt::format("beq r{}, 0, LC{};", registers_, label);
    if (one_in(3)) received += fence();
    if (is_last || one_in(3)) received += payload_access();
    if (!is_last) received += store(flag_ = "z", true);
    return {received + fmt::format("LC{}:;", label)};
  }

  std::mt19937 engine_;
  unsigned registers_ = 0;
  unsigned labels_ = 0;
  bool is_unguarded_ = false;
  std::string flag_;
};

// LITMUS_SEEDS=100000 makes a longer run.
inline unsigned seed_count(unsigned usual) {
  const char* wanted = std::getenv("LITMUS_SEEDS");
  return wanted != nullptr ? std::stoul(wanted) : usual;
}

}  // namespace litmus::testing
