#include "manual/manual.h"

#include <stdio.h>

int main(int count, char **paths) {
    static void (*const writers[])(void) = {write_man_page, write_bash_completion,
                                            write_zsh_completion, write_fish_completion};
    if (count != 1 + sizeof writers / sizeof writers[0]) {
        (void)fputs("Usage: mien-write-manual MAN BASH ZSH FISH\n", stderr);
        return 2;
    }
    for (int i = 1; i < count; i++) {
        if (!freopen(paths[i], "w", stdout)) {
            perror(paths[i]);
            return 1;
        }
        writers[i - 1]();
        if (fflush(stdout) != 0 || ferror(stdout)) {
            perror(paths[i]);
            return 1;
        }
    }
    return 0;
}
