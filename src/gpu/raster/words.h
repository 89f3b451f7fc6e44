/* The two buffers that the shader reads. This file is C, GLSL and HLSL at once.
 *
 * A mesh is an array of 32-bit words, and starts with the words named below. An offset of 0 means
 * that the mesh has no such thing. Vertices come in blocks of 16. An attribute's block table holds
 * the offset of each block's first group, and then the end of the last.
 *
 * A group holds the deltas of up to four targets for one block: four words that name the targets,
 * then for each component one to four rows of 16 words. A vertex's words in those rows hold its
 * four numbers, at 8, 16 or 32 bits each. The first word also says which, and how many rows.
 *
 * Poses are an array of four-word texels. The first is (texels in an instance, where its colour
 * factors start, where its matrices start, 0). An instance is a texel whose x says if it is
 * skinned; for each target, weight x step of the first four attributes; the same for colours, if
 * they move; and three rows for each matrix. */
#ifndef MIEN_SRC_GPU_RASTER_WORDS_H
#define MIEN_SRC_GPU_RASTER_WORDS_H

#define MIEN_WORD_BASES 0U       /* for each attribute, the offset of its floats */
#define MIEN_WORD_TABLES 5U      /* for each attribute, the offset of its block table */
#define MIEN_WORD_SKIN 10U       /* the offset of each vertex's (joint, weight) pairs */
#define MIEN_WORD_INFLUENCES 11U /* the pairs that a vertex has */
#define MIEN_HEADER_WORDS 12U

#define MIEN_LANES 16U
#define MIEN_GROUP_SLOTS 4U
#define MIEN_GROUP_TARGET_MASK 0xFFFFFFFU
#define MIEN_GROUP_ROWS_SHIFT 28U  /* two bits: the rows for each component, less 1 */
#define MIEN_GROUP_WIDTH_SHIFT 30U /* two bits: a number takes 8 << this many bits */

#endif
