/* Part of body.h: from summed deltas to the caller's vertices. */

typedef struct simd_triple {
    simd_float x, y, z;
} simd_triple;

/* An affine matrix for each lane. */
typedef struct simd_matrix {
    simd_triple columns[4];
} simd_matrix;

SIMD_INLINE simd_triple simd_scale_triple(simd_triple a, simd_float scale) {
    return (simd_triple){simd_mul(a.x, scale), simd_mul(a.y, scale), simd_mul(a.z, scale)};
}

SIMD_INLINE simd_triple simd_add_scaled(simd_triple sum, simd_triple a, simd_float scale) {
    return (simd_triple){simd_fma(a.x, scale, sum.x), simd_fma(a.y, scale, sum.y),
                         simd_fma(a.z, scale, sum.z)};
}

SIMD_INLINE simd_float simd_dot(simd_triple a, simd_triple b) {
    /* From +0, so that a determinant of 0 has no sign bit. */
    return simd_fma(a.z, b.z, simd_fma(a.y, b.y, simd_fma(a.x, b.x, simd_splat(0))));
}

SIMD_INLINE simd_triple simd_cross(simd_triple a, simd_triple b) {
    return (simd_triple){simd_fms(a.y, b.z, simd_mul(a.z, b.y)),
                         simd_fms(a.z, b.x, simd_mul(a.x, b.z)),
                         simd_fms(a.x, b.y, simd_mul(a.y, b.x))};
}

SIMD_INLINE simd_triple simd_combine(simd_triple a, simd_triple b, simd_triple c,
                                     simd_triple amounts) {
    return simd_add_scaled(simd_add_scaled(simd_scale_triple(a, amounts.x), b, amounts.y), c,
                           amounts.z);
}

SIMD_INLINE simd_triple simd_splat_triple(const float *values) {
    return (simd_triple){simd_splat(values[0]), simd_splat(values[1]), simd_splat(values[2])};
}

SIMD_INLINE simd_matrix simd_splat_matrix(const float *values) {
    return (simd_matrix){{simd_splat_triple(values), simd_splat_triple(values + 4),
                          simd_splat_triple(values + 8), simd_splat_triple(values + 12)}};
}

SIMD_INLINE simd_matrix simd_blend_joints(const mien_mesh *mesh, const float *joints, size_t block,
                                          size_t lane) {
    size_t row = mesh->skin_starts[block];
    size_t end = mesh->skin_starts[block + 1];
    simd_matrix blend;
    MIEN_UNROLL
    for (size_t column = 0; column < 4; column++) {
        blend.columns[column] = (simd_triple){simd_splat(0), simd_splat(0), simd_splat(0)};
    }
    do {
        const float *joint = joints + (size_t)mesh->skin_joints[row] * 16;
        simd_float weight = simd_load(mesh->skin_weights + row * MIEN_BLOCK + lane);
        MIEN_UNROLL
        for (size_t column = 0; column < 4; column++) {
            blend.columns[column] = simd_add_scaled(blend.columns[column],
                                                    simd_splat_triple(joint + 4 * column), weight);
        }
    } while (++row < end);
    return blend;
}

/* One block's inputs and outputs. */
typedef struct simd_block {
    const float *base[MIEN_ATTRIBUTE_COUNT]; /* NULL if the attribute is not wanted */
    const float *sums[MIEN_FIELD_COUNT];
    unsigned char *triples[MIEN_ATTRIBUTE_COUNT]; /* the first three components, interleaved */
    float fourths[2][MIEN_BLOCK];                 /* of tangents and colours */
} simd_block;

SIMD_INLINE simd_float simd_morphed(const float *base, const float *sums, size_t offset) {
    return simd_add(simd_load(base + offset), simd_load(sums + offset));
}

SIMD_INLINE simd_triple simd_morphed_triple(const simd_block *block, size_t attribute,
                                            size_t lane) {
    const float *base = block->base[attribute] + lane;
    const float *sums = block->sums[attribute] + lane;
    simd_float z =
        attribute == MIEN_TEXCOORDS ? simd_splat(0) : simd_morphed(base, sums, 2 * MIEN_BLOCK);
    return (simd_triple){simd_morphed(base, sums, 0), simd_morphed(base, sums, MIEN_BLOCK), z};
}

SIMD_INLINE void simd_put_triple(const simd_block *block, size_t attribute, size_t lane,
                                 simd_triple value) {
    simd_store_triples(block->triples[attribute] + lane * 3 * sizeof(float), value.x, value.y,
                       value.z);
}

SIMD_INLINE void simd_spill_triple(float values[3][SIMD_LANES], simd_triple triple) {
    simd_store(values[0], triple.x);
    simd_store(values[1], triple.y);
    simd_store(values[2], triple.z);
}

/* Squared lengths that floats can take the root of and divide by, with all their digits. */
#define SIMD_SHORTEST 1e-30F
#define SIMD_LONGEST 1e30F

/* Redoes the lanes whose squared length is out of range. It works out its inputs anew, so that the
 * fast path need not keep them. */
static MIEN_NEVER_INLINE SIMD_TARGET void
simd_mend_directions(const mien_plan *plan, const simd_block *block, size_t number,
                     mien_attribute attribute, size_t lane, float planes[4][SIMD_LANES]) {
    static const float identity[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
    simd_matrix blend = plan->joints
                            ? simd_blend_joints(plan->mesh, plan->joints, number, lane)
                            : simd_splat_matrix(plan->transform ? plan->transform : identity);
    float columns[3][3][SIMD_LANES];
    for (size_t column = 0; column < 3; column++) {
        simd_spill_triple(columns[column], blend.columns[column]);
    }
    for (size_t i = 0; i < SIMD_LANES; i++) {
        if (planes[3][i] > SIMD_SHORTEST && planes[3][i] < SIMD_LONGEST) {
            continue;
        }
        float matrix[9];
        float base[3];
        float morphed[3];
        float result[3];
        for (size_t axis = 0; axis < 3; axis++) {
            base[axis] = block->base[attribute][axis * MIEN_BLOCK + lane + i];
            morphed[axis] = base[axis] + block->sums[attribute][axis * MIEN_BLOCK + lane + i];
            for (size_t column = 0; column < 3; column++) {
                matrix[3 * column + axis] = columns[column][axis][i];
            }
        }
        mien_finish_direction(attribute, matrix, morphed, base, result);
        for (size_t axis = 0; axis < 3; axis++) {
            planes[axis][i] = result[axis];
        }
    }
    simd_put_triple(
        block, attribute, lane,
        (simd_triple){simd_load(planes[0]), simd_load(planes[1]), simd_load(planes[2])});
}

/* `length` is 1 or -1. */
SIMD_INLINE void simd_put_direction(const mien_plan *plan, const simd_block *block, size_t number,
                                    mien_attribute attribute, size_t lane, simd_triple direction,
                                    simd_float length) {
    simd_float squares = simd_dot(direction, direction);
    simd_triple unit = simd_scale_triple(direction, simd_div(length, simd_sqrt(squares)));
    if (simd_all_between(squares, simd_splat(SIMD_SHORTEST), simd_splat(SIMD_LONGEST))) {
        simd_put_triple(block, attribute, lane, unit);
    } else {
        float planes[4][SIMD_LANES];
        simd_spill_triple(planes, unit);
        simd_store(planes[3], squares);
        simd_mend_directions(plan, block, number, attribute, lane, planes);
    }
}

/* `matrix` is NULL where there is none, which is known when this is compiled. */
SIMD_INLINE void simd_finish_geometry(const mien_plan *plan, simd_block *block, size_t number,
                                      size_t lane, const simd_matrix *matrix) {
    const simd_triple *columns = matrix ? matrix->columns : NULL;
    if (block->base[MIEN_POSITIONS]) {
        simd_triple position = simd_morphed_triple(block, MIEN_POSITIONS, lane);
        if (columns) {
            position =
                simd_add_scaled(simd_add_scaled(simd_add_scaled(columns[3], columns[0], position.x),
                                                columns[1], position.y),
                                columns[2], position.z);
        }
        simd_put_triple(block, MIEN_POSITIONS, lane, position);
    }
    if (!block->base[MIEN_NORMALS] && !block->base[MIEN_TANGENTS]) {
        return;
    }
    simd_float one = simd_splat(1);
    simd_float handedness = one;
    simd_triple first_cofactors = {one, one, one};
    if (columns) {
        first_cofactors = simd_cross(columns[1], columns[2]);
        handedness = simd_flip(one, simd_dot(columns[0], first_cofactors));
    }
    if (block->base[MIEN_NORMALS]) {
        simd_triple normal = simd_morphed_triple(block, MIEN_NORMALS, lane);
        if (columns) {
            /* The cofactors are the inverse transpose times the determinant. Two of their columns
             * share a factor: y (c x a) + z (a x b) = a x (z b - y c). */
            simd_triple shared = simd_add_scaled(simd_scale_triple(columns[1], normal.z),
                                                 columns[2], simd_flip(normal.y, simd_splat(-1)));
            normal = simd_add_scaled(simd_cross(columns[0], shared), first_cofactors, normal.x);
        }
        simd_put_direction(plan, block, number, MIEN_NORMALS, lane, normal, handedness);
    }
    if (block->base[MIEN_TANGENTS]) {
        simd_triple tangent = simd_morphed_triple(block, MIEN_TANGENTS, lane);
        if (columns) {
            tangent = simd_combine(columns[0], columns[1], columns[2], tangent);
        }
        simd_store(
            block->fourths[0] + lane,
            simd_mul(simd_load(block->base[MIEN_TANGENTS] + MIEN_ROW_VALUES + lane), handedness));
        simd_put_direction(plan, block, number, MIEN_TANGENTS, lane, tangent, one);
    }
}

SIMD_INLINE void simd_finish_surface(simd_block *block, size_t lane) {
    if (block->base[MIEN_TEXCOORDS]) {
        simd_put_triple(block, MIEN_TEXCOORDS, lane,
                        simd_morphed_triple(block, MIEN_TEXCOORDS, lane));
    }
    if (block->base[MIEN_COLORS]) {
        simd_triple color = simd_morphed_triple(block, MIEN_COLORS, lane);
        simd_float alpha = simd_morphed(block->base[MIEN_COLORS] + MIEN_ROW_VALUES,
                                        block->sums[MIEN_ALPHA_FIELD], lane);
        simd_put_triple(
            block, MIEN_COLORS, lane,
            (simd_triple){simd_clamp01(color.x), simd_clamp01(color.y), simd_clamp01(color.z)});
        simd_store(block->fourths[1] + lane, simd_clamp01(alpha));
    }
}

/* Copies the lanes from `first` to `end` out of the staged triples. */
SIMD_INLINE void simd_scatter(const mien_plan *plan, const simd_block *block,
                              mien_attribute attribute, size_t origin, size_t first, size_t end) {
    const size_t width = mien_attribute_width(attribute);
    const size_t stride = plan->sinks[attribute].stride;
    const unsigned char *triples = block->triples[attribute];
    unsigned char *element = mien_sink_at(plan, attribute, origin + first);
    for (size_t lane = first; lane < end; lane++) {
        unsigned char *to = element + (lane - first) * stride;
        memcpy(to, triples + lane * 3 * sizeof(float), mien_size_min(width, 3) * sizeof(float));
        if (width == 4) {
            memcpy(to + 3 * sizeof(float), &block->fourths[attribute == MIEN_COLORS][lane],
                   sizeof(float));
        }
    }
}

static SIMD_TARGET void simd_finish(const mien_plan *plan, size_t first_block, size_t count,
                                    const mien_sums *sums) {
    static const float zeros[MIEN_ROW_VALUES] = {0};
    MIEN_CACHE_ALIGNED unsigned char staging[MIEN_ATTRIBUTE_COUNT][sizeof zeros];
    const mien_mesh *mesh = plan->mesh;
    simd_block block;
    for (size_t number = first_block; number < first_block + count; number++) {
        size_t origin = number * MIEN_BLOCK;
        size_t first = mien_size_max(plan->first, origin) - origin;
        size_t end = mien_size_min(plan->end - origin, MIEN_BLOCK);
        MIEN_UNROLL
        for (size_t field = 0; field < MIEN_FIELD_COUNT; field++) {
            block.sums[field] = sums->fields[field]
                                    ? sums->fields[field] + (number - first_block) * MIEN_ROW_VALUES
                                    : zeros;
        }
        MIEN_UNROLL
        for (mien_attribute attribute = 0; attribute < MIEN_ATTRIBUTE_COUNT; attribute++) {
            const mien_sink *sink = &plan->sinks[attribute];
            size_t width = mien_attribute_width(attribute);
            bool direct = sink->data && width == 3 && sink->stride == 3 * sizeof(float) &&
                          end - first == MIEN_BLOCK;
            block.base[attribute] = sink->data ? mesh->base[attribute] + origin * width : NULL;
            block.triples[attribute] =
                direct ? mien_sink_at(plan, attribute, origin) : staging[attribute];
        }
        for (size_t lane = 0; lane < MIEN_BLOCK; lane += SIMD_LANES) {
            if (plan->joints || plan->transform) {
                simd_matrix matrix = plan->joints
                                         ? simd_blend_joints(mesh, plan->joints, number, lane)
                                         : simd_splat_matrix(plan->transform);
                simd_finish_geometry(plan, &block, number, lane, &matrix);
            } else {
                simd_finish_geometry(plan, &block, number, lane, NULL);
            }
            simd_finish_surface(&block, lane);
        }
        MIEN_UNROLL
        for (mien_attribute attribute = 0; attribute < MIEN_ATTRIBUTE_COUNT; attribute++) {
            if (block.base[attribute] && block.triples[attribute] == staging[attribute]) {
                simd_scatter(plan, &block, attribute, origin, first, end);
            }
        }
    }
}
