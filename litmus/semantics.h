#pragma once

#include <cstdint>
#include <initializer_list>

namespace litmus {

// Narrowest first, so that `<` means "narrower than".
enum class Scope : std::uint8_t { subgroup, workgroup, queue_family, device };

// sc0 to sc3 in a test file.
enum class StorageClass : std::uint8_t { buffer, workgroup, image, output };
inline constexpr unsigned storage_class_count = 4;

class StorageClasses {
 public:
  constexpr StorageClasses() = default;
  constexpr StorageClasses(std::initializer_list<StorageClass> classes) {
    for (const StorageClass each : classes) bits_ |= 1U << static_cast<unsigned>(each);
  }
  static constexpr StorageClasses from_bits(unsigned bits) {
    StorageClasses result;
    result.bits_ = static_cast<std::uint8_t>(bits);
    return result;
  }

  constexpr unsigned bits() const { return bits_; }
  constexpr bool empty() const { return bits_ == 0; }
  constexpr bool contains(StorageClass one) const { return contains_all({one}); }
  constexpr bool contains_all(StorageClasses other) const { return (other.bits_ & ~bits_) == 0; }
  constexpr StorageClasses operator|(StorageClasses other) const {
    return from_bits(bits_ | other.bits_);
  }
  constexpr StorageClasses operator&(StorageClasses other) const {
    return from_bits(bits_ & other.bits_);
  }
  bool operator==(const StorageClasses&) const = default;

 private:
  std::uint8_t bits_ = 0;
};

// `sequential` is OpenCL's alone.
enum class Order : std::uint8_t { relaxed, acquire, release, acquire_release, sequential };

struct Semantics {
  Order order = Order::relaxed;
  StorageClasses classes;
  bool make_available = false;
  bool make_visible = false;

  constexpr bool acquires() const { return order != Order::relaxed && order != Order::release; }
  constexpr bool releases() const { return order != Order::relaxed && order != Order::acquire; }
  // What is left when a compare-exchange fails, and so only reads.
  constexpr Semantics acquire_half() const {
    if (!acquires()) return {};
    return {order == Order::sequential ? order : Order::acquire, classes, false, make_visible};
  }
  bool operator==(const Semantics&) const = default;
};

// What an access promises to other threads. Each promises all that the one before it does.
enum class Sharing : std::uint8_t {
  private_access,
  non_private,
  coherent,  // a store that makes itself available, or a load that makes itself visible
  atomic,
};

}  // namespace litmus
