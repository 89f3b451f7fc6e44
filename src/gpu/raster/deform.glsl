// The build also turns this into HLSL by renaming types, so it keeps to what both languages have.

struct mien_vertex {
    vec3 position;
    vec3 normal;
    vec4 tangent;
    vec2 texcoord;
    vec4 color;
};

// The rows of an affine matrix.
struct mien_matrix {
    vec4 x;
    vec4 y;
    vec4 z;
};

float mien_float(uint at) {
    return uintBitsToFloat(mien_word(at));
}

vec4 mien_pose_floats(uint at) {
    return uintBitsToFloat(mien_pose_texel(at));
}

uint mien_instance_start(int instance) {
    return 1U + uint(instance) * mien_pose_texel(0U).x;
}

// `kind` is a mien_attribute, here and below.
vec4 mien_base_value(uint kind, uint width, int vertex) {
    vec4 value = vec4(0.0, 0.0, 0.0, 0.0);
    uint start = mien_word(MIEN_WORD_BASES + kind);
    if (start != 0U) {
        uint at = start + uint(vertex) * width;
        value.x = mien_float(at);
        value.y = mien_float(at + 1U);
        if (width > 2U) {
            value.z = mien_float(at + 2U);
        }
        if (width > 3U) {
            value.w = mien_float(at + 3U);
        }
    }
    return value;
}

mien_vertex mien_base(int vertex) {
    mien_vertex base;
    base.position = mien_base_value(0U, 3U, vertex).xyz;
    base.normal = mien_base_value(1U, 3U, vertex).xyz;
    base.tangent = mien_base_value(2U, 4U, vertex);
    base.texcoord = mien_base_value(3U, 2U, vertex).xy;
    base.color = mien_base_value(4U, 4U, vertex);
    return base;
}

// One component of one vertex's deltas, for each target of a group.
vec4 mien_group_numbers(uint at, uint rows, uint width) {
    uint first = mien_word(at);
    uint second = 0U;
    if (rows > 1U) {
        second = mien_word(at + MIEN_LANES);
    }
    vec4 numbers;
    if (width == 0U) {
        numbers = vec4(ivec4(uvec4(first << 24U, first << 16U, first << 8U, first)) >> 24);
    } else if (width == 1U) {
        numbers = vec4(ivec4(uvec4(first << 16U, first, second << 16U, second)) >> 16);
    } else {
        uvec4 words = uvec4(first, second, 0U, 0U);
        if (rows > 2U) {
            words.z = mien_word(at + 2U * MIEN_LANES);
        }
        if (rows > 3U) {
            words.w = mien_word(at + 3U * MIEN_LANES);
        }
        numbers = uintBitsToFloat(words);
    }
    return numbers;
}

float mien_factor(uint at, uint kind) {
    vec4 factors = mien_pose_floats(at);
    return kind == 1U ? factors.y : kind == 2U ? factors.z : kind == 3U ? factors.w : factors.x;
}

// Adds the group at `at` to `sum`, and moves on to the next.
void mien_add_group(inout uint at, inout vec4 sum, uint components, uint lane, uint factors_start,
                    uint kind) {
    uint head = mien_word(at);
    uint rows = ((head >> MIEN_GROUP_ROWS_SHIFT) & 3U) + 1U;
    uint width = head >> MIEN_GROUP_WIDTH_SHIFT;
    vec4 factors = vec4(mien_factor(factors_start + (head & MIEN_GROUP_TARGET_MASK), kind),
                        mien_factor(factors_start + mien_word(at + 1U), kind),
                        mien_factor(factors_start + mien_word(at + 2U), kind),
                        mien_factor(factors_start + mien_word(at + 3U), kind));
    uint first = at + MIEN_GROUP_SLOTS + lane;
    uint stride = rows * MIEN_LANES;
    if (factors.x != 0.0 || factors.y != 0.0 || factors.z != 0.0 || factors.w != 0.0) {
        sum.x += dot(factors, mien_group_numbers(first, rows, width));
        sum.y += dot(factors, mien_group_numbers(first + stride, rows, width));
        if (components > 2U) {
            sum.z += dot(factors, mien_group_numbers(first + 2U * stride, rows, width));
        }
        if (components > 3U) {
            sum.w += dot(factors, mien_group_numbers(first + 3U * stride, rows, width));
        }
    }
    at += MIEN_GROUP_SLOTS + components * stride;
}

vec4 mien_delta(uint kind, uint components, int vertex, uint factors_start) {
    vec4 sum = vec4(0.0, 0.0, 0.0, 0.0);
    uint table = mien_word(MIEN_WORD_TABLES + kind);
    if (table != 0U) {
        uint block = uint(vertex) / MIEN_LANES;
        uint lane = uint(vertex) % MIEN_LANES;
        uint at = mien_word(table + block);
        uint end = mien_word(table + block + 1U);
        // Two groups a turn, because llvmpipe ends a shader's loops after 65,535 turns in all.
        while (at < end) {
            mien_add_group(at, sum, components, lane, factors_start, kind);
            if (at < end) {
                mien_add_group(at, sum, components, lane, factors_start, kind);
            }
        }
    }
    return sum;
}

mien_vertex mien_morph(mien_vertex base, int vertex, int instance) {
    uint start = mien_instance_start(instance);
    mien_vertex result = base;
    result.position += mien_delta(0U, 3U, vertex, start + 1U).xyz;
    result.normal += mien_delta(1U, 3U, vertex, start + 1U).xyz;
    result.tangent += mien_delta(2U, 3U, vertex, start + 1U);
    result.texcoord += mien_delta(3U, 2U, vertex, start + 1U).xy;
    result.color += mien_delta(4U, 4U, vertex, start + mien_pose_texel(0U).y);
    return result;
}

mien_matrix mien_read_matrix(uint at, float weight) {
    mien_matrix result;
    result.x = weight * mien_pose_floats(at);
    result.y = weight * mien_pose_floats(at + 1U);
    result.z = weight * mien_pose_floats(at + 2U);
    return result;
}

// The blend of a vertex's joints or, with no skin, the job's transform.
mien_matrix mien_vertex_matrix(int vertex, int instance) {
    uint start = mien_instance_start(instance);
    uint matrices = start + mien_pose_texel(0U).z;
    bool skinned = mien_pose_texel(start).x != 0U;
    mien_matrix sum = mien_read_matrix(matrices, skinned ? 0.0 : 1.0);
    uint words = skinned ? 2U * mien_word(MIEN_WORD_INFLUENCES) : 0U;
    uint first = mien_word(MIEN_WORD_SKIN) + uint(vertex) * words;
    for (uint at = first; at < first + words; at += 2U) {
        // By its bits, because a GPU takes a denormal for 0.
        uint weight = mien_word(at + 1U);
        if (weight == 0U) {
            break;
        }
        mien_matrix joint =
            mien_read_matrix(matrices + 3U * mien_word(at), uintBitsToFloat(weight));
        sum.x += joint.x;
        sum.y += joint.y;
        sum.z += joint.z;
    }
    return sum;
}

float mien_largest(vec3 value) {
    return max(abs(value.x), max(abs(value.y), abs(value.z)));
}

// Scaled first, so that the squares neither overflow nor vanish.
vec3 mien_unit(vec3 value, vec3 otherwise) {
    float largest = mien_largest(value);
    vec3 result = otherwise;
    if (largest > 1e-30 && largest < 1e37) {
        result = normalize(value / largest);
    }
    return result;
}

// With no direction left it takes the base turned, then the base as it is, then an axis.
vec3 mien_turn(uint kind, vec3 x, vec3 y, vec3 z, vec3 morphed, vec3 base) {
    float present = mien_word(MIEN_WORD_BASES + kind) != 0U ? 1.0 : 0.0;
    vec3 result = mien_unit(base, kind == 1U ? vec3(0.0, 0.0, present) : vec3(present, 0.0, 0.0));
    result = mien_unit(vec3(dot(x, base), dot(y, base), dot(z, base)), result);
    return mien_unit(vec3(dot(x, morphed), dot(y, morphed), dot(z, morphed)), result);
}

mien_vertex mien_deform(int vertex, int instance) {
    mien_vertex base = mien_base(vertex);
    mien_vertex result = mien_morph(base, vertex, instance);
    mien_matrix rows = mien_vertex_matrix(vertex, instance);
    vec4 position = vec4(result.position, 1.0);
    result.position = vec3(dot(rows.x, position), dot(rows.y, position), dot(rows.z, position));

    // The cofactors are the inverse transpose times the determinant, and exist when that is 0.
    float size =
        max(mien_largest(rows.x.xyz), max(mien_largest(rows.y.xyz), mien_largest(rows.z.xyz)));
    float scale = 1.0 / max(size, 1e-30);
    vec3 x = scale * rows.x.xyz;
    vec3 y = scale * rows.y.xyz;
    vec3 z = scale * rows.z.xyz;
    float side = dot(x, cross(y, z)) < 0.0 ? -1.0 : 1.0;
    result.normal = mien_turn(1U, side * cross(y, z), side * cross(z, x), side * cross(x, y),
                              result.normal, base.normal);
    result.tangent =
        vec4(mien_turn(2U, x, y, z, result.tangent.xyz, base.tangent.xyz), side * base.tangent.w);
    result.color = clamp(result.color, 0.0, 1.0);
    return result;
}
