#include "binary/linker.hpp"

#include <deque>
#include <set>

#include "base/lists.hpp"
#include "binary/elf_file.hpp"

namespace cldoctor::binary {
namespace {

// Debian's name for the architecture's folders.
std::string multiarch_name(const Architecture& architecture) {
  switch (architecture.machine) {
    case 3:
      return "i386-linux-gnu";
    case 21:
      return architecture.big_endian ? "powerpc64-linux-gnu" : "powerpc64le-linux-gnu";
    case 22:
      return "s390x-linux-gnu";
    case 40:
      return "arm-linux-gnueabihf";
    case 62:
      return "x86_64-linux-gnu";
    case 183:
      return "aarch64-linux-gnu";
    case 243:
      return "riscv64-linux-gnu";
    case 258:
      return "loongarch64-linux-gnu";
    default:
      return "unknown-linux-gnu";
  }
}

std::string with_token(const std::string& text, const std::string& token, const std::string& value) {
  return replace_all(replace_all(text, "${" + token + "}", value), "$" + token, value);
}

}  // namespace

Strings default_library_folders(const Architecture& architecture) {
  const std::string multiarch = "/lib/" + multiarch_name(architecture);
  const std::string own = os::exists("/usr" + multiarch) ? multiarch : "/lib" + std::to_string(architecture.bits);
  return {own, "/usr" + own, "/lib", "/usr/lib"};
}

Linker::Linker(LinkerSetting setting)
    : setting_(std::move(setting)),
      cache_bytes_(std::make_unique<std::string>(os::read_file(setting_.cache_path, 1 << 24).value_or(""))),
      cache_(parse_linker_cache(*cache_bytes_)),
      default_folders_(default_library_folders(setting_.architecture)) {
  setting_.library_path = replace_all(setting_.library_path, ";", ":");
}

Strings Linker::folders_in(std::string_view list, const std::string& origin) const {
  const std::string multiarch = multiarch_name(setting_.architecture);
  Strings folders;
  for (std::string folder : split(list, ':')) {
    if (contains(folder, "$")) {
      folder = with_token(folder, "LIB", default_folders_.front().substr(1));
      folder = with_token(folder, "PLATFORM", multiarch.substr(0, multiarch.find('-')));
      folder = with_token(folder, "ORIGIN", origin);
    }
    folders.push_back(folder.empty() ? "." : folder);
  }
  return folders;
}

const Linker::Object* Linker::object_at(const std::string& path, const Object* parent) {
  const auto real = os::real_path(path);
  if (!real) return nullptr;
  if (const auto known = objects_.find(*real); known != objects_.end()) return &known->second;
  const auto file = ElfFile::open(path);
  if (!file) return nullptr;

  const Elf& elf = file->elf;
  Object object{.path = path, .needed = elf.needed(), .skips_default_folders = elf.skips_default_folders()};
  object.parent = parent;
  if (const auto runpath = elf.runpath()) {
    object.runpath = folders_in(*runpath, parent_folder(path));
  } else {
    object.rpath = folders_in(elf.rpath().value_or(""), parent_folder(path));
  }
  if (!elf.soname().empty()) loaded_.emplace(elf.soname(), path);
  return &objects_.emplace(*real, std::move(object)).first->second;
}

Strings Linker::rpath_chain(const Object* asker) const {
  Strings folders;
  bool saw_program = false;
  for (const Object* object = asker; object != nullptr; object = object->parent) {
    append(folders, object->rpath);
    saw_program = saw_program || object == program_;
  }
  if (program_ != nullptr && !saw_program) append(folders, program_->rpath);
  append(folders, setting_.inherited_rpath);
  return folders;
}

std::vector<Place> Linker::places_for(const std::string& name, const Object* asker) const {
  if (contains(name, "/")) return {{with_token(name, "ORIGIN", asker ? parent_folder(asker->path) : "."), "its path"}};

  std::vector<Place> places;
  const auto add = [&](const Strings& folders, const char* through) {
    for (const std::string& folder : folders) places.push_back({join_path(folder, name), through});
  };
  const bool has_runpath = asker != nullptr && asker->runpath;
  if (!has_runpath) add(rpath_chain(asker), "RPATH");
  add(folders_in(setting_.library_path, program_ ? parent_folder(program_->path) : "."), "LD_LIBRARY_PATH");
  if (has_runpath) add(*asker->runpath, "RUNPATH");

  const bool skips_defaults = asker != nullptr && asker->skips_default_folders;
  for (const CacheEntry& entry : cache_) {
    if (entry.name != name) continue;
    const auto holds_it = [&](const std::string& folder) { return is_inside(entry.path, folder); };
    if (skips_defaults && any(default_folders_, holds_it)) continue;
    places.push_back({std::string(entry.path), "the linker's cache"});
  }
  if (!skips_defaults) add(default_folders_, "the linker's default folders");
  return places;
}

Lookup Linker::search(const std::string& name, const Object* asker) const {
  if (const auto known = loaded_.find(name); known != loaded_.end()) {
    return {.found = {known->second, "an earlier load"}};
  }
  Lookup lookup;
  for (const Place& place : places_for(name, asker)) {
    const auto file = ElfFile::open(place.path);
    if (file && file->elf.architecture() != setting_.architecture) {
      if (lookup.other_architecture.empty()) lookup.other_architecture = place.path;
    } else if (!file && file.error() == std::errc::permission_denied) {
      if (lookup.unreadable.empty() && (contains(name, "/") || os::exists(place.path))) lookup.unreadable = place.path;
    } else if (file || os::exists(place.path)) {  // the search also ends at a file that is no library
      lookup.found = place;
      break;
    }
  }
  return lookup;
}

std::vector<Dependency> Linker::load(const Object& root, const Strings& first_names) {
  std::vector<Dependency> dependencies;
  std::set<std::string> missing;
  std::deque<const Object*> waiting = {&root};
  const auto request = [&](const std::string& name, const Object& asker) {
    if (loaded_.contains(name)) return;
    const Place found = search(name, &asker).found;
    if (found.path.empty()) {
      if (missing.insert(name).second) dependencies.push_back({name, asker.path, found});
      return;
    }
    const std::size_t known = objects_.size();
    const Object* object = object_at(found.path, &asker);
    loaded_.emplace(name, found.path);
    if (object != nullptr && objects_.size() == known) return;  // loaded before, under another name
    dependencies.push_back({name, asker.path, found});
    if (object != nullptr) waiting.push_back(object);
  };
  for (const std::string& name : first_names) request(name, root);
  for (; !waiting.empty(); waiting.pop_front()) {
    const Object& asker = *waiting.front();
    for (const std::string& name : asker.needed) request(name, asker);
  }
  return dependencies;
}

std::vector<Dependency> Linker::load_program(const std::string& path, const Strings& preloads) {
  // A program's $ORIGIN is its real folder, but a library's is the one that it was found in.
  program_ = object_at(os::real_path(path).value_or(path), nullptr);
  return program_ ? load(*program_, preloads) : std::vector<Dependency>();
}

std::vector<Dependency> Linker::load_library(const std::string& path, const std::string& opened_by) {
  const Object* object = object_at(path, object_at(opened_by, nullptr));
  return object ? load(*object, {}) : std::vector<Dependency>();
}

Lookup Linker::find(const std::string& name, const std::string& asked_by) {
  return search(name, object_at(asked_by, nullptr));
}

std::vector<Place> Linker::find_all(const std::string& name) const {
  std::vector<Place> places = places_for(name, nullptr);
  std::erase_if(places, [&](const Place& place) {
    const auto file = ElfFile::open(place.path);
    return !file || file->elf.architecture() != setting_.architecture;
  });
  return places;
}

Strings Linker::rpath_of(const std::string& path) { return rpath_chain(object_at(path, nullptr)); }

Strings Linker::usual_folders() const {
  Strings folders = folders_in(setting_.library_path, ".");
  std::set<std::string_view> cached;
  for (const CacheEntry& entry : cache_) cached.insert(entry.path.substr(0, entry.path.rfind('/')));
  append(folders, default_folders_);
  folders.insert(folders.end(), cached.begin(), cached.end());
  return folders;
}

}  // namespace cldoctor::binary
