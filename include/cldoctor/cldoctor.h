/* cldoctor's C interface: diagnose OpenCL as this program sees it, and select a device that works.
 *
 * Drivers are tested in child processes. No function prints, exits or handles a signal, and any thread may call them.
 * A need is text such as "gpu,fp64" or "nvidia,mem>=4G"; NULL or "" is met by any device. */
#ifndef CLDOCTOR_CLDOCTOR_H
#define CLDOCTOR_CLDOCTOR_H

#include <stddef.h>

#if defined(_WIN32) && defined(CLDOCTOR_BUILDING_LIBRARY)
#define CLDOCTOR_API __declspec(dllexport)
#elif defined(_WIN32)
#define CLDOCTOR_API __declspec(dllimport)
#else
#define CLDOCTOR_API __attribute__((visibility("default")))
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* The same numbers as the exit status of the cldoctor program. */
typedef enum cldoctor_status {
  CLDOCTOR_OK = 0,
  CLDOCTOR_FAULT = 1,     /* there is an error finding, or no device to select */
  CLDOCTOR_BAD_INPUT = 2, /* the need cannot be read, or a pointer is missing */
  CLDOCTOR_FAILED = 3     /* cldoctor could not do its work */
} cldoctor_status;

typedef struct cldoctor_result cldoctor_result;

/* cl_device_id points to this. */
struct _cl_device_id;

/* Both functions give a result whatever their status, unless `result` is NULL or memory has run out. */

/* As `cldoctor check --for THIS_PROGRAM`. */
CLDOCTOR_API cldoctor_status cldoctor_diagnose(const char* need, cldoctor_result** result);

/* The best device that this program's loader lists, that computes correctly and that meets the need; else NULL.
 * The loader is not called where a driver would crash or hang in it. Answers are remembered as `cldoctor run`'s are. */
CLDOCTOR_API cldoctor_status cldoctor_select_device(const char* need, struct _cl_device_id** device,
                                                    cldoctor_result** result);

/* Text is UTF-8, never NULL, and lives as long as the result. It is empty where there is nothing to give. */

/* The diagnosis as the cldoctor program prints it, or what kept it from being made. */
CLDOCTOR_API const char* cldoctor_result_text(const cldoctor_result* result);
/* What `cldoctor --json` prints. */
CLDOCTOR_API const char* cldoctor_result_json(const cldoctor_result* result);

/* Errors come first. A severity is "error", "warning" or "note". */
CLDOCTOR_API size_t cldoctor_finding_count(const cldoctor_result* result);
CLDOCTOR_API const char* cldoctor_finding_code(const cldoctor_result* result, size_t index);
CLDOCTOR_API const char* cldoctor_finding_severity(const cldoctor_result* result, size_t index);
CLDOCTOR_API const char* cldoctor_finding_summary(const cldoctor_result* result, size_t index);

CLDOCTOR_API void cldoctor_result_free(cldoctor_result* result);

/* The release, such as "1.2.0". */
CLDOCTOR_API const char* cldoctor_version(void);

#ifdef __cplusplus
}
#endif

#endif
