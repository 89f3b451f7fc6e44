/* Part of body.h: from summed deltas to the caller's vertices. */

/* Squared lengths that floats can take the root of and divide by, with all their digits. */
#define SIMD_SHORTEST 1e-30F
#define SIMD_LONGEST 1e30F

/* False, with the block unchanged, if a vector is too short or too long for that. */
SIMD_INLINE bool simd_normalize(simd_triple block[SIMD_PLANE]) {
    simd_float squares[SIMD_PLANE];
    bool in_range = true;
    MIEN_UNROLL
    for (size_t k = 0; k < SIMD_PLANE; k++) {
        squares[k] = simd_dot(block[k], block[k]);
        in_range &=
            simd_all_between(squares[k], simd_splat(SIMD_SHORTEST), simd_splat(SIMD_LONGEST));
    }
    MIEN_UNROLL
    for (size_t k = 0; k < SIMD_PLANE; k++) {
        if (in_range) {
            block[k] = simd_scale_triple(block[k], simd_div(simd_splat(1), simd_sqrt(squares[k])));
        }
    }
    return in_range;
}

/* Writes positions, normals or tangents as interleaved triples. */
SIMD_INLINE void simd_emit_vectors(const mien_plan *plan, simd_stage *stage,
                                   mien_attribute attribute, bool placed, unsigned char *triples) {
    const simd_source source = simd_source_of(plan, stage, attribute);
    const size_t count = stage->count;
    for (size_t i = 0; i < count; i++, triples += SIMD_BLOCK_BYTES) {
        simd_triple block[SIMD_PLANE];
        MIEN_UNROLL
        for (size_t k = 0; k < SIMD_PLANE; k++) {
            block[k] = placed ? simd_load_planes(stage->values[attribute][i] + k * SIMD_LANES)
                              : simd_morphed(source, i, k * SIMD_LANES);
        }
        if (attribute == MIEN_TANGENTS && !placed) {
            memcpy(stage->fourths[0][i], source.base + i * source.base_step + MIEN_ROW_VALUES,
                   sizeof stage->fourths[0][i]);
        }
        if (attribute != MIEN_POSITIONS && !simd_normalize(block)) {
            mien_mend_directions(plan, attribute, stage->block + i,
                                 source.sums + i * source.sums_step, triples);
            continue;
        }
        MIEN_UNROLL
        for (size_t k = 0; k < SIMD_PLANE; k++) {
            simd_put_triples(triples, k * SIMD_LANES, block[k]);
        }
    }
}

static SIMD_TARGET void simd_morph_normals(mien_slots *slots, const mien_plan *plan, size_t block,
                                           size_t count) {
    simd_mask_reader reader = simd_read_masks(slots);
    const float *base = plan->mesh->base[MIEN_NORMALS] + block * MIEN_ROW_VALUES;
    unsigned char *triples = mien_sink_at(plan, MIEN_NORMALS, block * MIEN_BLOCK);
    for (size_t end = block + count; block < end; block++) {
        simd_triple sums[SIMD_PLANE], normals[SIMD_PLANE];
        simd_sum_block(slots, reader, block, sums);
        MIEN_UNROLL
        for (size_t k = 0; k < SIMD_PLANE; k++) {
            normals[k] = simd_add_triples(simd_load_planes(base + k * SIMD_LANES), sums[k]);
        }
        if (simd_normalize(normals)) {
            MIEN_UNROLL
            for (size_t k = 0; k < SIMD_PLANE; k++) {
                simd_put_triples(triples, k * SIMD_LANES, normals[k]);
            }
        } else {
            float planes[MIEN_ROW_VALUES];
            MIEN_UNROLL
            for (size_t k = 0; k < SIMD_PLANE; k++) {
                simd_store_planes(planes + k * SIMD_LANES, sums[k]);
            }
            mien_mend_directions(plan, MIEN_NORMALS, block, planes, triples);
        }
        base += MIEN_ROW_VALUES;
        triples += SIMD_BLOCK_BYTES;
    }
}

SIMD_INLINE void simd_stage_texcoords(const mien_plan *plan, simd_stage *stage) {
    const simd_source source = simd_source_of(plan, stage, MIEN_TEXCOORDS);
    for (size_t i = 0; i < stage->count; i++) {
        for (size_t lane = 0; lane < MIEN_BLOCK; lane += SIMD_LANES) {
            const float *base = source.base + i * source.base_step + lane;
            simd_triple sums = simd_load_planes(source.sums + i * source.sums_step + lane);
            simd_triple value = {simd_add(simd_load(base), sums.x),
                                 simd_add(simd_load(base + MIEN_BLOCK), sums.y), sums.z};
            simd_put_triples((unsigned char *)stage->values[MIEN_TEXCOORDS][i], lane, value);
        }
    }
}

SIMD_INLINE void simd_stage_colors(const mien_plan *plan, simd_stage *stage) {
    const simd_source source = simd_source_of(plan, stage, MIEN_COLORS);
    const simd_source alphas = simd_source_of(plan, stage, MIEN_ALPHA_FIELD);
    for (size_t i = 0; i < stage->count; i++) {
        for (size_t lane = 0; lane < MIEN_BLOCK; lane += SIMD_LANES) {
            simd_triple color = simd_morphed(source, i, lane);
            simd_float alpha =
                simd_add(simd_load(alphas.base + i * alphas.base_step + MIEN_ROW_VALUES + lane),
                         simd_load(alphas.sums + i * alphas.sums_step + lane));
            simd_put_triples(
                (unsigned char *)stage->values[MIEN_COLORS][i], lane,
                (simd_triple){simd_clamp01(color.x), simd_clamp01(color.y), simd_clamp01(color.z)});
            simd_store(stage->fourths[1][i] + lane, simd_clamp01(alpha));
        }
    }
}

SIMD_INLINE void simd_scatter_block(const mien_plan *plan, const simd_stage *stage,
                                    mien_attribute attribute, size_t i) {
    const size_t origin = (stage->block + i) * MIEN_BLOCK;
    const size_t first = mien_size_max(plan->first, origin) - origin;
    const size_t end = mien_size_min(plan->end - origin, MIEN_BLOCK);
    const size_t width = mien_attribute_width(attribute);
    const size_t stride = plan->sinks[attribute].stride;
    unsigned char *elements = mien_sink_at(plan, attribute, origin + first);
    for (size_t lane = first; lane < end; lane++) {
        unsigned char *to = elements + (lane - first) * stride;
        memcpy(to, &stage->values[attribute][i][3 * lane], mien_size_min(width, 3) * sizeof(float));
        if (width == 4) {
            memcpy(to + 3 * sizeof(float), &stage->fourths[attribute == MIEN_COLORS][i][lane],
                   sizeof(float));
        }
    }
}

/* Block by block, so that an interleaved vertex's cache lines are filled while they are still open:
 * mapped GPU memory is slow to take them in parts. */
static MIEN_NEVER_INLINE SIMD_TARGET void simd_scatter(const mien_plan *plan,
                                                       const simd_stage *stage, unsigned staged) {
    for (size_t i = 0; i < stage->count; i++) {
        MIEN_UNROLL
        for (mien_attribute attribute = 0; attribute < MIEN_ATTRIBUTE_COUNT; attribute++) {
            if (staged >> attribute & 1) {
                simd_scatter_block(plan, stage, attribute, i);
            }
        }
    }
}

SIMD_INLINE void simd_finish_stage(const mien_plan *plan, simd_stage *stage, simd_rigid *rigid) {
    const bool placed = plan->joints || plan->transform;
    const size_t origin = stage->block * MIEN_BLOCK;
    const bool whole = origin >= plan->first && origin + stage->count * MIEN_BLOCK <= plan->end;
    if (placed) {
        simd_place(plan, stage, rigid);
    }
    unsigned staged = 0;
    MIEN_UNROLL
    for (mien_attribute attribute = 0; attribute < MIEN_ATTRIBUTE_COUNT; attribute++) {
        if (!plan->sinks[attribute].data) {
            continue;
        }
        bool direct = attribute <= MIEN_NORMALS && whole &&
                      plan->sinks[attribute].stride == 3 * sizeof(float);
        unsigned char *triples = direct ? mien_sink_at(plan, attribute, origin)
                                        : (unsigned char *)stage->values[attribute];
        staged |= (unsigned)!direct << attribute;
        if (attribute == MIEN_TEXCOORDS) {
            simd_stage_texcoords(plan, stage);
        } else if (attribute == MIEN_COLORS) {
            simd_stage_colors(plan, stage);
        } else if (placed) {
            simd_emit_vectors(plan, stage, attribute, true, triples);
        } else {
            simd_emit_vectors(plan, stage, attribute, false, triples);
        }
    }
    if (staged) {
        simd_scatter(plan, stage, staged);
    }
}

static SIMD_TARGET void simd_finish(const mien_plan *plan, size_t block, size_t count,
                                    const mien_sums *sums) {
    simd_stage stage;
    simd_rigid rigid;
    rigid.matrix = NULL;
    for (size_t done = 0; done < count; done += SIMD_STAGED_BLOCKS) {
        stage.block = block + done;
        stage.count = mien_size_min(count - done, SIMD_STAGED_BLOCKS);
        MIEN_UNROLL
        for (size_t field = 0; field < MIEN_FIELD_COUNT; field++) {
            stage.sums[field] =
                sums->fields[field] ? sums->fields[field] + done * MIEN_ROW_VALUES : NULL;
        }
        simd_finish_stage(plan, &stage, &rigid);
    }
}
