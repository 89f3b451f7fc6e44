/* Running programs in a folder of the test's own, which is the working folder meanwhile. */
#ifndef MIEN_TESTS_VIEWER_PROGRAM_H
#define MIEN_TESTS_VIEWER_PROGRAM_H

#include <stdbool.h>
#include <sys/types.h>

/* cmocka's set-up and tear-down. */
int enter_folder(void **state);
int leave_folder(void **state);

void write_file(const char *name, const void *bytes, size_t size);
void write_text(const char *name, const char *text);

/* Valid until the next call; empty if the file is not there. */
const char *read_text(const char *name);

/* Starts a shell command in place of the shell, with all of its output in the file `log`. It ends
 * with the test at the latest. */
pid_t start_program(const char *log, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* The exit status, or 128 and the signal. */
int wait_for_exit(pid_t process);

#endif
