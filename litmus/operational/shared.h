#pragma once

#include <cstdint>
#include <optional>
#include <utility>

#include "litmus/operational/digest.h"

namespace litmus::operational {

// A part of a state, which copies of the state share until one of them changes it. It may be null.
template <typename T>
class Shared {
 public:
  Shared() = default;
  Shared(const Shared& other) : node_(other.node_) {
    if (node_ != nullptr) ++node_->owners;
  }
  Shared(Shared&& other) noexcept : node_(std::exchange(other.node_, nullptr)) {}
  Shared& operator=(Shared other) noexcept {
    std::swap(node_, other.node_);
    return *this;
  }
  ~Shared() {
    if (node_ != nullptr && --node_->owners == 0) delete node_;
  }

  explicit operator bool() const { return node_ != nullptr; }
  const T& operator*() const { return node_->value; }
  const T* operator->() const { return &node_->value; }
  bool operator==(const Shared&) const = default;

  // Whether `edit` would allocate nothing.
  bool is_own() const { return node_ != nullptr && node_->owners == 1; }
  T& edit() {
    if (node_ == nullptr) {
      node_ = new Node;
    } else if (node_->owners > 1) {
      --node_->owners;
      node_ = new Node{node_->value};
    }
    node_->digest.reset();
    return node_->value;
  }

  // What `compute` makes of the value, kept until the next edit.
  template <typename Compute>
  Digest digest(const Compute& compute) const {
    if (node_ == nullptr) return {};
    if (!node_->digest) node_->digest = compute(node_->value);
    return *node_->digest;
  }

 private:
  struct Node {
    T value;
    std::optional<Digest> digest;
    std::uint32_t owners = 1;
  };

  Node* node_ = nullptr;
};

}  // namespace litmus::operational
