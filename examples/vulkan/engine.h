/* What an engine has already: a device, buffers and a way to draw. None of it calls the library.
 * Anything that fails ends the program. */
#ifndef MIEN_EXAMPLES_VULKAN_ENGINE_H
#define MIEN_EXAMPLES_VULKAN_ENGINE_H

#include <stdbool.h>
#include <vulkan/vulkan_core.h>

enum { PICTURE_WIDTH = 1000, PICTURE_HEIGHT = 600 };

typedef struct engine_vertex {
    float position[3], normal[3];
} engine_vertex;

typedef struct engine_buffer {
    VkBuffer handle;
    VkDeviceMemory memory;
    VkDeviceSize size;
    void *mapped;
} engine_buffer;

typedef struct engine_image {
    VkImage handle;
    VkDeviceMemory memory;
    VkImageView view;
} engine_image;

typedef struct engine_state {
    VkInstance instance;
    VkPhysicalDevice physical_device;
    VkDevice device;
    bool has_descriptor_indexing;
    VkQueue queue;
    VkCommandPool pool;
    VkCommandBuffer commands; /* recording until engine_submit_and_wait */

    engine_image color, depth;
    VkRenderPass pass;
    VkFramebuffer framebuffer;
    VkPipelineLayout layout;
    VkPipeline pipeline;
    engine_buffer picture; /* RGBA, once the commands have run */
} engine_state;

void engine_check(VkResult result);
void engine_open(engine_state *engine);
void engine_close(const engine_state *engine);
void engine_submit_and_wait(const engine_state *engine);

VkDeviceMemory engine_allocate(const engine_state *engine, VkMemoryRequirements needs, bool mapped);
engine_buffer engine_create_buffer(const engine_state *engine, VkDeviceSize size,
                                   VkBufferUsageFlags usage, bool mapped);
void engine_destroy_buffer(const engine_state *engine, engine_buffer buffer);

void engine_prepare_drawing(engine_state *engine);
void engine_release_drawing(const engine_state *engine);

/* Draws copies of one mesh, each with its own run of vertices, into `picture`. */
void engine_draw(const engine_state *engine, engine_buffer vertices, engine_buffer indices,
                 int copies);

#endif
