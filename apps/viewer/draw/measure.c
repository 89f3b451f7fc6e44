#include "viewer/draw/measure.h"

/* Targets often carry a wide, faint halo, which a picture need not hold. */
#define NOTICEABLE_SHARE 0.25f

static bool place(mien_job job, const body *shape, float *positions, mien_error *error) {
    job.positions = (mien_output){positions, shape->info.vertex_count, 0};
    return mien_deform(&job, error);
}

static bool place_both(figure *subject, const body *shape, mien_job first, mien_job second,
                       mien_error *error) {
    return place(first, shape, subject->scratch[0], error) &&
           place(second, shape, subject->scratch[1], error);
}

static vec3s placed(const figure *subject, int which, size_t vertex) {
    const float *position = subject->scratch[which] + 3 * vertex;
    return (vec3s){{position[0], position[1], position[2]}};
}

static float gap(const figure *subject, size_t vertex) {
    return glms_vec3_distance(placed(subject, 0, vertex), placed(subject, 1, vertex));
}

bool frame_pose(figure *subject, const mien_instance *instance, framing *frame, mien_error *error) {
    for (size_t i = 0; i < subject->body_count; i++) {
        const body *shape = &subject->bodies[i];
        if (!place(mien_instance_job(instance, shape->part), shape, subject->scratch[0], error)) {
            return false;
        }
        for (size_t vertex = 0; vertex < shape->info.vertex_count; vertex++) {
            framing_add(frame, placed(subject, 0, vertex));
        }
    }
    return true;
}

bool frame_bounds(figure *subject, const mien_instance *instance, framing *frame,
                  mien_error *error) {
    for (size_t i = 0; i < subject->body_count; i++) {
        mien_job job = mien_instance_job(instance, subject->bodies[i].part);
        mien_box box;
        if (!mien_pose_bounds(&job, &box, error)) {
            return false;
        }
        const float *ends[] = {box.min, box.max};
        for (int corner = 0; corner < 8; corner++) {
            framing_add(frame, (vec3s){{ends[corner & 1][0], ends[(corner >> 1) & 1][1],
                                        ends[corner >> 2][2]}});
        }
    }
    return true;
}

/* Whole triangles and lines, which on a coarse mesh reach far from the vertices that move. */
static void frame_moved_shapes(const figure *subject, const piece *item, float noticeable,
                               framing *frame) {
    const mien_primitive *primitive = item->primitive;
    size_t corners = primitive->topology == MIEN_TRIANGLES ? 3
                     : primitive->topology == MIEN_LINES   ? 2
                                                           : 1;
    size_t count = primitive->indices ? primitive->index_count : item->body->info.vertex_count;
    for (size_t first = 0; first + corners <= count; first += corners) {
        size_t vertices[3];
        bool moved = false;
        for (size_t i = 0; i < corners; i++) {
            vertices[i] = primitive->indices ? primitive->indices[first + i] : first + i;
            moved = moved || gap(subject, vertices[i]) > noticeable;
        }
        for (size_t i = 0; moved && i < corners; i++) {
            framing_add(frame, placed(subject, 0, vertices[i]));
            framing_add(frame, placed(subject, 1, vertices[i]));
        }
    }
}

bool frame_change(figure *subject, const mien_instance *before, const mien_instance *after,
                  framing *frame, mien_error *error) {
    const body *shape = NULL;
    float largest = 0;
    for (const piece *item = subject->pieces; item < subject->pieces + subject->piece_count;
         item++) {
        if (item->body->info.target_count == 0) {
            continue;
        }
        if (item->body != shape) {
            shape = item->body;
            if (!place_both(subject, shape, mien_instance_job(before, shape->part),
                            mien_instance_job(after, shape->part), error)) {
                return false;
            }
            largest = 0;
            for (size_t vertex = 0; vertex < shape->info.vertex_count; vertex++) {
                largest = glm_max(largest, gap(subject, vertex));
            }
        }
        if (largest > 0) {
            frame_moved_shapes(subject, item, NOTICEABLE_SHARE * largest, frame);
        }
    }
    return true;
}

static bool pack_exactly(figure *subject, mien_error *error) {
    if (!subject->exact) {
        mien_model_desc desc = *mien_source_describe(subject->source);
        mien_host host = *desc.host;
        host.warn = NULL; /* the first packing has said it all */
        desc.host = &host;
        desc.tolerance = &(const float){0};
        subject->exact = mien_model_create(&desc, error);
    }
    return subject->exact != NULL;
}

bool measure_heat(figure *subject, const mien_instance *instance, heat_kind kind, float *largest,
                  mien_error *error) {
    if (kind == HEAT_ERROR && !pack_exactly(subject, error)) {
        return false;
    }
    for (size_t i = 0; i < subject->body_count; i++) {
        const body *shape = &subject->bodies[i];
        mien_job job = mien_instance_job(instance, shape->part), reference = job;
        if (kind == HEAT_ERROR) {
            reference.mesh = mien_model_mesh(subject->exact, shape->mesh);
        } else {
            reference.weight_count = 0;
        }
        if (!place_both(subject, shape, job, reference, error)) {
            return false;
        }
        float *heat = subject->scratch[0]; /* each value lands on a position already read */
        for (size_t vertex = 0; vertex < shape->info.vertex_count; vertex++) {
            heat[vertex] = gap(subject, vertex);
            *largest = glm_max(*largest, heat[vertex]);
        }
        glBindBuffer(GL_ARRAY_BUFFER, shape->heat_buffer);
        glBufferSubData(GL_ARRAY_BUFFER, 0, (GLsizeiptr)(shape->info.vertex_count * sizeof *heat),
                        heat);
    }
    return true;
}
