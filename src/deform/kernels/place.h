/* Part of body.h: skinning, or placing by one transform, a few blocks at a time. */

enum { SIMD_STAGED_BLOCKS = 8 };

/* Each step of finishing is a short loop of its own over this, which stays in the first-level
 * cache. One long chain from joints to output would leave the processor waiting on it. */
typedef struct simd_stage {
    /* Planes once they are placed; then interleaved triples, if they cannot go straight out. */
    MIEN_CACHE_ALIGNED float values[MIEN_ATTRIBUTE_COUNT][SIMD_STAGED_BLOCKS][MIEN_ROW_VALUES];
    float fourths[2][SIMD_STAGED_BLOCKS][MIEN_BLOCK]; /* of tangents and colours */
    const float *sums[MIEN_FIELD_COUNT];              /* at the first block, or NULL */
    size_t block, count;
} simd_stage;

/* One attribute's base and sums, from a stage's first block on. */
typedef struct simd_source {
    const float *base, *sums;
    size_t base_step, sums_step; /* from one block to the next */
} simd_source;

SIMD_INLINE simd_source simd_source_of(const mien_plan *plan, const simd_stage *stage,
                                       size_t field) {
    static const float zeros[MIEN_ROW_VALUES] = {0};
    mien_attribute attribute = mien_field_attribute(field);
    size_t step = MIEN_BLOCK * mien_attribute_width(attribute);
    const float *sums = stage->sums[field];
    return (simd_source){plan->mesh->base[attribute] + stage->block * step, sums ? sums : zeros,
                         step, sums ? MIEN_ROW_VALUES : 0};
}

SIMD_INLINE simd_triple simd_morphed(simd_source source, size_t i, size_t lane) {
    return simd_add_triples(simd_load_planes(source.base + i * source.base_step + lane),
                            simd_load_planes(source.sums + i * source.sums_step + lane));
}

/* A matrix that whole blocks share, with what normals and tangents need of it. */
typedef struct simd_rigid {
    const float *matrix;
    simd_triple columns[4], normal_columns[3];
    simd_float determinant;
} simd_rigid;

static SIMD_TARGET void simd_prepare_rigid(simd_rigid *rigid, const float *matrix) {
    rigid->matrix = matrix;
    const simd_triple *columns = rigid->columns;
    MIEN_UNROLL
    for (size_t i = 0; i < 4; i++) {
        rigid->columns[i] = simd_splat_triple(matrix + 4 * i);
    }
    rigid->determinant = simd_dot(columns[0], simd_cross(columns[1], columns[2]));
    MIEN_UNROLL
    for (size_t i = 0; i < 3; i++) {
        rigid->normal_columns[i] = simd_flip_triple(
            simd_cross(columns[(i + 1) % 3], columns[(i + 2) % 3]), rigid->determinant);
    }
}

/* Copied out of the plan, as every vector store would make the compiler read it again. */
typedef struct simd_skin {
    const uint32_t *starts;
    const uint16_t *joints;
    const float *weights, *matrices;
} simd_skin;

/* There are at least two rows. */
SIMD_INLINE void simd_blend_joints(simd_skin skin, size_t first, size_t end, size_t lane,
                                   simd_triple columns[4]) {
    const uint16_t *joints = skin.joints;
    const float *weights = skin.weights + lane;
    const float *matrices = skin.matrices;
    MIEN_UNROLL
    for (size_t i = 0; i < 4; i++) {
        columns[i] =
            simd_scale_triple(simd_splat_triple(matrices + (size_t)joints[first] * 16 + 4 * i),
                              simd_load(weights + first * MIEN_BLOCK));
    }
    size_t row = first + 1;
    do {
        const float *joint = matrices + (size_t)joints[row] * 16;
        simd_float weight = simd_load(weights + row * MIEN_BLOCK);
        MIEN_UNROLL
        for (size_t i = 0; i < 4; i++) {
            columns[i] = simd_add_scaled(columns[i], simd_splat_triple(joint + 4 * i), weight);
        }
    } while (++row < end);
}

/* The cofactors are the inverse transpose times the determinant. Two of their columns share a
 * factor: y (c x a) + z (a x b) = a x (z b - y c). */
SIMD_INLINE simd_triple simd_turn_normal(const simd_triple columns[3], simd_triple normal,
                                         simd_float *determinant) {
    simd_triple first = simd_cross(columns[1], columns[2]);
    simd_triple shared = {simd_fms(columns[1].x, normal.z, simd_mul(columns[2].x, normal.y)),
                          simd_fms(columns[1].y, normal.z, simd_mul(columns[2].y, normal.y)),
                          simd_fms(columns[1].z, normal.z, simd_mul(columns[2].z, normal.y))};
    *determinant = simd_dot(columns[0], first);
    return simd_flip_triple(simd_add_scaled(simd_cross(columns[0], shared), first, normal.x),
                            *determinant);
}

/* `rigid` is NULL for blended columns. That and `wanted` are known when this is compiled. */
SIMD_INLINE void simd_place_lanes(simd_stage *stage, const simd_source *sources, const bool *wanted,
                                  size_t i, size_t lane, const simd_triple *columns,
                                  const simd_rigid *rigid) {
    simd_float determinant = rigid ? rigid->determinant : simd_splat(0);
    if (wanted[MIEN_POSITIONS]) {
        simd_store_planes(
            stage->values[MIEN_POSITIONS][i] + lane,
            simd_add_product(columns[3], columns, simd_morphed(sources[MIEN_POSITIONS], i, lane)));
    }
    if (wanted[MIEN_NORMALS]) {
        simd_triple normal = simd_morphed(sources[MIEN_NORMALS], i, lane);
        normal = rigid ? simd_add_product(simd_zero_triple(), rigid->normal_columns, normal)
                       : simd_turn_normal(columns, normal, &determinant);
        simd_store_planes(stage->values[MIEN_NORMALS][i] + lane, normal);
    }
    if (wanted[MIEN_TANGENTS]) {
        simd_source source = sources[MIEN_TANGENTS];
        if (!rigid && !wanted[MIEN_NORMALS]) {
            determinant = simd_dot(columns[0], simd_cross(columns[1], columns[2]));
        }
        simd_store_planes(
            stage->values[MIEN_TANGENTS][i] + lane,
            simd_add_product(simd_zero_triple(), columns, simd_morphed(source, i, lane)));
        simd_store(stage->fourths[0][i] + lane,
                   simd_flip(simd_load(source.base + i * source.base_step + MIEN_ROW_VALUES + lane),
                             determinant));
    }
}

SIMD_INLINE void simd_place_blocks(const mien_plan *plan, simd_stage *stage, simd_rigid *rigid,
                                   bool positions, bool normals, bool tangents) {
    const bool wanted[] = {positions, normals, tangents};
    simd_source sources[3] = {{NULL, NULL, 0, 0}};
    MIEN_UNROLL
    for (size_t attribute = 0; attribute < 3; attribute++) {
        if (wanted[attribute]) {
            sources[attribute] = simd_source_of(plan, stage, attribute);
        }
    }
    const simd_skin skin = {plan->mesh->skin_starts, plan->mesh->skin_joints,
                            plan->mesh->skin_weights, plan->joints};
    const float *transform = plan->transform;
    const size_t block = stage->block, count = stage->count;
    for (size_t i = 0; i < count; i++) {
        const float *matrix = transform;
        if (!matrix) {
            size_t first = skin.starts[block + i];
            size_t end = skin.starts[block + i + 1];
            if (end - first > 1) {
                MIEN_UNROLL
                for (size_t lane = 0; lane < MIEN_BLOCK; lane += SIMD_LANES) {
                    simd_triple columns[4];
                    simd_blend_joints(skin, first, end, lane, columns);
                    simd_place_lanes(stage, sources, wanted, i, lane, columns, NULL);
                }
                continue;
            }
            matrix = skin.matrices + (size_t)skin.joints[first] * 16;
        }
        if (matrix != rigid->matrix) {
            simd_prepare_rigid(rigid, matrix);
        }
        for (size_t lane = 0; lane < MIEN_BLOCK; lane += SIMD_LANES) {
            simd_place_lanes(stage, sources, wanted, i, lane, rigid->columns, rigid);
        }
    }
}

static MIEN_NEVER_INLINE SIMD_TARGET void simd_place(const mien_plan *plan, simd_stage *stage,
                                                     simd_rigid *rigid) {
    bool positions = plan->sinks[MIEN_POSITIONS].data;
    bool normals = plan->sinks[MIEN_NORMALS].data;
    bool tangents = plan->sinks[MIEN_TANGENTS].data;
    if (positions && normals && !tangents) {
        simd_place_blocks(plan, stage, rigid, true, true, false);
    } else {
        simd_place_blocks(plan, stage, rigid, positions, normals, tangents);
    }
}
