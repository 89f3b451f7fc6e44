// Finishing one morphed vertex.

float read_base(uint column) {
    uint columns = block * values_before(PRESENT, ATTRIBUTES) + column;
    return uintBitsToFloat(mesh[job.base + columns * VULKAN_BLOCK + lane]);
}

// Multiplies by the cofactors: the inverse transpose times the determinant, which a singular matrix
// has too. Two of their columns share a factor.
vec3 turn_normal(mat3 columns, vec3 normal) {
    return cross(columns[0], normal.z * columns[1] - normal.y * columns[2]) +
           normal.x * cross(columns[1], columns[2]);
}

float find_side(mat3 columns) {
    return dot(columns[0], cross(columns[1], columns[2])) < 0.0 ? -1.0 : 1.0;
}

vec3 turn_direction(uint a, mat3 columns, vec3 direction) {
    return a == NORMALS ? turn_normal(columns, direction) : columns * direction;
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
vec3 mend_direction(uint a, mat3 columns, vec3 morphed) {
    float size = max(largest(columns[0]), max(largest(columns[1]), largest(columns[2])));
    EACH_OF_4(c, c < 3u, columns[c % 3u] = rescale(columns[c % 3u], size))
    float side = a == NORMALS ? find_side(columns) : 1.0;
    [[dont_unroll]] for (uint attempt = 0u; attempt < 3u; attempt++) {
        uint x = values_before(PRESENT, a);
        vec3 vector =
            attempt == 0u ? morphed : vec3(read_base(x), read_base(x + 1u), read_base(x + 2u));
        if (attempt < 2u) {
            vector = side * turn_direction(a, columns, rescale(vector, largest(vector)));
        }
        vector = rescale(vector, largest(vector));
        float square = dot(vector, vector);
        if (square > 0.5 && square < 4.0) {
            return vector * inversesqrt(square);
        }
    }
    return a == NORMALS ? vec3(0.0, 0.0, 1.0) : vec3(1.0, 0.0, 0.0);
}

vec3 finish_direction(uint a, vec3 morphed, mat3 columns) {
    vec3 turned = PLACED ? turn_direction(a, columns, morphed) : morphed;
    float square = dot(turned, turned);
    [[dont_flatten]] if (!(square > 1e-30 && square < 1e30)) {
        return mend_direction(a, columns, morphed);
    }
    return turned * (inversesqrt(square) * (a == NORMALS ? find_side(columns) : 1.0));
}

Vertex finish_vertex(Vertex vertex, mat3x4 rows) {
    mat4x3 matrix = transpose(rows);
    if (PLACED) {
        vec3 from = vertex.values[POSITIONS].xyz;
        vertex.values[POSITIONS].xyz =
            matrix[3] + from.x * matrix[0] + from.y * matrix[1] + from.z * matrix[2];
        vertex.values[TANGENTS].w *= find_side(mat3(matrix));
    }
    EACH_ATTRIBUTE(a, WRITTEN & (1u << NORMALS | 1u << TANGENTS),
        vertex.values[a].xyz = finish_direction(a, vertex.values[a].xyz, mat3(matrix)))
    vertex.values[COLORS] = clamp(vertex.values[COLORS], 0.0, 1.0);
    return vertex;
}
