// Reads what glibc's dynamic linker prints under LD_DEBUG=files. That needs no helper library, so a lone copy of the
// program can still tell which libraries a driver asked for in vain.
#pragma once

#include "model/probe_result.hpp"

namespace cldoctor::probe {

class LinkerLog {
 public:
  // Takes a line of the probe's standard error, and returns the part that is neither the linker's nor a stage's mark.
  std::string_view take_line(std::string_view line);
  void add_to(ProbeResult& result);

 private:
  void take_report(std::string_view report);
  void take_file_report(std::string_view name, std::string_view event);
  void note_library(std::string_view path);
  void give_up_on_request();

  std::string tag_;  // the process's number and ":\t", with which each of the linker's lines starts
  Stage stage_ = Stage::load;
  std::optional<FailedOpen> request_;  // asked for, and not yet seen to arrive
  bool request_is_dependency_ = false;
  std::vector<FailedOpen> failed_;
  std::vector<LoadError> errors_;
  Strings libraries_;
};

}  // namespace cldoctor::probe
