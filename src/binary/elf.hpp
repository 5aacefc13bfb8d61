// Reads what the dynamic linker reads of an ELF file. Any bytes are safe to pass.
#pragma once

#include <cstdint>
#include <optional>

#include "base/text.hpp"

namespace cldoctor::binary {

struct Architecture {
  int bits = 0;
  std::uint16_t machine = 0;  // ELF's number for the processor
  bool big_endian = false;

  bool operator==(const Architecture&) const = default;
};

// "64-bit x86", "32-bit ARM".
std::string describe(const Architecture& architecture);

struct VersionNeed {
  std::string library;
  std::string version;
  bool is_weak = false;  // the file loads without it

  bool operator==(const VersionNeed&) const = default;
};

// Refers to the bytes that it was given. What lies outside them reads as absent.
class Elf {
 public:
  static std::optional<Elf> parse(std::string_view bytes);

  const Architecture& architecture() const { return architecture_; }
  bool is_dynamic() const { return dynamic_.size != 0; }
  // The file ends before the last byte that would be loaded.
  bool is_truncated() const { return truncated_; }
  std::string interpreter() const;
  std::string soname() const;
  Strings needed() const;
  std::optional<std::string> rpath() const;
  std::optional<std::string> runpath() const;
  bool skips_default_folders() const;
  bool exports(std::string_view symbol) const;
  std::vector<VersionNeed> version_needs() const;
  Strings version_definitions() const;

 private:
  struct Segment {
    std::uint64_t offset = 0;
    std::uint64_t address = 0;
    std::uint64_t size = 0;
  };

  explicit Elf(std::string_view bytes) : bytes_(bytes) {}
  void read_segments();
  void read_tags();
  std::uint64_t word_size() const { return static_cast<std::uint64_t>(architecture_.bits) / 8; }
  std::uint64_t number(std::uint64_t offset, std::uint64_t size) const;
  std::string_view text_at(std::uint64_t offset, std::size_t limit) const;
  std::string_view name_at(std::uint64_t index) const;
  std::optional<std::uint64_t> tag(std::uint64_t wanted) const;
  std::optional<std::uint64_t> table(std::uint64_t wanted) const;
  std::optional<std::string> path_list(std::uint64_t wanted) const;
  bool defines(std::uint64_t index, std::string_view symbol) const;
  bool in_gnu_hash(std::uint64_t start, std::string_view symbol) const;
  bool in_classic_hash(std::uint64_t start, std::string_view symbol) const;

  std::string_view bytes_;
  Architecture architecture_;
  std::vector<Segment> loads_;
  Segment dynamic_;
  Segment interpreter_;
  bool truncated_ = false;
  std::vector<std::pair<std::uint64_t, std::uint64_t>> tags_;
  std::optional<std::uint64_t> names_;
  std::optional<std::uint64_t> symbols_;
};

}  // namespace cldoctor::binary
