// Finds libraries as glibc's dynamic linker does, without loading any.
#pragma once

#include <map>
#include <memory>

#include "binary/elf.hpp"
#include "binary/linker_cache.hpp"

namespace cldoctor::binary {

struct Place {
  std::string path;
  std::string through;  // "RPATH", "LD_LIBRARY_PATH", "RUNPATH", "the linker's cache", ...
};

struct Lookup {
  Place found;                     // with an empty path where there is none
  std::string other_architecture;  // the first file that was passed over for this reason
  std::string unreadable;          // the same
};

struct Dependency {
  std::string name;
  std::string needed_by;
  Place found;
};

struct LinkerSetting {
  Architecture architecture;
  std::string library_path;  // the value of LD_LIBRARY_PATH
  Strings inherited_rpath;   // that of a program which is not itself passed to load_program()
  std::string cache_path = "/etc/ld.so.cache";
};

// One process's view: what it has loaded answers later requests for the same name.
class Linker {
 public:
  explicit Linker(LinkerSetting setting);

  // Each gives what the file brings in at any depth, found or not, in the order of loading.
  std::vector<Dependency> load_program(const std::string& path, const Strings& preloads = {});
  std::vector<Dependency> load_library(const std::string& path, const std::string& opened_by = "");

  // What dlopen(name) in the file `asked_by` would open.
  Lookup find(const std::string& name, const std::string& asked_by = "");
  // Every copy that would do, the winner first.
  std::vector<Place> find_all(const std::string& name) const;
  // The RPATH folders that apply to a library which this file opens, from all the files that led to it.
  Strings rpath_of(const std::string& path);
  // Where libraries are found when no RPATH or RUNPATH helps.
  Strings usual_folders() const;

 private:
  struct Object {
    std::string path;
    Strings needed;
    Strings rpath;
    std::optional<Strings> runpath;
    bool skips_default_folders = false;
    const Object* parent = nullptr;
  };

  const Object* object_at(const std::string& path, const Object* parent);
  Strings folders_in(std::string_view list, const std::string& origin) const;
  Strings rpath_chain(const Object* asker) const;
  std::vector<Place> places_for(const std::string& name, const Object* asker) const;
  Lookup search(const std::string& name, const Object* asker) const;
  std::vector<Dependency> load(const Object& root, const Strings& first_names);

  LinkerSetting setting_;
  std::unique_ptr<std::string> cache_bytes_;  // stays in place when the linker is moved
  std::vector<CacheEntry> cache_;
  Strings default_folders_;
  const Object* program_ = nullptr;
  std::map<std::string, Object> objects_;      // by real path
  std::map<std::string, std::string> loaded_;  // from each name that a loaded file answers to, to its path
};

// The folders that the dynamic linker searches last, on any distribution.
Strings default_library_folders(const Architecture& architecture);

}  // namespace cldoctor::binary
