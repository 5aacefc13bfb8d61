// Containers that need no C++ library.
#pragma once

#include <cstdlib>
#include <type_traits>

namespace cldoctor::loader {

// Ends the program rather than go on with half a plan; all that we ask for comes to a few kilobytes.
inline void* resized(void* memory, std::size_t bytes) {
  void* larger = std::realloc(memory, bytes);
  if (!larger) std::abort();
  return larger;
}

// A copy that is never moved or freed, because drivers and layers keep pointers to it.
template <class T>
T* kept(const T& value) {
  static_assert(std::is_trivially_copyable_v<T>);
  return &(*static_cast<T*>(resized(nullptr, sizeof(T))) = value);
}

template <class T>
class List {
 public:
  constexpr List() = default;
  List(const List&) = delete;
  List& operator=(const List&) = delete;
  ~List() { std::free(items_); }

  // New items are zero.
  void resize(std::size_t size) {
    if (size > room_) {
      room_ = 2 * size;
      items_ = static_cast<T*>(resized(items_, room_ * sizeof(T)));  // NOLINT(bugprone-sizeof-expression)
    }
    for (std::size_t i = size_; i < size; ++i) items_[i] = T{};
    size_ = size;
  }
  void add(T item) {
    resize(size_ + 1);
    items_[size_ - 1] = item;
  }
  bool has(const T& wanted) const {
    for (const T& item : *this) {
      if (item == wanted) return true;
    }
    return false;
  }
  T* begin() const { return items_; }
  T* end() const { return items_ + size_; }
  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  T& operator[](std::size_t index) const { return items_[index]; }

 private:
  T* items_ = nullptr;
  std::size_t size_ = 0;
  std::size_t room_ = 0;
};

// A global that is never destroyed: programs call OpenCL from their own destructors.
template <class T>
union Forever {
  constexpr Forever() : value() {}
  ~Forever() {}
  T value;
};

}  // namespace cldoctor::loader
