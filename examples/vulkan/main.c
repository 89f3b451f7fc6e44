/* Deforms a crowd in one dispatch, draws it and saves the picture. From left to right a ball turns
 * into a cube, and from top to bottom into a star. Usage: example-vulkan PICTURE.png */
#include "../shapes/shapes.h"
#include "engine.h"

#include <mien/vulkan.h>
#include <stb_image_write.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { COLUMNS = 5, ROWS = 3, INSTANCES = COLUMNS * ROWS };

static void check(bool ok, const mien_error *error) {
    if (!ok) {
        fprintf(stderr, "%s\n", error->message);
        exit(EXIT_FAILURE);
    }
}

static void pose(mien_vulkan_crowd *crowd, const mien_mesh *mesh) {
    for (int i = 0; i < INSTANCES; i++) {
        int column = i % COLUMNS, row = i / COLUMNS;
        float weights[] = {(float)column / (COLUMNS - 1), (float)row / (ROWS - 1)};
        /* Tipped toward the viewer, and moved to its place. */
        float transform[16] = {1, 0, 0, 0, 0, 0.6F, 0.8F, 0, 0, -0.8F, 0.6F, 0, 0, 0, 0, 1};
        transform[12] = 3 * (float)(column - 2);
        transform[13] = 3 * (float)(1 - row);
        mien_job job = {
            .mesh = mesh, .weights = weights, .weight_count = 2, .transform = transform};
        mien_error error;
        check(mien_vulkan_pose(crowd, (size_t)i, &job, 1, &error), &error);
    }
}

static void deform(mien_vulkan *vulkan, VkCommandBuffer commands) {
    const VkPipelineStageFlags compute = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT;
    const VkPipelineStageFlags drawing = VK_PIPELINE_STAGE_VERTEX_INPUT_BIT;

    /* An earlier frame must be done with the vertices before they are overwritten. */
    VkMemoryBarrier barrier = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_SHADER_WRITE_BIT,
                               VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT};
    vkCmdPipelineBarrier(commands, compute | drawing, compute, 0, 1, &barrier, 0, NULL, 0, NULL);

    mien_error error;
    check(mien_vulkan_record(vulkan, commands, &error), &error);

    barrier.dstAccessMask = VK_ACCESS_VERTEX_ATTRIBUTE_READ_BIT;
    vkCmdPipelineBarrier(commands, compute, drawing, 0, 1, &barrier, 0, NULL, 0, NULL);
}

static mien_vulkan_crowd *create_crowd(mien_vulkan *vulkan, const mien_mesh *mesh,
                                       engine_buffer vertices) {
    mien_error error;
    mien_vulkan_output output = {vertices.handle, vertices.size, 0, sizeof(engine_vertex), 0};
    mien_vulkan_crowd_desc desc = {.mesh = mien_vulkan_mesh_create(vulkan, mesh, &error),
                                   .instance_count = INSTANCES,
                                   .positions = output,
                                   .normals = output};
    check(desc.mesh, &error);
    desc.normals.offset = offsetof(engine_vertex, normal);
    mien_vulkan_crowd *crowd = mien_vulkan_crowd_create(&desc, &error);
    check(crowd, &error);
    return crowd;
}

int main(int count, char **words) {
    if (count != 2) {
        fputs("Usage: example-vulkan PICTURE.png\n", stderr);
        return 2;
    }
    static shapes shape;
    shapes_make(&shape);
    mien_error error;
    mien_mesh *mesh = mien_mesh_create(&shape.desc, &error);
    check(mesh, &error);

    engine_state engine;
    engine_open(&engine);
    engine_buffer indices =
        engine_create_buffer(&engine, sizeof shape.indices, VK_BUFFER_USAGE_INDEX_BUFFER_BIT, true);
    memcpy(indices.mapped, shape.indices, sizeof shape.indices);
    engine_buffer vertices = engine_create_buffer(
        &engine, sizeof(engine_vertex) * SHAPE_VERTICES * INSTANCES,
        VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT, false);

    mien_vulkan_desc desc = {.get_instance_proc_addr = vkGetInstanceProcAddr,
                             .instance = engine.instance,
                             .physical_device = engine.physical_device,
                             .device = engine.device,
                             .bindless = engine.has_descriptor_indexing};
    mien_vulkan *vulkan = mien_vulkan_create(&desc, &error);
    check(vulkan, &error);
    mien_vulkan_crowd *crowd = create_crowd(vulkan, mesh, vertices);

    /* An engine does this much every frame. */
    pose(crowd, mesh);
    deform(vulkan, engine.commands);
    engine_draw(&engine, vertices, indices, INSTANCES);

    engine_submit_and_wait(&engine);
    bool saved =
        stbi_write_png(words[1], PICTURE_WIDTH, PICTURE_HEIGHT, 4, engine.picture.mapped, 0);
    if (!saved) {
        perror(words[1]);
    }
    mien_vulkan_destroy(vulkan);
    mien_mesh_destroy(mesh);
    engine_destroy_buffer(&engine, vertices);
    engine_destroy_buffer(&engine, indices);
    engine_close(&engine);
    return saved ? EXIT_SUCCESS : EXIT_FAILURE;
}
