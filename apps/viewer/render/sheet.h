/* The contact sheet: the pose as it is, then each channel in turn at 1. */
#ifndef MIEN_APPS_VIEWER_RENDER_SHEET_H
#define MIEN_APPS_VIEWER_RENDER_SHEET_H

#include "viewer/render/studio.h"

bool render_sheet(studio *room, const char *path, mien_error *error);

#endif
