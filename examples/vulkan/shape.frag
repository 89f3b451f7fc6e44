#version 450

layout(location = 0) in vec3 surface;
layout(location = 0) out vec4 color;

void main() {
    float light = max(dot(normalize(surface), normalize(vec3(-0.4, 0.6, 0.7))), 0.0);
    color = vec4((0.1 + 0.9 * light) * vec3(0.9, 0.45, 0.2), 1.0);
}
