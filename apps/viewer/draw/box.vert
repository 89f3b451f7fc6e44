// The 12 edges of a box, from 24 vertices.

uniform mat4 view, projection;
uniform vec3 low, high;

void main() {
    vec3 corner = vec3(gl_VertexID & 1, (gl_VertexID >> 1) & 1, (gl_VertexID >> 2) & 1);
    corner = gl_VertexID < 8 ? corner : gl_VertexID < 16 ? corner.yxz : corner.zyx;
    gl_Position = projection * view * vec4(mix(low, high, corner), 1);
}
