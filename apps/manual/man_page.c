#include "cli/commands.h"
#include "common/help.h"
#include "manual/manual.h"

#include <stdio.h>

static void write_roff(const char *text) {
    for (; *text; text++) {
        const char *escape = *text == '-'    ? "\\-"
                             : *text == '\\' ? "\\e"
                             : *text == '\'' ? "\\(aq"
                             : *text == '\n' ? "\n.PP\n\\&"
                                             : NULL;
        if (escape) {
            printf("%s", escape);
        } else {
            putchar(*text);
        }
    }
}

/* The empty escape keeps a leading dot from being a request. */
static void write_line(const char *text) {
    printf("\\&");
    write_roff(text);
    putchar('\n');
}

static void write_usage(const command *which) {
    printf("\\fBmien %s\\fR ", which->name);
    write_line(which->usage);
}

static void write_option(const option *entry) {
    printf(".TP\n");
    if (entry->letter) {
        printf("\\fB\\-%c\\fR, ", entry->letter);
    }
    printf("\\fB\\-\\-");
    write_roff(entry->name);
    printf("\\fR%s\\fI", entry->value ? " " : "");
    write_roff(entry->value ? entry->value : "");
    printf("\\fR\n");
    write_line(entry->help);
}

static bool has_group(const command *which, const option_group *group) {
    for (size_t i = 0; i < COMMAND_MAX_GROUPS; i++) {
        if (which->groups[i] == group) {
            return true;
        }
    }
    return false;
}

/* How many of the commands before `end` have the group; all of them for NULL. */
static size_t count_users(const option_group *group, const command *end) {
    size_t users = 0;
    for (const command *const *each = all_commands; *each && *each != end; each++) {
        users += has_group(*each, group);
    }
    return users;
}

static void write_group(const option_group *group) {
    for (size_t i = 0; i < group->count; i++) {
        write_option(&group->options[i]);
    }
}

static void write_command(const command *which) {
    printf(".SS %s\n", which->name);
    write_usage(which);
    printf(".PP\n");
    write_line(which->description);
    for (size_t i = 0; i < COMMAND_MAX_GROUPS && which->groups[i]; i++) {
        if (count_users(which->groups[i], NULL) == 1) {
            write_group(which->groups[i]);
        }
    }
}

static void write_shared_group(const option_group *group) {
    printf(".SS \"%s\"\nFor", group->title);
    const char *separator = " ";
    for (const command *const *each = all_commands; *each; each++) {
        if (has_group(*each, group)) {
            printf("%s\\fB%s\\fR", separator, (*each)->name);
            separator = ", ";
        }
    }
    printf(".\n");
    write_group(group);
}

static void write_groups_first_shared_by(const command *which) {
    for (size_t i = 0; i < COMMAND_MAX_GROUPS && which->groups[i]; i++) {
        const option_group *group = which->groups[i];
        if (count_users(group, NULL) > 1 && count_users(group, which) == 0) {
            write_shared_group(group);
        }
    }
}

void write_man_page(void) {
    printf(".TH MIEN 1 \"\" \"mien " MIEN_VERSION "\" \"User Commands\"\n.nh\n.ad l\n"
           ".SH NAME\nmien \\- pose, show, convert and check models with blend shapes\n"
           ".SH SYNOPSIS\n");
    for (const command *const *each = all_commands; *each; each++) {
        write_usage(*each);
        printf(".br\n");
    }
    printf("\\fBmien\\fR \\-\\-help | \\-\\-version\n.SH DESCRIPTION\n");
    write_line(program_description);
    printf(".PP\nResults go to standard output; warnings, errors and progress to standard error.\n"
           "A file is written whole or not at all.\n.SH COMMANDS\n");
    for (const command *const *each = all_commands; *each; each++) {
        write_command(*each);
    }
    printf(".SH SHARED OPTIONS\n");
    write_option(&help_option);
    for (const command *const *each = all_commands; *each; each++) {
        write_groups_first_shared_by(*each);
    }
    printf(".SH EXIT STATUS\n0 on success, 1 on bad input, 2 on bad usage.\n.SH EXAMPLES\n.nf\n");
    write_line("mien info builtin:head");
    write_line("mien pose builtin:head --set jawOpen=0.7 -o head.obj");
    write_line("mien pose face.glb --take capture.csv --time 30 --json");
    printf(".fi\n");
}
