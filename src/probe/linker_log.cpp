#include "probe/linker_log.hpp"

#include "base/lists.hpp"
#include "probe/message.hpp"

namespace cldoctor::probe {
namespace {

constexpr std::size_t kMaxLibraries = 2000;
constexpr std::size_t kMaxFailures = 100;

bool skip_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

// "libfoo.so [0]" names a library and its namespace.
std::string_view without_namespace(std::string_view name) { return name.substr(0, name.rfind(" [")); }

}  // namespace

std::string_view LinkerLog::take_line(std::string_view line) {
  if (const std::size_t mark = line.find(kStageMark); mark != std::string_view::npos) {
    give_up_on_request();
    stage_ = enum_named<Stage>(trim(line.substr(mark + kStageMark.size()))).value_or(stage_);
    return line.substr(0, mark);
  }
  // The linker speaks before any driver can.
  if (const std::size_t colon = line.find(":\t"); tag_.empty() && colon != std::string_view::npos) {
    if (parse_integer(line.substr(0, colon))) tag_ = std::string(trim(line.substr(0, colon))) + ":\t";
  }
  const std::size_t start = tag_.empty() ? std::string_view::npos : line.find(tag_);
  if (start == std::string_view::npos) return line;
  take_report(line.substr(start + tag_.size()));
  return line.substr(0, start);
}

void LinkerLog::take_report(std::string_view report) {
  constexpr std::string_view kVersionError = ": error: version lookup error";
  const std::size_t event = report.find("];  ");
  if (report.starts_with("file=") && event != std::string_view::npos) {
    take_file_report(without_namespace(report.substr(5, event - 5)), report.substr(event + 4));
  } else if (skip_prefix(report, "calling init: ")) {
    request_.reset();
    note_library(report);
  } else if (report.starts_with("opening file=") ||
             (request_is_dependency_ && contains(report, ": error: symbol lookup error"))) {
    // It was there already, under another name: symbols are looked up only once every dependency is.
    request_.reset();
  } else if (const std::size_t at = report.find(kVersionError); at != std::string_view::npos) {
    const std::string library(report.substr(0, at));
    const std::string_view reason = report.substr(at + kVersionError.size());
    if (errors_.size() < kMaxFailures && reason.starts_with(": version `")) {
      errors_.push_back({library, library + std::string(reason.substr(0, reason.rfind(") (") + 1))});
    }
    request_.reset();
  }
}

void LinkerLog::take_file_report(std::string_view name, std::string_view event) {
  const bool is_dependency = skip_prefix(event, "needed by ");
  if (is_dependency || skip_prefix(event, "dynamically loaded by ")) {
    // A missing dependency ends the load, so one that another request follows was there under another name.
    if (!request_is_dependency_) give_up_on_request();
    request_ = FailedOpen{std::string(name), std::string(without_namespace(event)), stage_};
    request_is_dependency_ = is_dependency;
  } else if (event.starts_with("generating link map")) {
    request_.reset();
  } else if (event.starts_with("destroying link map")) {
    give_up_on_request();
    note_library(name);
  }
}

void LinkerLog::note_library(std::string_view path) {
  if (is_absolute(path) && libraries_.size() < kMaxLibraries) add_once(libraries_, std::string(path));
}

void LinkerLog::give_up_on_request() {
  const auto same = [&](const FailedOpen& open) {
    return open.name == request_->name && open.stage == request_->stage;
  };
  if (request_ && failed_.size() < kMaxFailures && !any(failed_, same)) failed_.push_back(*request_);
  request_.reset();
}

void LinkerLog::add_to(ProbeResult& result) {
  give_up_on_request();
  result.failed_opens = std::move(failed_);
  result.libraries = std::move(libraries_);
  append(result.load_errors, std::move(errors_));
}

}  // namespace cldoctor::probe
