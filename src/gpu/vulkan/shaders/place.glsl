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

void transform(inout Vertex vertex, mat3x4 rows) {
    vec3 x = rows[0].xyz, y = rows[1].xyz, z = rows[2].xyz;
    mat3 cofactors = mat3(cross(y, z), cross(z, x), cross(x, y));
    float side = dot(x, cofactors[0]) < 0.0 ? -1.0 : 1.0;
    vertex.values[POSITIONS].xyz = vec4(vertex.values[POSITIONS].xyz, 1.0) * rows;
    vertex.values[NORMALS].xyz = side * (vertex.values[NORMALS].xyz * cofactors);
    vertex.values[TANGENTS] =
        vec4(vertex.values[TANGENTS].xyz * mat3(x, y, z), side * vertex.values[TANGENTS].w);
}

vec3 unit(vec3 vector, vec3 fallback) {
    float square = dot(vector, vector);
    return square > 1e-30 && square < 1e38 ? vector * inversesqrt(square) : fallback;
}

Vertex finish_vertex(Vertex base, uint instance) {
    Vertex vertex = base;
    UNROLL(a, ATTRIBUTES) UNROLL(c, 4u) if (has(MOVED, a) && c < delta_width(a)) {
        vertex.values[a][c] += sums[instance * MOVED_WIDTH + deltas_before(MOVED, a) + c];
    }
    if (job.has_matrices != 0u) {
        transform(vertex, matrices[instance % ROUND]);
    }
    vertex.values[NORMALS].xyz = unit(vertex.values[NORMALS].xyz, base.values[NORMALS].xyz);
    vertex.values[TANGENTS].xyz = unit(vertex.values[TANGENTS].xyz, base.values[TANGENTS].xyz);
    vertex.values[COLORS] = clamp(vertex.values[COLORS], 0.0, 1.0);
    return vertex;
}
