// cldoctor for C++11 and later. It is all in this header, over the C interface, so any compiler can use the library.
#ifndef CLDOCTOR_CLDOCTOR_HPP
#define CLDOCTOR_CLDOCTOR_HPP

#include <cldoctor/cldoctor.h>

#include <memory>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace cldoctor {

class Diagnosis {
 public:
  struct Finding {
    std::string code;
    std::string severity;  // "error", "warning" or "note"
    std::string summary;
  };

  // Takes the result over.
  Diagnosis(cldoctor_status status, cldoctor_result* result) : status_(status), result_(result, cldoctor_result_free) {}

  cldoctor_status status() const { return status_; }
  bool ok() const { return status_ == CLDOCTOR_OK; }
  std::string text() const { return cldoctor_result_text(result_.get()); }
  std::string json() const { return cldoctor_result_json(result_.get()); }

  std::vector<Finding> findings() const {
    std::vector<Finding> all;
    const cldoctor_result* result = result_.get();
    for (size_t i = 0; i < cldoctor_finding_count(result); ++i) {
      all.push_back({cldoctor_finding_code(result, i), cldoctor_finding_severity(result, i),
                     cldoctor_finding_summary(result, i)});
    }
    return all;
  }

 private:
  cldoctor_status status_;
  std::shared_ptr<cldoctor_result> result_;
};

// what() is the diagnosis, ready to print.
class Error : public std::runtime_error {
 public:
  explicit Error(Diagnosis diagnosis) : std::runtime_error(diagnosis.text()), diagnosis_(std::move(diagnosis)) {}
  const Diagnosis& diagnosis() const { return diagnosis_; }

 private:
  Diagnosis diagnosis_;
};

// Throws Error only where no diagnosis can be made: a fault that is found is an answer.
inline Diagnosis diagnose(const std::string& need = "") {
  cldoctor_result* result = nullptr;
  const cldoctor_status status = cldoctor_diagnose(need.c_str(), &result);
  Diagnosis diagnosis(status, result);
  if (status != CLDOCTOR_OK && status != CLDOCTOR_FAULT) throw Error(diagnosis);
  return diagnosis;
}

// The cl_device_id of the best working device that meets the need. Throws Error where there is none.
inline _cl_device_id* select_device(const std::string& need = "") {
  _cl_device_id* device = nullptr;
  cldoctor_result* result = nullptr;
  const cldoctor_status status = cldoctor_select_device(need.c_str(), &device, &result);
  const Diagnosis diagnosis(status, result);
  if (!diagnosis.ok()) throw Error(diagnosis);
  return device;
}

}  // namespace cldoctor

#endif
