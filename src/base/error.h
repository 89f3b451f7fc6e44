/* Reporting errors, warnings and progress. Exported for the optional libraries, not for users. */
#ifndef MIEN_SRC_BASE_ERROR_H
#define MIEN_SRC_BASE_ERROR_H

#include "mien/base.h"

#if defined(__MINGW32__) && !defined(__clang__)
#define MIEN_PRINTF(text, first) __attribute__((format(gnu_printf, text, first)))
#elif defined(__GNUC__)
#define MIEN_PRINTF(text, first) __attribute__((format(printf, text, first)))
#else
#define MIEN_PRINTF(text, first)
#endif

/* Messages quote users' text, so control characters and broken UTF-8 in them become '?'. */
MIEN_API void mien_error_set(mien_error *error, mien_status status, const char *format, ...)
    MIEN_PRINTF(3, 4);

/* Puts "<place>: " before the message that a callee left. */
MIEN_API void mien_error_prefix(mien_error *error, const char *format, ...) MIEN_PRINTF(2, 3);

static inline bool mien_failure(void) {
    return false;
}

/* The two above as expressions that are visibly false, for `return MIEN_FAIL(...)`. */
#define MIEN_FAIL(...) (mien_error_set(__VA_ARGS__), mien_failure())
#define MIEN_FAIL_IN(...) (mien_error_prefix(__VA_ARGS__), mien_failure())

/* Puts `<what> <index> ("<name>"): ` before the message, and returns false. */
MIEN_API bool mien_fail_at(const char *what, size_t index, const char *name, mien_error *error);

/* Fails unless the value is finite and not negative. `what` is such as "tolerance". */
MIEN_API bool mien_check_not_negative(float value, const char *what, mien_error *error);

/* `host` may be NULL. */
MIEN_API void mien_warn(const mien_host *host, const char *format, ...) MIEN_PRINTF(2, 3);
MIEN_API void mien_progress(const mien_host *host, const char *task, size_t done, size_t total);

#endif
