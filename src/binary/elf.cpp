#include "binary/elf.hpp"

#include <algorithm>
#include <array>

#include "base/lists.hpp"

namespace cldoctor::binary {
namespace {

enum ElfSegmentType : std::uint32_t { kLoadSegment = 1, kDynamicSegment = 2, kInterpreterSegment = 3 };

enum ElfTag : std::uint32_t {
  kNeededTag = 1,
  kClassicHashTag = 4,
  kNamesTag = 5,
  kSymbolsTag = 6,
  kSonameTag = 14,
  kRpathTag = 15,
  kRunpathTag = 29,
  kGnuHashTag = 0x6ffffef5,
  kMoreFlagsTag = 0x6ffffffb,
  kVersionDefinitionsTag = 0x6ffffffc,
  kVersionNeedsTag = 0x6ffffffe,
};

// A damaged file may claim any count, and its lists may loop.
constexpr std::size_t kMaxElfEntries = 2048;
constexpr std::size_t kMaxElfName = 1024;
constexpr std::size_t kMaxElfPathList = 1 << 17;

}  // namespace

std::string describe(const Architecture& architecture) {
  using Processor = std::pair<std::uint16_t, const char*>;
  static constexpr std::array<Processor, 10> kProcessors = {{{3, "x86"},
                                                             {62, "x86"},
                                                             {40, "ARM"},
                                                             {183, "ARM"},
                                                             {20, "PowerPC"},
                                                             {21, "PowerPC"},
                                                             {22, "IBM Z"},
                                                             {8, "MIPS"},
                                                             {243, "RISC-V"},
                                                             {258, "LoongArch"}}};
  const auto* known = first(kProcessors, [&](const Processor& one) { return one.first == architecture.machine; });
  return std::to_string(architecture.bits) + "-bit " +
         (known ? known->second : "processor type " + std::to_string(architecture.machine));
}

std::optional<Elf> Elf::parse(std::string_view bytes) {
  constexpr std::size_t kShortestHeader = 52;
  if (bytes.size() < kShortestHeader || !bytes.starts_with("\177ELF")) return std::nullopt;
  if ((bytes[4] != 1 && bytes[4] != 2) || (bytes[5] != 1 && bytes[5] != 2)) return std::nullopt;
  Elf elf(bytes);
  elf.architecture_ = {.bits = bytes[4] == 1 ? 32 : 64, .big_endian = bytes[5] == 2};
  elf.architecture_.machine = static_cast<std::uint16_t>(elf.number(18, 2));
  elf.read_segments();
  elf.read_tags();
  return elf;
}

void Elf::read_segments() {
  const std::uint64_t word = word_size();
  const std::uint64_t start = number(24 + word, word);
  const std::uint64_t step = number(30 + 3 * word, 2);
  const std::uint64_t count = std::min<std::uint64_t>(number(32 + 3 * word, 2), kMaxElfEntries);
  const auto fits = [&](std::uint64_t offset, std::uint64_t size) {
    return offset <= bytes_.size() && size <= bytes_.size() - offset;
  };
  truncated_ = !fits(start, count * step);
  for (std::uint64_t index = 0; index < count; ++index) {
    const std::uint64_t at = start + index * step;
    const Segment segment{number(at + word, word), number(at + 2 * word, word), number(at + 4 * word, word)};
    const std::uint64_t type = number(at, 4);
    if (type == kDynamicSegment) dynamic_ = segment;
    if (type == kInterpreterSegment) interpreter_ = segment;
    if (type != kLoadSegment) continue;
    loads_.push_back(segment);
    truncated_ = truncated_ || (segment.size != 0 && !fits(segment.offset, segment.size));
  }
}

void Elf::read_tags() {
  const std::uint64_t word = word_size();
  for (std::uint64_t at = 0; at < dynamic_.size && tags_.size() < kMaxElfEntries; at += 2 * word) {
    const std::uint64_t kind = number(dynamic_.offset + at, word);
    if (kind == 0) break;
    tags_.emplace_back(kind, number(dynamic_.offset + at + word, word));
  }
  names_ = table(kNamesTag);
  symbols_ = table(kSymbolsTag);
}

std::uint64_t Elf::number(std::uint64_t offset, std::uint64_t size) const {
  if (offset > bytes_.size() || size > bytes_.size() - offset) return 0;
  std::uint64_t value = 0;
  for (std::uint64_t index = 0; index < size; ++index) {
    const std::uint64_t place = offset + (architecture_.big_endian ? index : size - 1 - index);
    value = value << 8 | static_cast<unsigned char>(bytes_[place]);
  }
  return value;
}

std::string_view Elf::text_at(std::uint64_t offset, std::size_t limit) const {
  if (offset >= bytes_.size()) return {};
  const std::string_view rest = bytes_.substr(offset, limit);
  const std::size_t end = rest.find('\0');
  return end == std::string_view::npos ? std::string_view() : rest.substr(0, end);
}

std::string_view Elf::name_at(std::uint64_t index) const {
  return names_ ? text_at(*names_ + index, kMaxElfName) : std::string_view();
}

std::optional<std::uint64_t> Elf::tag(std::uint64_t wanted) const {
  const auto* entry = first(tags_, [&](const auto& one) { return one.first == wanted; });
  return entry ? std::optional(entry->second) : std::nullopt;
}

// Tags give addresses in memory; this gives the place in the file.
std::optional<std::uint64_t> Elf::table(std::uint64_t wanted) const {
  const auto address = tag(wanted);
  if (!address) return std::nullopt;
  const Segment* holder =
      first(loads_, [&](const Segment& one) { return *address >= one.address && *address - one.address < one.size; });
  return holder ? std::optional(holder->offset + (*address - holder->address)) : std::nullopt;
}

std::optional<std::string> Elf::path_list(std::uint64_t wanted) const {
  const auto index = tag(wanted);
  if (!index || !names_) return std::nullopt;
  return std::string(text_at(*names_ + *index, kMaxElfPathList));
}

std::string Elf::interpreter() const {
  return interpreter_.size == 0 ? "" : std::string(text_at(interpreter_.offset, kMaxElfName));
}

std::string Elf::soname() const {
  const auto index = tag(kSonameTag);
  return index ? std::string(name_at(*index)) : "";
}

Strings Elf::needed() const {
  Strings names;
  for (const auto& [kind, value] : tags_) {
    if (kind == kNeededTag && !name_at(value).empty()) names.emplace_back(name_at(value));
  }
  return names;
}

std::optional<std::string> Elf::rpath() const { return path_list(kRpathTag); }
std::optional<std::string> Elf::runpath() const { return path_list(kRunpathTag); }

bool Elf::skips_default_folders() const {
  constexpr std::uint64_t kNoDefaultLibraries = 0x800;
  return (tag(kMoreFlagsTag).value_or(0) & kNoDefaultLibraries) != 0;
}

bool Elf::defines(std::uint64_t index, std::string_view symbol) const {
  const bool wide = architecture_.bits == 64;
  const std::uint64_t at = symbols_.value_or(0) + index * (wide ? 24 : 16);
  const bool in_a_section = number(at + (wide ? 6 : 14), 2) != 0;
  const bool is_local = number(at + (wide ? 4 : 12), 1) >> 4 == 0;
  return in_a_section && !is_local && name_at(number(at, 4)) == symbol;
}

bool Elf::in_gnu_hash(std::uint64_t start, std::string_view symbol) const {
  std::uint32_t hash = 5381;
  for (const char letter : symbol) hash = hash * 33 + static_cast<unsigned char>(letter);
  const std::uint64_t bucket_count = number(start, 4);
  const std::uint64_t first_hashed = number(start + 4, 4);
  if (bucket_count == 0) return false;
  const std::uint64_t buckets = start + 16 + number(start + 8, 4) * word_size();
  const std::uint64_t head = number(buckets + 4 * (hash % bucket_count), 4);
  if (head == 0 || head < first_hashed) return false;
  for (std::uint64_t index = head; index < head + kMaxElfEntries; ++index) {
    const std::uint64_t entry = number(buckets + 4 * (bucket_count + index - first_hashed), 4);
    if ((entry | 1) == (hash | 1) && defines(index, symbol)) return true;
    if (entry & 1) break;
  }
  return false;
}

bool Elf::in_classic_hash(std::uint64_t start, std::string_view symbol) const {
  std::uint32_t hash = 0;
  for (const char letter : symbol) {
    hash = (hash << 4) + static_cast<unsigned char>(letter);
    hash = (hash ^ (hash >> 24 & 0xf0)) & 0x0fffffff;
  }
  const std::uint64_t bucket_count = number(start, 4);
  if (bucket_count == 0) return false;
  std::uint64_t index = number(start + 8 + 4 * (hash % bucket_count), 4);
  for (std::size_t steps = 0; index != 0 && steps < kMaxElfEntries; ++steps) {
    if (defines(index, symbol)) return true;
    index = number(start + 8 + 4 * (bucket_count + index), 4);
  }
  return false;
}

bool Elf::exports(std::string_view symbol) const {
  if (!symbols_) return false;
  if (const auto hashes = table(kGnuHashTag)) return in_gnu_hash(*hashes, symbol);
  const auto hashes = table(kClassicHashTag);
  return hashes && in_classic_hash(*hashes, symbol);
}

std::vector<VersionNeed> Elf::version_needs() const {
  const auto next = [&](std::uint64_t at, std::uint64_t field) {
    const std::uint64_t step = number(at + field, 4);
    return step == 0 ? std::nullopt : std::optional(at + step);
  };
  std::vector<VersionNeed> needs;
  for (auto file = table(kVersionNeedsTag); file && needs.size() < kMaxElfEntries; file = next(*file, 12)) {
    for (auto version = next(*file, 8); version && needs.size() < kMaxElfEntries; version = next(*version, 12)) {
      const bool is_weak = (number(*version + 4, 2) & 2) != 0;
      needs.push_back(
          {std::string(name_at(number(*file + 4, 4))), std::string(name_at(number(*version + 8, 4))), is_weak});
    }
  }
  return needs;
}

Strings Elf::version_definitions() const {
  Strings versions;
  for (auto at = table(kVersionDefinitionsTag); at && versions.size() < kMaxElfEntries;) {
    const bool names_the_file = (number(*at + 2, 2) & 1) != 0;
    if (!names_the_file) versions.emplace_back(name_at(number(*at + number(*at + 12, 4), 4)));
    const std::uint64_t step = number(*at + 16, 4);
    at = step == 0 ? std::nullopt : std::optional(*at + step);
  }
  return versions;
}

}  // namespace cldoctor::binary
