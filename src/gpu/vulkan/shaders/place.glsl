// Skinning, and finishing one vertex.

struct Vertex {
    vec4 values[ATTRIBUTES];
};

Vertex read_base() {
    Vertex base;
    uint start = job.base + block * values_before(PRESENT, ATTRIBUTES) * VULKAN_BLOCK + lane;
    UNROLL(a, ATTRIBUTES) {
        base.values[a] = vec4(0.0);
        UNROLL(c, 4u) if (has(WRITTEN, a) && c < width(a)) {
            uint column = values_before(PRESENT, a) + c;
            base.values[a][c] = uintBitsToFloat(mesh[start + column * VULKAN_BLOCK]);
        }
    }
    return base;
}

// The rows of the vertex's matrix in each instance of a round.
mat3x4 matrices[ROUND];

void add_influence(uint first, uint joint, float weight, float weight_without_skin) {
    UNROLL(i, ROUND) {
        uint slot = min(group * GROUP + first + i, job.slot_count - 1u);
        uint at = job.matrices / 4u + (slot * job.joint_count + joint) * 3u;
        bool skinned = SKINNED && (slots[first + i] & VULKAN_SLOT_SKINNED) != 0u;
        matrices[i] += (skinned ? weight : weight_without_skin) *
                       mat3x4(frame_rows[at], frame_rows[at + 1u], frame_rows[at + 2u]);
    }
}

// `skin` is where the block's influences are, and the most that one of its vertices has.
void blend_matrices(uint first, uvec2 skin) {
    UNROLL(i, ROUND) {
        matrices[i] = mat3x4(0.0);
    }
    if (!SKINNED) {
        add_influence(first, 0u, 1.0, 1.0);
    }
    for (uint i = 0u; SKINNED && i < skin.y; i++) {
        uint at = skin.x + 2u * i * VULKAN_BLOCK + lane;
        add_influence(first, mesh[at], uintBitsToFloat(mesh[at + VULKAN_BLOCK]), float(i == 0u));
    }
}

// Given a matrix's rows, those of its inverse transpose up to a positive factor, which a singular
// matrix has too. `side` is -1 if it mirrors.
mat3 normal_matrix(mat3 rows, out float side) {
    mat3 cofactors = mat3(cross(rows[1], rows[2]), cross(rows[2], rows[0]), cross(rows[0], rows[1]));
    side = dot(rows[0], cofactors[0]) < 0.0 ? -1.0 : 1.0;
    return cofactors;
}

void transform(inout Vertex vertex, mat3x4 rows) {
    float side;
    mat3 cofactors = normal_matrix(mat3(rows), side);
    vertex.values[POSITIONS].xyz = vec4(vertex.values[POSITIONS].xyz, 1.0) * rows;
    vertex.values[NORMALS].xyz = side * (vertex.values[NORMALS].xyz * cofactors);
    vertex.values[TANGENTS] =
        vec4(vertex.values[TANGENTS].xyz * mat3(rows), side * vertex.values[TANGENTS].w);
}

float largest(vec3 vector) {
    return max(max(abs(vector.x), abs(vector.y)), max(abs(vector.z), 1e-37));
}

// To a largest component of 1, in two steps that each stay within a float's range.
vec3 rescale(vec3 vector, float size) {
    precise vec3 halfway = vector * inversesqrt(size);
    precise vec3 result = halfway * inversesqrt(size);
    return result;
}

// For the few directions whose length is 0 or out of range. Like the CPU, it tries the morphed
// vector, then the base turned, then the base as it is, then an axis.
vec3 mend_direction(uint a, mat3 rows, vec3 morphed, vec3 base) {
    float size = max(largest(rows[0]), max(largest(rows[1]), largest(rows[2])));
    mat3 turn = mat3(rescale(rows[0], size), rescale(rows[1], size), rescale(rows[2], size));
    float side = 1.0;
    if (a == NORMALS) {
        turn = normal_matrix(turn, side);
    }
    [[dont_unroll]] for (uint attempt = 0u; attempt < 3u; attempt++) {
        vec3 vector = attempt == 0u ? morphed : base;
        vector = attempt < 2u ? side * (rescale(vector, largest(vector)) * turn) : vector;
        vector = rescale(vector, largest(vector));
        float square = dot(vector, vector);
        if (square > 0.5 && square < 4.0) {
            return vector * inversesqrt(square);
        }
    }
    return a == NORMALS ? vec3(0.0, 0.0, 1.0) : vec3(1.0, 0.0, 0.0);
}

Vertex finish_vertex(Vertex base, uint instance) {
    Vertex morphed = base;
    UNROLL(a, ATTRIBUTES) UNROLL(c, 4u) if (has(MOVED, a) && c < delta_width(a)) {
        morphed.values[a][c] += sums[instance * MOVED_WIDTH + deltas_before(MOVED, a) + c];
    }
    Vertex vertex = morphed;
    if (job.has_matrices != 0u) {
        transform(vertex, matrices[instance % ROUND]);
    }
    UNROLL(a, ATTRIBUTES) if (has(WRITTEN, a) && (a == NORMALS || a == TANGENTS)) {
        float square = dot(vertex.values[a].xyz, vertex.values[a].xyz);
        vertex.values[a].xyz *= inversesqrt(square);
        [[dont_flatten]] if (!(square > 1e-30 && square < 1e30)) {
            mat3 rows = job.has_matrices != 0u ? mat3(matrices[instance % ROUND]) : mat3(1.0);
            vertex.values[a].xyz = mend_direction(a, rows, morphed.values[a].xyz, base.values[a].xyz);
        }
    }
    vertex.values[COLORS] = clamp(vertex.values[COLORS], 0.0, 1.0);
    return vertex;
}
