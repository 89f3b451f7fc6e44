#version 450

// An ordinary vertex shader: the vertices arrive deformed and in place.
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 0) out vec3 surface;

void main() {
    surface = normal;
    gl_Position = vec4(position.x / 7.5, -position.y / 4.5, 0.5 - position.z / 4.0, 1.0);
}
