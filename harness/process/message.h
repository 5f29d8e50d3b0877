// Values as bytes, between two processes of one binary.
#pragma once

#include <cstdint>
#include <cstring>
#include <stdexcept>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>

namespace litmus::process {

// Specialise it for a struct that holds containers, with `static auto of(auto& value)` returning a
// std::tie of the members. Taking them by a structured binding keeps the list complete.
template <typename T>
struct Members;

// Carries trivially copyable values, strings, vectors, pairs and structs with Members. They are
// taken in the order in which they were put.
class Message {
 public:
  Message() = default;
  explicit Message(std::string bytes) : bytes_(std::move(bytes)) {}

  template <typename... Values>
  static Message of(const Values&... values) {
    Message message;
    (message.put(values), ...);
    return message;
  }

  template <typename T>
  void put(const T& value) {
    transfer(value);
  }

  template <typename T>
  T take() {
    T value{};
    transfer(value);
    return value;
  }

  const std::string& bytes() const { return bytes_; }

 private:
  // Puts a const value, and takes any other.
  template <typename T>
  void transfer(T& value) {
    if constexpr (std::is_trivially_copyable_v<T>) {
      transfer_bytes(&value, sizeof value);
    } else if constexpr (requires { value.data(); }) {
      if constexpr (std::is_const_v<T>) {
        put<std::uint64_t>(value.size());
      } else {
        const auto size = take<std::uint64_t>();
        require(size);
        value.resize(size);
      }
      if constexpr (std::is_trivially_copyable_v<typename T::value_type>) {
        transfer_bytes(value.data(), value.size() * sizeof(typename T::value_type));
      } else {
        for (auto& element : value) transfer(element);
      }
    } else {
      std::apply([this](auto&... members) { (transfer(members), ...); },
                 Members<std::remove_const_t<T>>::of(value));
    }
  }

  void transfer_bytes(const void* data, std::size_t size) {
    if (size != 0) bytes_.append(static_cast<const char*>(data), size);
  }

  void transfer_bytes(void* data, std::size_t size) {
    require(size);
    if (size != 0) std::memcpy(data, bytes_.data() + taken_, size);
    taken_ += size;
  }

  void require(std::size_t size) const {
    if (size > bytes_.size() - taken_) throw std::runtime_error("a worker's message ends early");
  }

  std::string bytes_;
  std::size_t taken_ = 0;
};

template <typename First, typename Second>
struct Members<std::pair<First, Second>> {
  static auto of(auto& pair) { return std::tie(pair.first, pair.second); }
};

}  // namespace litmus::process
