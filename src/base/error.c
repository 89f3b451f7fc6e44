#include "base/error.h"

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
