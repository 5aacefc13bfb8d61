#include "watch/library_log.hpp"

#include <set>
#include <utility>

#include "base/lists.hpp"
#include "inject/record.hpp"
#include "os/files.hpp"

namespace cldoctor::watch {
namespace {

constexpr std::size_t kMostFailedOpens = 50;

class LogReader {
 public:
  LogReader(std::string program, std::string folder) : program_(std::move(program)), folder_(std::move(folder)) {}

  void take(char mark, std::string_view text) {
    switch (mark) {
      case record::kSearched:
        end_search();
        search_ = FailedOpen{.name = std::string(text)};
        last_tried_ = contains(text, "/") ? whole_path(text) : "";
        break;
      case record::kWantedBy:
        if (search_) search_->wanted_by = whole_path(text);
        break;
      case record::kLastTried:
        last_tried_ = whole_path(text);
        break;
      case record::kClosed:
        end_search();
        take_closed(whole_path(text));
        break;
      case record::kFirstCall:
        end_search();
        has_called_ = true;
        break;
      default:
        take_opened(mark, whole_path(text));
    }
  }

  LibraryHistory finish() {
    end_search();
    return std::move(history_);
  }

 private:
  std::string whole_path(std::string_view path) const {
    if (path.empty()) return program_;
    return is_absolute(path) || !contains(path, "/") ? std::string(path) : join_path(folder_, path);
  }

  void take_opened(char mark, const std::string& path) {
    const std::string wanted_by = search_ ? search_->wanted_by : program_;
    search_.reset();
    // A stub has the loader's name without its functions.
    if (mark == record::kOpened && history_.loaders.empty() && file_name(path).starts_with("libOpenCL.so")) {
      mark = record::kOpenedLoader;
    }
    if (mark == record::kOpenedLoader) {
      add_once(history_.loaders, path);
      add_once(history_.loader_users, wanted_by);
    }
    if (mark == record::kOpenedDriver) add_once(history_.drivers, path);
    if (mark != record::kOpened || opencl_side_.contains(wanted_by)) opencl_side_.insert(path);
    const bool is_programs = mark == record::kOpenedLoader || !opencl_side_.contains(path);
    if (!has_called_ && is_programs && is_absolute(path) && path != program_) add_once(history_.earlier, path);
    opened_.insert(os::real_path(path).value_or(path));
  }

  void take_closed(const std::string& path) {
    if (has(history_.drivers, path)) add_once(history_.dropped_drivers, path);
    if (!has_called_) std::erase(history_.earlier, path);
  }

  // A search that no open follows has failed, unless it came upon a file that was loaded already.
  void end_search() {
    const std::optional<FailedOpen> search = std::exchange(search_, std::nullopt);
    if (!search) return;
    const bool is_for_loader = file_name(search->name).starts_with("libOpenCL");
    if (!is_for_loader && !opencl_side_.contains(search->wanted_by)) return;
    if (opened_.contains(os::real_path(last_tried_).value_or("")) || history_.failed_opens.size() >= kMostFailedOpens)
      return;
    const auto is_same = [&](const FailedOpen& open) { return open.name == search->name; };
    if (!any(history_.failed_opens, is_same)) history_.failed_opens.push_back(*search);
  }

  std::string program_;
  std::string folder_;
  LibraryHistory history_;
  std::set<std::string> opened_;       // by real path
  std::set<std::string> opencl_side_;  // loaders, drivers and all that they brought in
  std::optional<FailedOpen> search_;
  std::string last_tried_;
  bool has_called_ = false;
};

}  // namespace

std::vector<std::string_view> texts_in(std::string_view bytes) {
  std::vector<std::string_view> texts;
  for (std::size_t end = 0; (end = bytes.find('\0')) != std::string_view::npos; bytes.remove_prefix(end + 1)) {
    if (end != 0) texts.push_back(bytes.substr(0, end));
  }
  return texts;
}

LibraryHistory read_library_log(std::string_view log, const std::string& program, const std::string& folder) {
  LogReader reader(program, folder);
  for (const std::string_view text : texts_in(log)) reader.take(text.front(), text.substr(1));
  return reader.finish();
}

}  // namespace cldoctor::watch
