/* A shader of its own on the texture-array layout.
 *
 *   example-opengl                    opens a window
 *   example-opengl SECONDS OUT.bmp    saves that moment and ends */
#include "../shapes/shapes.h"
#include "mien/gl.h"

#include <SDL.h>
#include <epoxy/gl.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { SIDE = 640 };

static const char vertex_shader[] =
    "#version 330 core\n"
    "layout(location = 0) in vec3 base_position;\n"
    "layout(location = 1) in vec3 base_normal;\n"
    "uniform sampler2DArray deltas;\n"
    "uniform vec4 weights[1];\n"
    "out vec3 normal;\n"
    "void main() {\n"
    "    ivec3 size = textureSize(deltas, 0);\n"
    "    ivec2 texel = ivec2(gl_VertexID % size.x, gl_VertexID / size.x);\n"
    "    vec3 position = base_position;\n"
    "    normal = base_normal;\n"
    "    for (int t = 0; t < size.z / 3; t++) {\n"
    "        float weight = weights[t / 4][t % 4];\n"
    "        position += weight * texelFetch(deltas, ivec3(texel, 3 * t), 0).xyz;\n"
    "        normal += weight * texelFetch(deltas, ivec3(texel, 3 * t + 1), 0).xyz;\n"
    "    }\n"
    "    const mat3 turn = mat3(0.8, 0.168, -0.576, 0, 0.96, 0.28, 0.6, -0.224, 0.768);\n"
    "    normal = turn * normal;\n"
    "    gl_Position = vec4(turn * position * vec3(0.5, 0.5, -0.25), 1);\n"
    "}\n";

static const char fragment_shader[] =
    "#version 330 core\n"
    "in vec3 normal;\n"
    "out vec4 color;\n"
    "void main() {\n"
    "    float light = 0.6 + 0.4 * dot(normalize(normal), vec3(-0.48, 0.6, 0.64));\n"
    "    color = vec4(vec3(0.45, 0.75, 1) * light, 1);\n"
    "}\n";

static void check(bool ok, const char *message) {
    if (!ok) {
        (void)fprintf(stderr, "example-opengl: %s\n", message);
        exit(EXIT_FAILURE);
    }
}

static void attach_shader(GLuint program, GLenum stage, const char *text) {
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &text, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
}

static GLuint use_program(void) {
    GLuint program = glCreateProgram();
    attach_shader(program, GL_VERTEX_SHADER, vertex_shader);
    attach_shader(program, GL_FRAGMENT_SHADER, fragment_shader);
    glLinkProgram(program);
    glUseProgram(program);
    check(glGetError() == GL_NO_ERROR, "the shaders do not compile");
    return program;
}

static void bind_buffer(GLenum target, const void *data, size_t size) {
    GLuint buffer = 0;
    glGenBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    glBufferData(target, (GLsizeiptr)size, data, GL_STATIC_DRAW);
}

static void bind_base(const shapes *ball) {
    GLuint array = 0;
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    bind_buffer(GL_ELEMENT_ARRAY_BUFFER, ball->indices, sizeof ball->indices);
    for (GLuint i = 0; i < 2; i++) {
        bind_buffer(GL_ARRAY_BUFFER, i ? ball->normals : ball->positions, sizeof ball->normals[0]);
        glVertexAttribPointer(i, 3, GL_FLOAT, GL_FALSE, 0, NULL);
        glEnableVertexAttribArray(i);
    }
}

static void bind_deltas(const mien_mesh *mesh) {
    mien_error error;
    mien_gl *gl =
        mien_gl_create(&(mien_gl_desc){.load = (mien_gl_loader)SDL_GL_GetProcAddress}, &error);
    check(gl, error.message);
    mien_layers_size size;
    GLuint texture = mien_gl_create_layers(gl, mesh, &size, &error);
    check(texture, error.message);
    glBindTexture(GL_TEXTURE_2D_ARRAY, texture);
    mien_gl_destroy(gl);
}

static void draw(const mien_mesh *mesh, GLuint program, float seconds) {
    float weights[] = {sinf(seconds), cosf(seconds)};
    mien_job job = {.mesh = mesh, .weights = weights, .weight_count = 2};
    float vectors[4];
    mien_error error;
    check(mien_layers_pack_weights(&job, vectors, 1, &error), error.message);
    glUniform4fv(glGetUniformLocation(program, "weights"), 1, vectors);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glDrawElements(GL_TRIANGLES, SHAPE_INDICES, GL_UNSIGNED_INT, NULL);
}

static void save_picture(const char *path) {
    SDL_Surface *picture = SDL_CreateRGBSurfaceWithFormat(0, SIDE, SIDE, 24, SDL_PIXELFORMAT_RGB24);
    check(picture, SDL_GetError());
    for (int y = 0; y < SIDE; y++) {
        char *row = (char *)picture->pixels + (ptrdiff_t)y * picture->pitch;
        glReadPixels(0, SIDE - 1 - y, SIDE, 1, GL_RGB, GL_UNSIGNED_BYTE, row);
    }
    check(SDL_SaveBMP(picture, path) == 0, SDL_GetError());
    SDL_FreeSurface(picture);
}

int main(int argc, char **argv) {
    check(argc == 1 || argc == 3, "give no arguments, or SECONDS OUT.bmp");
    check(SDL_Init(SDL_INIT_VIDEO) == 0, SDL_GetError());
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_Window *window = SDL_CreateWindow("mien: OpenGL", SDL_WINDOWPOS_CENTERED,
                                          SDL_WINDOWPOS_CENTERED, SIDE, SIDE, SDL_WINDOW_OPENGL);
    SDL_GLContext context = window ? SDL_GL_CreateContext(window) : NULL;
    check(context, SDL_GetError());
    SDL_GL_SetSwapInterval(1);

    static shapes ball;
    shapes_make(&ball);
    mien_error error;
    mien_mesh *mesh = mien_mesh_create(&ball.desc, &error);
    check(mesh, error.message);
    bind_base(&ball);
    bind_deltas(mesh);
    GLuint program = use_program();
    glEnable(GL_DEPTH_TEST);
    glClearColor(0.1F, 0.1F, 0.12F, 1);

    if (argc == 3) {
        draw(mesh, program, strtof(argv[1], NULL));
        save_picture(argv[2]);
    }
    while (argc == 1 && !SDL_QuitRequested()) {
        SDL_FlushEvents(SDL_QUIT + 1, SDL_LASTEVENT);
        draw(mesh, program, (float)SDL_GetTicks() / 1000);
        SDL_GL_SwapWindow(window);
    }
    mien_mesh_destroy(mesh);
    SDL_GL_DeleteContext(context);
    SDL_Quit();
    return 0;
}
