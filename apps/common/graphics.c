#include "common/graphics.h"

#include "common/report.h"

#include <dlfcn.h>
#include <string.h>

/* It stays loaded: drivers register work for the program's exit. */
const graphics_module *load_graphics(mien_error *error) {
    void *library = dlopen("mien-graphics.so", RTLD_NOW | RTLD_LOCAL);
    const graphics_module *module = library ? dlsym(library, "mien_graphics") : NULL;
    if (!module) {
        set_error(error, MIEN_ERROR_DEVICE,
                  "view, render and --backend gl need the module mien-graphics.so and its "
                  "libraries (SDL2, epoxy, WebP), and it cannot be loaded: %s",
                  dlerror());
        return NULL;
    }
    if (strcmp(module->version, MIEN_VERSION) != 0) {
        set_error(error, MIEN_ERROR_UNSUPPORTED,
                  "mien-graphics.so is version %s, but the program is " MIEN_VERSION,
                  module->version);
        return NULL;
    }
    return module;
}
