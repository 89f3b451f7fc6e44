#include "viewer/render/caption.h"

enum { SMALLEST_TEXT = 8, MARGIN = 3 };

void typeface_open(typeface *type, const mien_model *model, bool quiet) {
    *type = (typeface){0};
    if (FT_Init_FreeType(&type->library) != 0) {
        return;
    }
    font_choice fonts = {0};
    fonts_want_names(&fonts, model);
    fonts_choose(&fonts, quiet);
    for (const font_file *file = fonts.files; file < fonts.files + fonts.count; file++) {
        if (FT_New_Face(type->library, file->path, file->index, &type->faces[type->count]) == 0) {
            type->count++;
        }
    }
    fonts_close(&fonts);
}

void typeface_close(typeface *type) {
    FT_Done_FreeType(type->library);
}

/* From the first font that has it; NULL if there is no font at all. */
static FT_GlyphSlot load_glyph(const typeface *type, uint32_t character, int size) {
    for (size_t i = 0; i < type->count; i++) {
        FT_Face face = type->faces[i];
        if ((FT_Get_Char_Index(face, character) || i + 1 == type->count) &&
            FT_Set_Pixel_Sizes(face, 0, (FT_UInt)size) == 0 &&
            FT_Load_Char(face, character,
                         FT_LOAD_RENDER | FT_LOAD_TARGET_LIGHT | FT_LOAD_NO_BITMAP) == 0) {
            return face->glyph;
        }
    }
    return NULL;
}

static void draw_glyph(const picture *strip, FT_GlyphSlot glyph, int left, int baseline) {
    static const uint8_t ink[3] = {236, 238, 242};
    const FT_Bitmap *bitmap = &glyph->bitmap;
    for (int y = 0; y < (int)bitmap->rows; y++) {
        for (int x = 0; x < (int)bitmap->width; x++) {
            picture_cover(strip, left + glyph->bitmap_left + x, baseline - glyph->bitmap_top + y,
                          ink, bitmap->buffer[y * bitmap->pitch + x]);
        }
    }
}

/* Returns where the text ends. Without a strip, it only measures. */
static int set_line(const typeface *type, const picture *strip, const char *text, int size,
                    int left) {
    while (*text) {
        FT_GlyphSlot glyph = load_glyph(type, next_character(&text), size);
        if (glyph && strip) {
            draw_glyph(strip, glyph, left, strip->height / 2 + size * 3 / 8);
        }
        left += glyph ? (int)((glyph->advance.x + 32) / 64) : 0;
    }
    return left;
}

void draw_caption(const typeface *type, const picture *strip, const char *text) {
    picture_fill(strip, (const uint8_t[]){22, 24, 29}, 215);
    int size = strip->height * 5 / 8 + 1, width;
    do {
        width = set_line(type, NULL, text, --size, 0);
    } while (width > strip->width - 2 * MARGIN && size > SMALLEST_TEXT);
    set_line(type, strip, text, size,
             width < strip->width ? (strip->width - width) / 2 : strip->width - width - MARGIN);
}
