// ON_GPU is defined for the variant that morphs and skins here.

uniform mat4 view, projection;
uniform mat3x2 uv_transform;
uniform bool has_colors;
uniform int instance;

layout(location = 0) in vec3 cpu_position;
layout(location = 1) in vec3 cpu_normal;
layout(location = 3) in vec2 cpu_texcoord;
layout(location = 4) in vec4 cpu_color;
layout(location = 5) in float vertex_heat;

// Centroid sampling keeps thin triangles from reading past their corners.
centroid out vec3 normal;
centroid out vec4 tint;
centroid out float heat;
out vec3 position;
out vec2 texcoord;

void main() {
#ifdef ON_GPU
    mien_vertex posed = mien_deform(gl_VertexID, instance);
#else
    mien_vertex posed = mien_vertex(cpu_position, cpu_normal, vec4(0), cpu_texcoord, cpu_color);
#endif
    position = (view * vec4(posed.position, 1)).xyz;
    normal = mat3(view) * posed.normal;
    texcoord = uv_transform * vec3(posed.texcoord, 1);
    tint = has_colors ? posed.color : vec4(1);
    heat = vertex_heat;
    gl_Position = projection * vec4(position, 1);
}
