// Writes the smallest ELF file that has a dynamic section, for any architecture.
#pragma once

#include "binary/elf.hpp"

namespace cldoctor::binary {

inline constexpr Architecture kX64 = {64, 62, false};
inline constexpr Architecture kX32 = {32, 3, false};

struct ElfRecipe {
  Architecture architecture = kX64;
  std::string soname;
  Strings needed;
  std::optional<std::string> rpath;
  std::optional<std::string> runpath;
  std::string exported;
  std::optional<VersionNeed> version_need;
  std::string defined_version;
};

inline std::string make_elf(const ElfRecipe& recipe) {
  constexpr std::size_t kHash = 256;
  constexpr std::size_t kSymbols = 320;
  constexpr std::size_t kVersionNeed = 384;
  constexpr std::size_t kVersionDefinition = 448;
  constexpr std::size_t kDynamic = 512;
  constexpr std::size_t kNames = 1024;
  const std::size_t word = recipe.architecture.bits / 8;
  std::string bytes(kNames + 1, '\0');
  const auto put = [&](std::size_t at, std::size_t size, std::uint64_t value) {
    for (std::size_t i = 0; i < size; ++i, value >>= 8) {
      bytes[at + (recipe.architecture.big_endian ? size - 1 - i : i)] = static_cast<char>(value);
    }
  };
  const auto name = [&](const std::string& text) {
    bytes += text + '\0';
    return bytes.size() - text.size() - 1 - kNames;
  };
  std::size_t next_tag = kDynamic;
  const auto tag = [&](std::uint64_t kind, std::uint64_t value) {
    put(next_tag, word, kind);
    put(next_tag + word, word, value);
    next_tag += 2 * word;
  };

  for (const std::string& needed : recipe.needed) tag(1, name(needed));
  if (!recipe.soname.empty()) tag(14, name(recipe.soname));
  if (recipe.rpath) tag(15, name(*recipe.rpath));
  if (recipe.runpath) tag(29, name(*recipe.runpath));
  if (recipe.version_need) {
    tag(0x6ffffffe, kVersionNeed);
    put(kVersionNeed + 4, 4, name(recipe.version_need->library));
    put(kVersionNeed + 8, 4, 16);
    put(kVersionNeed + 16 + 4, 2, recipe.version_need->is_weak ? 2 : 0);
    put(kVersionNeed + 16 + 8, 4, name(recipe.version_need->version));
  }
  if (!recipe.defined_version.empty()) {
    tag(0x6ffffffc, kVersionDefinition);
    put(kVersionDefinition + 12, 4, 20);
    put(kVersionDefinition + 20, 4, name(recipe.defined_version));
  }
  tag(4, kHash);
  tag(5, kNames);
  tag(6, kSymbols);
  put(kHash, 4, 1);
  put(kHash + 8, 4, 1);
  const std::size_t symbol = kSymbols + (word == 8 ? 24 : 16);
  put(symbol, 4, name(recipe.exported));
  put(symbol + (word == 8 ? 4 : 12), 1, 0x12);
  put(symbol + (word == 8 ? 6 : 14), 2, 1);

  bytes.replace(0, 6,
                {'\177', 'E', 'L', 'F', static_cast<char>(word / 4), recipe.architecture.big_endian ? '\2' : '\1'});
  put(18, 2, recipe.architecture.machine);
  put(24 + word, word, 64);
  put(30 + 3 * word, 2, 64);
  put(32 + 3 * word, 2, 2);
  put(64, 4, 1);
  put(64 + 4 * word, word, bytes.size());
  put(128, 4, 2);
  put(128 + word, word, kDynamic);
  put(128 + 4 * word, word, kNames - kDynamic);
  return bytes;
}

}  // namespace cldoctor::binary
