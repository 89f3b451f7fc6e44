/* Calls into each optional library. */
#include <mien/gl.h>
#include <mien/io.h>
#include <mien/vulkan.h>

#include <stdio.h>
#include <string.h>

int main(int count, char **arguments) {
    mien_error error = {0};
    mien_model *model = count == 2 ? mien_model_load(arguments[1], NULL, &error) : NULL;
    bool ok = model && strstr(mien_gl_shader(), "mien_deform") &&
              !mien_vulkan_check(VK_ERROR_DEVICE_LOST, "vkQueueSubmit", NULL);
    mien_model_destroy(model);
    puts(ok ? "all linked" : error.message);
    return !ok;
}
