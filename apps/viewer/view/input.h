/* The window's events, shared out among the widgets, the script and the camera. */
#ifndef MIEN_APPS_VIEWER_VIEW_INPUT_H
#define MIEN_APPS_VIEWER_VIEW_INPUT_H

#include "viewer/view/session.h"

#include <SDL.h>

/* It starts as all zero. */
typedef struct input_state {
    uint32_t on_picture; /* the mask of buttons that went down there */
    uint32_t on_script;  /* those of them that the script used up */
    bool quit;
} input_state;

void handle_event(session *app, input_state *input, const SDL_Event *event);

#endif
