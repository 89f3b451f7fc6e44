out vec4 pixel;

void main() {
    pixel = vec4(1, 0.78, 0.2, 1);
}
