/* What the module does for `mien render` and `mien view`. The program has checked their usage. */
#ifndef MIEN_APPS_VIEWER_COMMANDS_H
#define MIEN_APPS_VIEWER_COMMANDS_H

#include "common/options.h"

command_run run_render;
command_run run_view;

#endif
