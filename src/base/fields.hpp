// Lets a plain struct or enum list its members once, for JSON, redaction and generated test data.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <type_traits>
#include <vector>

// Inside a struct, after its members: names every member, in order. The names are the JSON keys.
#define CLDOCTOR_FIELDS(...)                               \
  static constexpr const char* kFieldNames = #__VA_ARGS__; \
  template <class Visit>                                   \
  void pass_fields(Visit&& visit) {                        \
    visit(__VA_ARGS__);                                    \
  }                                                        \
  template <class Visit>                                   \
  void pass_fields(Visit&& visit) const {                  \
    visit(__VA_ARGS__);                                    \
  }

// An enum class whose values are written by name.
#define CLDOCTOR_ENUM(Name, ...)   \
  enum class Name { __VA_ARGS__ }; \
  [[maybe_unused]] constexpr std::string_view value_names(Name /*any*/) { return #__VA_ARGS__; }

namespace cldoctor {

template <class T>
concept HasFields = requires {
  T::kFieldNames;
};

template <class T>
inline constexpr bool kIsVector = false;
template <class T>
inline constexpr bool kIsVector<std::vector<T>> = true;
template <class T>
inline constexpr bool kIsOptional = false;
template <class T>
inline constexpr bool kIsOptional<std::optional<T>> = true;

// Removes the first name from "a, b, c" and returns it.
std::string_view take_name(std::string_view& names);
std::string_view name_at(std::string_view names, std::size_t index);
std::optional<std::size_t> index_of_name(std::string_view names, std::string_view name);

namespace detail {
struct OneTooMany {
  template <class T>
  requires(!kIsOptional<T>) operator T() const;
};
template <class T, class... Fields>
concept HasUnlistedField = requires {
  T{Fields{}..., OneTooMany{}};
};
}  // namespace detail

// Calls visit(name, member) for each member.
template <class T, class Visit>
void for_each_field(T& value, Visit&& visit) {
  value.pass_fields([&](auto&... field) {
    static_assert(!detail::HasUnlistedField<std::remove_const_t<T>, std::remove_cvref_t<decltype(field)>...>,
                  "CLDOCTOR_FIELDS must name every member");
    std::string_view names = std::remove_const_t<T>::kFieldNames;
    (visit(take_name(names), field), ...);
  });
}

template <class Enum>
requires std::is_enum_v<Enum> std::string_view to_string(Enum value) {
  return name_at(value_names(value), static_cast<std::size_t>(value));
}

template <class Enum>
std::optional<Enum> enum_named(std::string_view name) {
  const auto index = index_of_name(value_names(Enum{}), name);
  return index ? std::optional(static_cast<Enum>(*index)) : std::nullopt;
}

}  // namespace cldoctor
