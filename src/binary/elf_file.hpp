#pragma once

#include "binary/elf.hpp"
#include "os/files.hpp"

namespace cldoctor::binary {

// An ELF file on disk. Only the pages that are asked about are read.
struct ElfFile {
  os::MappedFile file;
  Elf elf;

  // A file that is not ELF gives executable_format_error.
  static os::Expected<ElfFile> open(const std::string& path) {
    auto file = os::MappedFile::open(path);
    if (!file) return tl::unexpected(file.error());
    auto elf = Elf::parse(file->bytes());
    if (!elf) return tl::unexpected(std::make_error_code(std::errc::executable_format_error));
    return ElfFile{std::move(*file), std::move(*elf)};
  }
};

}  // namespace cldoctor::binary
