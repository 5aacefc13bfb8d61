#include "inject/loader/registered.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <climits>
#include <cstdio>
#include <cstring>

#include "inject/loader/drivers.hpp"
#include "inject/plan_format.hpp"

namespace cldoctor::loader {
namespace {

void use_first_line(const char* folder, const char* name, UseLibrary use) {
  char text[PATH_MAX];
  std::snprintf(text, sizeof text, "%s%s%s", folder, *folder ? "/" : "", name);
  const int file = open(text, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  if (file < 0) return;
  const ssize_t size = read(file, text, sizeof text - 1);
  close(file);
  text[size > 0 ? size : 0] = '\0';
  char* line = text + (inject::after(text, "\xEF\xBB\xBF") ? 3 : 0);
  line += std::strspn(line, " \t");
  std::size_t length = std::strcspn(line, "\r\n");
  while (length > 0 && (line[length - 1] == ' ' || line[length - 1] == '\t')) --length;
  line[length] = '\0';
  if (length > 0) use(line);
}

void use_driver(const char* library) { load_driver(library); }

}  // namespace

bool ends_with(const char* text, const char* suffix) {
  const std::size_t size = std::strlen(text);
  return size >= std::strlen(suffix) && std::strcmp(text + size - std::strlen(suffix), suffix) == 0;
}

const char* setting(const char* variable) {
  const char* value = secure_getenv(variable);
  return value && *value ? value : nullptr;
}

void for_each_listed(const char* list, UseLibrary use) {
  if (!list) return;
  List<char> copy;
  copy.resize(std::strlen(list) + 1);
  std::memcpy(copy.begin(), list, copy.size());
  char* rest = copy.begin();
  while (const char* element = strsep(&rest, ":")) {
    if (*element) use(element);
  }
}

void for_each_registered(const char* folder, const char* suffix, UseLibrary use) {
  dirent** entries = nullptr;
  const auto by_name = [](const dirent** a, const dirent** b) { return std::strcmp((*a)->d_name, (*b)->d_name); };
  const int count = scandir(folder, &entries, nullptr, by_name);
  for (int i = 0; i < count; ++i) {
    if (ends_with(entries[i]->d_name, suffix)) use_first_line(folder, entries[i]->d_name, use);
    std::free(entries[i]);
  }
  std::free(entries);
}

void load_registered_drivers() {
  for_each_listed(setting("OCL_ICD_FILENAMES"), use_driver);
  const char* folder = setting("OPENCL_VENDOR_PATH");
  if (!folder) folder = "/etc/OpenCL/vendors";
  const char* vendors = setting("OCL_ICD_VENDORS");
  struct stat status {};
  if (!vendors) {
    for_each_registered(folder, ".icd", use_driver);
  } else if (stat(vendors, &status) == 0 && S_ISDIR(status.st_mode)) {
    for_each_registered(vendors, ".icd", use_driver);
  } else if (ends_with(vendors, ".icd")) {
    use_first_line(std::strchr(vendors, '/') ? "" : folder, vendors, use_driver);
  } else {
    use_driver(vendors);
  }
  for (const Platform* platform : state().loaded) state().offered.add(platform);
}

}  // namespace cldoctor::loader
