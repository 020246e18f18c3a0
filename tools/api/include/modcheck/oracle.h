// modcheck's oracle, as a library. Operations and types have the names of the command line. Every
// function throws std::runtime_error for a name or an assumption that is wrong.
#pragma once

#include <cstdint>
#include <cstring>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

namespace modcheck {

/// The right value, as a bit pattern. Empty for a zero divisor, and for the quotient INT_MIN / -1.
std::optional<uint64_t> expected_bits(std::string_view op, std::string_view type, uint64_t a,
                                      uint64_t b);

/// Runs the edge cases and a seeded sample of about a million pairs through a function of bit
/// patterns. Returns a line for each kind of failure, or nothing. A trap or a hang is a failure.
std::string find_failures(std::string_view op, std::string_view type,
                          const std::function<uint64_t(uint64_t, uint64_t)>& function,
                          std::string_view assume = {});

namespace detail {

template <class T>
std::string type_name() {
  static_assert(std::is_arithmetic_v<T> && sizeof(T) <= sizeof(uint64_t));
  return (std::is_floating_point_v<T> ? "f"
          : std::is_signed_v<T>       ? "i"
                                      : "u") +
         std::to_string(8 * sizeof(T));
}

/// Keeps the low bytes.
template <class To, class From>
To reinterpret(From from) {
  To to{};
  std::memcpy(&to, &from, sizeof(To) < sizeof(From) ? sizeof(To) : sizeof(From));
  return to;
}

}  // namespace detail

template <class T>
std::optional<T> expected(std::string_view op, T a, T b) {
  const auto bits = expected_bits(op, detail::type_name<T>(), detail::reinterpret<uint64_t>(a),
                                  detail::reinterpret<uint64_t>(b));
  return bits ? std::optional(detail::reinterpret<T>(*bits)) : std::nullopt;
}

template <class T, class Function>
std::string find_failures(std::string_view op, const Function& function,
                          std::string_view assume = {}) {
  const auto on_bits = [&](uint64_t a, uint64_t b) {
    return detail::reinterpret<uint64_t>(
        static_cast<T>(function(detail::reinterpret<T>(a), detail::reinterpret<T>(b))));
  };
  return find_failures(op, detail::type_name<T>(), on_bits, assume);
}

}  // namespace modcheck
