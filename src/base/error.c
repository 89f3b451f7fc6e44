#include "base/error.h"

#include "base/finite.h"
#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void mien_error_set(mien_error *error, mien_status status, const char *format, ...) {
    if (!error) {
        return;
    }
    /* A copy, because the old message may be one of the arguments. */
    char message[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    mien_make_printable(message);
    error->status = status;
    memcpy(error->message, message, strlen(message) + 1);
}

void mien_error_prefix(mien_error *error, const char *format, ...) {
    if (!error) {
        return;
    }
    /* Short enough that a long name cannot push the cause out. */
    char place[sizeof error->message / 2];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(place, sizeof place, format, arguments);
    va_end(arguments);
    mien_error_set(error, error->status, "%s: %s", place, error->message);
}

bool mien_fail_at(const char *what, size_t index, const char *name, mien_error *error) {
    return name && *name ? MIEN_FAIL_IN(error, "%s %zu (\"%.100s\")", what, index, name)
                         : MIEN_FAIL_IN(error, "%s %zu", what, index);
}

bool mien_check_not_negative(float value, const char *what, mien_error *error) {
    return (mien_is_finite(value) && value >= 0) ||
           MIEN_FAIL(error, MIEN_ERROR_ARGUMENT, "the %s must be finite and not negative", what);
}

void mien_warn(const mien_host *host, const char *format, ...) {
    if (!host || !host->warn) {
        return;
    }
    char message[2048];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    mien_make_printable(message);
    host->warn(host->user, message);
}

void mien_progress(const mien_host *host, const char *task, size_t done, size_t total) {
    if (host && host->progress) {
        host->progress(host->user, task, done, total);
    }
}
