#include "program.h"

#include "io/folder.h"
#include "support/test.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static test_path folder;

int enter_folder(void **state) {
    (void)state;
    folder = test_folder_create();
    return chdir(folder.text) || !getcwd(folder.text, sizeof folder.text);
}

int leave_folder(void **state) {
    (void)state;
    int status = chdir("..");
    test_folder_destroy(&folder);
    return status;
}

void write_file(const char *name, const void *bytes, size_t size) {
    test_folder_write(&folder, name, bytes, size);
}

void write_text(const char *name, const char *text) {
    write_file(name, text, strlen(text));
}

const char *read_text(const char *name) {
    static char text[16384];
    size_t size = 0;
    FILE *file = fopen(name, "rb");
    if (file) {
        size = fread(text, 1, sizeof text - 1, file);
        fclose(file);
    }
    text[size] = 0;
    return text;
}

pid_t start_program(const char *log, const char *format, ...) {
    char command[2048] = "exec ";
    va_list values;
    va_start(values, format);
    vsnprintf(command + strlen(command), sizeof command - strlen(command), format, values);
    va_end(values);
    int output = open(log, O_WRONLY | O_CREAT | O_TRUNC, 0600);
    pid_t process = fork();
    require(output >= 0 && process >= 0, "cannot start %s", command);
    if (process == 0) {
        prctl(PR_SET_PDEATHSIG, SIGTERM);
        dup2(output, STDOUT_FILENO);
        dup2(output, STDERR_FILENO);
        execl("/bin/sh", "sh", "-c", command, (char *)NULL);
        _exit(127);
    }
    close(output);
    return process;
}

int wait_for_exit(pid_t process) {
    int status = 0;
    require(waitpid(process, &status, 0) == process, "lost a program");
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
