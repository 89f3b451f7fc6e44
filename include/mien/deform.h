/* Deforming on the CPU: vertex = skin(base + sum of weight[k] x delta[k]). Nothing here allocates,
 * and any number of threads may call it at once. */
#ifndef MIEN_DEFORM_H
#define MIEN_DEFORM_H

#include "mien/mesh.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum mien_kernel {
    MIEN_KERNEL_BEST, /* the fastest that this processor runs */
    MIEN_KERNEL_PORTABLE,
    MIEN_KERNEL_SSE2,
    MIEN_KERNEL_AVX2,
    MIEN_KERNEL_AVX512,
    MIEN_KERNEL_NEON,
    MIEN_KERNEL_WASM,
    MIEN_KERNEL_COUNT
} mien_kernel;

MIEN_API bool mien_kernel_available(mien_kernel kernel);
MIEN_API mien_kernel mien_kernel_best(void);
MIEN_API const char *mien_kernel_name(mien_kernel kernel);

/* A caller's buffer. It is only written, never read, so it may be mapped GPU memory; bytes between
 * its elements are left alone. NULL data skips the attribute and its cost. */
typedef struct mien_output {
    void *data;
    size_t count;  /* elements that it has room for */
    size_t stride; /* bytes from one element to the next; 0 when they are tightly packed */
} mien_output;

/* One instance of a mesh in one pose. Matrices are affine, 16 floats in column-major order.
 * Bounds, error bounds and the GPU back ends read the pose and ignore the outputs. */
typedef struct mien_job {
    const mien_mesh *mesh;

    /* Any finite numbers. Extra ones are ignored and missing ones are 0. */
    const float *weights;
    size_t weight_count;

    /* For each joint, its world matrix times its inverse bind matrix. NULL leaves the skin out. */
    const float *joints;
    size_t joint_count;

    /* Places a mesh that is not being skinned. NULL is the identity. */
    const float *transform;

    mien_output positions, normals, tangents, texcoords, colors;

    mien_kernel kernel;
} mien_job;

/* The outputs by attribute, for code that loops over them. */
MIEN_API mien_output mien_job_output(const mien_job *job, mien_attribute attribute);
MIEN_API void mien_job_set_output(mien_job *job, mien_attribute attribute, mien_output output);

/* Checks a job's mesh, weights and matrices. Every call below does so before it writes. */
MIEN_API bool mien_check_pose(const mien_job *job, mien_error *error);

/* Normals go through the inverse transpose of a vertex's matrix. Normals and tangents come out
 * with length 1; one that the pose leaves without a direction takes the base's. A matrix that
 * mirrors flips a tangent's w. Colours are clamped to 0..1. */
MIEN_API bool mien_deform(const mien_job *job, mien_error *error);

/* Only `count` vertices from `first`. Vertex v still goes to element v, so threads can share one
 * job, and the bits are the same however it is split. */
MIEN_API bool mien_deform_range(const mien_job *job, size_t first, size_t count, mien_error *error);

/* The same bits as mien_deform on each job, but faster where neighbours share a mesh. If one job
 * is bad, none is run. */
MIEN_API bool mien_deform_batch(const mien_job *jobs, size_t job_count, mien_error *error);

/* Attributes that the mesh lacks are 0. */
typedef struct mien_vertex {
    float position[3], normal[3], tangent[4], texcoord[2], color[4];
} mien_vertex;

/* One vertex, for picking and attachments. The job's outputs are not used. */
MIEN_API bool mien_deform_vertex(const mien_job *job, size_t vertex, mien_vertex *result,
                                 mien_error *error);

/* A box that holds every deformed position, found without visiting the vertices. */
MIEN_API bool mien_pose_bounds(const mien_job *job, mien_box *bounds, mien_error *error);

/* The most that any component can differ from the exact result for the source's deltas, packing
 * and float rounding included. For normals and tangents it is the error of the morphed vector,
 * before it is turned and scaled to length 1. */
MIEN_API bool mien_pose_error(const mien_job *job, mien_attribute attribute, float *bound,
                              mien_error *error);

#ifdef __cplusplus
}
#endif
#endif
