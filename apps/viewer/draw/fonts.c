#include "viewer/draw/fonts.h"

#include "common/report.h"

#include <string.h>

uint32_t next_character(const char **text) {
    FcChar32 character;
    int length = FcUtf8ToUcs4((const FcChar8 *)*text, &character, (int)strnlen(*text, 4));
    *text += length > 0 ? length : 1;
    bool control = length <= 0 || character < ' ' || (character >= 0x7F && character < 0xA0);
    return control ? '?' : character;
}

void fonts_want(font_choice *fonts, const char *text) {
    if (!fonts->wanted) {
        fonts->wanted = FcCharSetCreate();
    }
    while (*text) {
        FcCharSetAddChar(fonts->wanted, next_character(&text));
    }
}

void fonts_want_names(font_choice *fonts, const mien_model *model) {
    const mien_model_desc *desc = mien_model_describe(model);
    size_t count;
    const mien_channel *channels = mien_model_channels(model, &count);
    for (size_t i = 0; i < count; i++) {
        fonts_want(fonts, channels[i].name);
        if (channels[i].node != MIEN_NONE && channels[i].index == 0) {
            const mien_node *node = &desc->nodes[channels[i].node];
            fonts_want(fonts, node->name);
            fonts_want(fonts, desc->groups[node->group].name);
        }
    }
    for (size_t i = 0; i < desc->clip_count; i++) {
        fonts_want(fonts, desc->clips[i].name);
    }
}

static FcFontSet *rank_fonts(FcConfig *config) {
    FcPattern *pattern = config ? FcNameParse((const FcChar8 *)"sans-serif") : NULL;
    if (!pattern) {
        return NULL;
    }
    FcResult result;
    FcConfigSubstitute(config, pattern, FcMatchPattern);
    FcDefaultSubstitute(pattern);
    FcFontSet *ranked = FcFontSort(config, pattern, FcFalse, NULL, &result);
    FcPatternDestroy(pattern);
    return ranked;
}

/* Takes the font if it has any of the missing characters, and strikes those off. */
static void consider(font_choice *fonts, const FcPattern *font, FcCharSet **missing) {
    FcCharSet *covered;
    FcChar8 *path;
    FcBool outline;
    int index;
    if (FcPatternGetCharSet(font, FC_CHARSET, 0, &covered) != FcResultMatch ||
        FcPatternGetString(font, FC_FILE, 0, &path) != FcResultMatch ||
        FcPatternGetInteger(font, FC_INDEX, 0, &index) != FcResultMatch ||
        FcPatternGetBool(font, FC_OUTLINE, 0, &outline) != FcResultMatch || !outline ||
        FcCharSetIntersectCount(covered, *missing) == 0) {
        return;
    }
    fonts->files[fonts->count++] = (font_file){(const char *)path, index};
    FcCharSet *rest = FcCharSetSubtract(*missing, covered);
    FcCharSetDestroy(*missing);
    *missing = rest;
}

void fonts_choose(font_choice *fonts, bool quiet) {
    fonts_want(fonts, "");
    for (FcChar32 character = ' '; character < 0x7F; character++) {
        FcCharSetAddChar(fonts->wanted, character);
    }
    FcCharSet *missing = FcCharSetCopy(fonts->wanted);
    fonts->config = FcInitLoadConfigAndFonts();
    fonts->ranked = rank_fonts(fonts->config);
    for (int i = 0; fonts->ranked && i < fonts->ranked->nfont && fonts->count < MOST_FONTS; i++) {
        consider(fonts, fonts->ranked->fonts[i], &missing);
    }
    if (FcCharSetCount(missing) > 0 && !quiet) {
        report_warning("no installed font has %u of the characters in these names; on Debian, "
                       "install %s",
                       FcCharSetCount(missing),
                       fonts->count ? "fonts-noto-cjk or fonts-noto-core" : "fonts-dejavu-core");
    }
    FcCharSetDestroy(missing);
}

void fonts_close(font_choice *fonts) {
    if (fonts->ranked) {
        FcFontSetDestroy(fonts->ranked);
    }
    FcCharSetDestroy(fonts->wanted);
    if (fonts->config) {
        FcConfigDestroy(fonts->config);
    }
}
