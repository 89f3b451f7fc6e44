/* Prints the Direct3D 11 library's shader. */
#include <mien/d3d11.h>

#include <stdio.h>

int main(void) {
    return puts(mien_d3d11_shader()) < 0;
}
