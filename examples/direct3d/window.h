/* A window with a Direct3D 11 device. Nothing here is particular to blend shapes. */
#ifndef MIEN_EXAMPLES_DIRECT3D_WINDOW_H
#define MIEN_EXAMPLES_DIRECT3D_WINDOW_H

#include <d3d11.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct window {
    ID3D11Device *device;
    ID3D11DeviceContext *context;
    IDXGISwapChain *swap_chain;
    ID3D11Resource *back_buffer;
    ID3D11RenderTargetView *color;
    ID3D11DepthStencilView *depth;
} window;

/* Ends the program with the message unless `ok`. */
static inline void check(bool ok, const char *message) {
    if (!ok) {
        (void)fprintf(stderr, "example-direct3d: %s\n", message);
        exit(EXIT_FAILURE);
    }
}

/* It lasts as long as the program. */
window window_open(const char *title);

/* Compiles the functions `vertex_main` and `pixel_main`, and draws with them from now on. */
void window_use_shaders(const window *shown, const char *text);

void window_clear(const window *shown);
void window_save_picture(const window *shown, const char *path);

/* Shows the frame. Returns false once the window is closed. */
bool window_present(const window *shown);

#endif
