#include "engine.h"

#include <stdio.h>
#include <stdlib.h>

void engine_check(VkResult result) {
    if (result < VK_SUCCESS) {
        fprintf(stderr, "a Vulkan call failed with VkResult %d\n", (int)result);
        exit(EXIT_FAILURE);
    }
}

/* The first queue family that draws and computes, of the first device. */
static uint32_t choose_family(engine_state *engine) {
    uint32_t count = 1;
    engine_check(vkEnumeratePhysicalDevices(engine->instance, &count, &engine->physical_device));
    engine_check(count ? VK_SUCCESS : VK_ERROR_INCOMPATIBLE_DRIVER);
    VkQueueFamilyProperties families[16];
    count = 16;
    vkGetPhysicalDeviceQueueFamilyProperties(engine->physical_device, &count, families);
    const VkQueueFlags wanted = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
    uint32_t family = 0;
    while (family < count && (families[family].queueFlags & wanted) != wanted) {
        family++;
    }
    engine_check(family < count ? VK_SUCCESS : VK_ERROR_FEATURE_NOT_PRESENT);
    return family;
}

static void create_device(engine_state *engine, uint32_t family) {
    VkPhysicalDeviceVulkan12Features newer = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES};
    VkPhysicalDeviceFeatures2 all = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &newer, {0}};
    vkGetPhysicalDeviceFeatures2(engine->physical_device, &all);
    /* Enabling all that the device has gives descriptor indexing where there is any. */
    engine->has_descriptor_indexing = newer.descriptorIndexing;
    VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                     .queueFamilyIndex = family,
                                     .queueCount = 1,
                                     .pQueuePriorities = &(float){1}};
    VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                               .pNext = &all,
                               .pQueueCreateInfos = &queue,
                               .queueCreateInfoCount = 1};
    engine_check(vkCreateDevice(engine->physical_device, &info, NULL, &engine->device));
    vkGetDeviceQueue(engine->device, family, 0, &engine->queue);
}

void engine_open(engine_state *engine) {
    VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                     .apiVersion = VK_API_VERSION_1_2};
    VkInstanceCreateInfo instance = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                     .pApplicationInfo = &application};
    engine_check(vkCreateInstance(&instance, NULL, &engine->instance));
    uint32_t family = choose_family(engine);
    create_device(engine, family);

    VkCommandPoolCreateInfo pool = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, NULL, 0, family};
    engine_check(vkCreateCommandPool(engine->device, &pool, NULL, &engine->pool));
    VkCommandBufferAllocateInfo one = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, NULL,
                                       engine->pool, VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
    engine_check(vkAllocateCommandBuffers(engine->device, &one, &engine->commands));
    VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    engine_check(vkBeginCommandBuffer(engine->commands, &begin));
    engine_prepare_drawing(engine);
}

void engine_close(const engine_state *engine) {
    engine_release_drawing(engine);
    vkDestroyCommandPool(engine->device, engine->pool, NULL);
    vkDestroyDevice(engine->device, NULL);
    vkDestroyInstance(engine->instance, NULL);
}

void engine_submit_and_wait(const engine_state *engine) {
    engine_check(vkEndCommandBuffer(engine->commands));
    VkSubmitInfo submit = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                           .pCommandBuffers = &engine->commands,
                           .commandBufferCount = 1};
    engine_check(vkQueueSubmit(engine->queue, 1, &submit, VK_NULL_HANDLE));
    engine_check(vkQueueWaitIdle(engine->queue));
}

VkDeviceMemory engine_allocate(const engine_state *engine, VkMemoryRequirements needs,
                               bool mapped) {
    VkPhysicalDeviceMemoryProperties types;
    vkGetPhysicalDeviceMemoryProperties(engine->physical_device, &types);
    VkMemoryPropertyFlags wanted =
        mapped ? VK_MEMORY_PROPERTY_HOST_COHERENT_BIT : VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
    VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, NULL, needs.size, 0};
    /* Vulkan promises that there is such a type. */
    while (!(needs.memoryTypeBits >> info.memoryTypeIndex & 1) ||
           !(types.memoryTypes[info.memoryTypeIndex].propertyFlags & wanted)) {
        info.memoryTypeIndex++;
    }
    VkDeviceMemory memory;
    engine_check(vkAllocateMemory(engine->device, &info, NULL, &memory));
    return memory;
}

engine_buffer engine_create_buffer(const engine_state *engine, VkDeviceSize size,
                                   VkBufferUsageFlags usage, bool mapped) {
    engine_buffer buffer = {.size = size};
    VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size, .usage = usage};
    engine_check(vkCreateBuffer(engine->device, &info, NULL, &buffer.handle));
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(engine->device, buffer.handle, &needs);
    buffer.memory = engine_allocate(engine, needs, mapped);
    engine_check(vkBindBufferMemory(engine->device, buffer.handle, buffer.memory, 0));
    if (mapped) {
        engine_check(vkMapMemory(engine->device, buffer.memory, 0, size, 0, &buffer.mapped));
    }
    return buffer;
}

void engine_destroy_buffer(const engine_state *engine, engine_buffer buffer) {
    vkDestroyBuffer(engine->device, buffer.handle, NULL);
    vkFreeMemory(engine->device, buffer.memory, NULL);
}
