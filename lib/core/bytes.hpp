// Numbers and arrays as bytes, for saved state. Little-endian, as every supported processor is.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <type_traits>

#include "core/error.hpp"

namespace beliefbench {

static_assert(std::endian::native == std::endian::little);

class ByteWriter {
 public:
  template <class... Values>
  void operator()(const Values&... values) {
    (put(values), ...);
  }
  [[nodiscard]] const std::string& bytes() const { return bytes_; }

 private:
  template <class T>
  void put(const T& value) {
    if constexpr (std::is_arithmetic_v<T>) {
      append(&value, sizeof value);
    } else {
      put(static_cast<std::uint64_t>(value.size()));
      append(value.data(), value.size() * sizeof(typename T::value_type));
    }
  }
  void append(const void* data, std::size_t size) {
    if (size > 0) bytes_.append(static_cast<const char*>(data), size);
  }

  std::string bytes_;
};

// Reads what ByteWriter wrote. A span must already have the stored length. Throws InputError.
class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) : bytes_(bytes) {}

  template <class... Values>
  void operator()(Values&&... values) {
    (get(values), ...);
  }
  static void require(bool holds) {
    if (!holds)
      refuse("the saved state is damaged or belongs to another run; delete it to start again");
  }

 private:
  template <class T>
  void get(T& value) {
    if constexpr (std::is_arithmetic_v<T>) {
      take(&value, sizeof value);
    } else {
      std::uint64_t size = 0;
      get(size);
      require(size <= bytes_.size());
      if constexpr (requires { value.resize(size); }) value.resize(size);
      require(size == value.size());
      take(value.data(), size * sizeof(typename T::value_type));
    }
  }
  void take(void* data, std::size_t size) {
    require(size <= bytes_.size());
    if (size > 0) std::memcpy(data, bytes_.data(), size);
    bytes_.remove_prefix(size);
  }

  std::string_view bytes_;
};

}  // namespace beliefbench
