#include "os/files.hpp"
#include "os/folders.hpp"
#include "os/win32.hpp"

namespace cldoctor::os {

FolderProblem problem_of_folder(const std::string& path) {
  std::string nearest = path;
  while (!exists(nearest) && parent_folder(nearest).size() > 2) nearest = parent_folder(nearest);
  if (file_info(nearest).value_or(FileInfo{}).kind != FileKind::folder) return FolderProblem::not_a_folder;

  const std::wstring wide = wide_path(nearest);
  if (!own(CreateFileW(wide.c_str(), FILE_ADD_FILE, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                       OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, nullptr))) {
    return GetLastError() == ERROR_WRITE_PROTECT ? FolderProblem::read_only : FolderProblem::denied;
  }
  ULARGE_INTEGER room{};
  const bool full = GetDiskFreeSpaceExW(wide.c_str(), &room, nullptr, nullptr) && room.QuadPart < kRoomForAKernel;
  return full ? FolderProblem::full : FolderProblem::none;
}

// Children always run as ourselves here.
void give_folder_to(const std::string& /*path*/, const Identity& /*identity*/) {}

}  // namespace cldoctor::os
