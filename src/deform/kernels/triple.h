/* Part of body.h: 3D vectors, one in each lane. */

typedef struct simd_triple {
    simd_float x, y, z;
} simd_triple;

SIMD_INLINE simd_triple simd_splat_triple(const float *values) {
    return (simd_triple){simd_splat(values[0]), simd_splat(values[1]), simd_splat(values[2])};
}

SIMD_INLINE simd_triple simd_zero_triple(void) {
    return (simd_triple){simd_splat(0), simd_splat(0), simd_splat(0)};
}

SIMD_INLINE simd_triple simd_load_planes(const float *planes) {
    return (simd_triple){simd_load(planes), simd_load(planes + MIEN_BLOCK),
                         simd_load(planes + 2 * MIEN_BLOCK)};
}

SIMD_INLINE void simd_store_planes(float *planes, simd_triple a) {
    simd_store(planes, a.x);
    simd_store(planes + MIEN_BLOCK, a.y);
    simd_store(planes + 2 * MIEN_BLOCK, a.z);
}

/* Writes the vertices from `lane` on into a block of interleaved triples. */
SIMD_INLINE void simd_put_triples(unsigned char *block, size_t lane, simd_triple a) {
    simd_store_triples(block + lane * 3 * sizeof(float), a.x, a.y, a.z);
}

SIMD_INLINE simd_triple simd_add_triples(simd_triple a, simd_triple b) {
    return (simd_triple){simd_add(a.x, b.x), simd_add(a.y, b.y), simd_add(a.z, b.z)};
}

SIMD_INLINE simd_triple simd_scale_triple(simd_triple a, simd_float scale) {
    return (simd_triple){simd_mul(a.x, scale), simd_mul(a.y, scale), simd_mul(a.z, scale)};
}

SIMD_INLINE simd_triple simd_flip_triple(simd_triple a, simd_float sign) {
    return (simd_triple){simd_flip(a.x, sign), simd_flip(a.y, sign), simd_flip(a.z, sign)};
}

SIMD_INLINE simd_triple simd_add_scaled(simd_triple sum, simd_triple a, simd_float scale) {
    return (simd_triple){simd_fma(a.x, scale, sum.x), simd_fma(a.y, scale, sum.y),
                         simd_fma(a.z, scale, sum.z)};
}

/* `start` plus the three columns times `a`. */
SIMD_INLINE simd_triple simd_add_product(simd_triple start, const simd_triple *columns,
                                         simd_triple a) {
    return simd_add_scaled(
        simd_add_scaled(simd_add_scaled(start, columns[0], a.x), columns[1], a.y), columns[2], a.z);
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
