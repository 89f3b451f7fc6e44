/* A small glTF file to draw: a square that faces +z, with no normals. Its target "wide" doubles its
 * width, "tall" doubles its height, and the clips "grow" and "shrink" take "wide" to 1 and to 0. */
#ifndef MIEN_TESTS_VIEWER_QUAD_H
#define MIEN_TESTS_VIEWER_QUAD_H

/* Pieces of JSON; NULL gives the default. */
typedef struct quad {
    const char *material; /* plain red */
    const char *image;    /* the file of texture 0 */
    const char *names;    /* of the two targets */
    const char *nodes;    /* one with the mesh; the scene holds node 0 */
    const char *extra;    /* members at the top level, each followed by a comma */
} quad;

/* Also writes quad.bin. */
void write_quad(const char *name, quad shape);

/* Only quad.bin, for a square of this half-width. */
void write_quad_buffer(float size);

#endif
