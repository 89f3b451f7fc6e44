in vec2 place;
out vec4 pixel;

void main() {
    float away = smoothstep(0.0, 1.7, length(place - vec2(0, 0.2)));
    pixel = vec4(mix(vec3(0.3, 0.33, 0.38), vec3(0.16, 0.175, 0.21), away), 1);
}
