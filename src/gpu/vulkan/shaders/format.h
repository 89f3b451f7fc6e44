/* What the library and the shader agree on; both C and GLSL. Addresses count 32-bit words.
 *
 * A block is 32 vertices. A row is what one target does to one block: for each attribute that it
 * moves there, the deltas as integers of 2, 4, 8 or 16 bits, or as floats. The components take
 * turns word by word, and a word's first vertex is in its highest bits.
 *
 * A target is its rows and, for each segment of 256 blocks, a table with two words for a block: the
 * row's address, and a code for each attribute (0 if it is absent, else log2 of its bits). No row
 * or table crosses a page, so a target fits in any free pages and the pool never fragments. */
#ifndef MIEN_SRC_GPU_VULKAN_SHADERS_FORMAT_H
#define MIEN_SRC_GPU_VULKAN_SHADERS_FORMAT_H

#define VULKAN_BLOCK 32u
#define VULKAN_SEGMENT 256u
#define VULKAN_PAGE_WORDS 1024u
#define VULKAN_CODE_BITS 3u
#define VULKAN_CODE_FLOAT 5u

/* Tables are at even addresses. */
#define VULKAN_NO_TABLE 1u

/* A block whose vertices have at most this many joints between them, and this many each, has a
 * palette: its matrices are fetched together, and its influences name places in the palette. */
#define VULKAN_PALETTE_JOINTS 10u
#define VULKAN_PALETTE_DEPTH 4u
#define VULKAN_NO_PALETTE 0x80000000u /* added to the depth of any other block */

/* A slot is an instance's place in a dispatch. Its word is the instance's number and these. */
#define VULKAN_SLOT_INSTANCE 0x3FFFFFFFu
#define VULKAN_SLOT_SKINNED 0x40000000u
#define VULKAN_SLOT_STILL 0x80000000u /* the previous positions are the new ones */

/* The five attributes, then the previous positions. */
#define VULKAN_OUTPUTS 6u
#define VULKAN_PREVIOUS 5u

/* Set 0 is the pool. These are the bindings of set 1. */
#define VULKAN_BINDING_MESH 0u
#define VULKAN_BINDING_FRAME 1u
#define VULKAN_BINDING_OUTPUTS 2u
#define VULKAN_BINDINGS 8u

#endif
