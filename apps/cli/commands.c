#include "cli/commands.h"

const command *const all_commands[] = {
    &info_command,
    &pose_command,
    NULL,
};
