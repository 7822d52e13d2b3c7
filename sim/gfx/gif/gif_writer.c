#include "gfx/gif/gif_writer.h"

#include <gif_lib.h>

#include "base/memory.h"
#include "base/min_max.h"
#include "gfx/gif/color_table.h"

#define RGB_BITS 0xffffffU
#define NO_COLOR UINT32_MAX

enum {
    UNCHANGED = 0, /* the transparent entry of each frame's colours */
    LONGEST_DURATION_CS = UINT16_MAX,
};

struct GifWriter {
    GifFileType *file; /* NULL once it is closed */
    Text bytes;
    int width_px;
    int height_px;
    uint32_t *previous; /* the latest picture */

    /* A frame waits here until the next change, because the file gives its duration first. */
    SDL_Rect changed;
    ColorTable colors;
    GifPixelType *entries; /* for the pixels of `changed`, row by row */
    int duration_cs;
};

static int append_bytes(GifFileType *file, const GifByteType *bytes, int size_bytes) {
    GifWriter *writer = file->UserData;
    text_add_bytes(&writer->bytes, (const char *)bytes, (size_t)size_bytes);
    return size_bytes;
}

static bool report_error(int error, Problems *problems) {
    return problem_add(problems, "%s", GifErrorString(error));
}

/* Viewers loop a file that has this block, whose count of 0 means forever. */
static bool write_header(GifWriter *writer) {
    static const char APPLICATION[] = "NETSCAPE2.0";
    static const GifByteType LOOP_COUNT[] = {1, 0, 0};
    GifFileType *file = writer->file;
    EGifSetGifVersion(file, true);
    return EGifPutScreenDesc(file, writer->width_px, writer->height_px, 8, 0, NULL) &&
           EGifPutExtensionLeader(file, APPLICATION_EXT_FUNC_CODE) &&
           EGifPutExtensionBlock(file, sizeof APPLICATION - 1, APPLICATION) &&
           EGifPutExtensionBlock(file, sizeof LOOP_COUNT, LOOP_COUNT) &&
           EGifPutExtensionTrailer(file);
}

GifWriter *gif_writer_new(int width_px, int height_px, Problems *problems) {
    const size_t pixels = (size_t)width_px * (size_t)height_px;
    GifWriter *writer = memory_new(sizeof *writer);
    *writer = (GifWriter){.width_px = width_px,
                          .height_px = height_px,
                          .previous = memory_new(pixels * sizeof *writer->previous),
                          .entries = memory_new(pixels)};
    memset(writer->previous, 0xff, pixels * sizeof *writer->previous);
    int error = 0;
    writer->file = EGifOpen(writer, append_bytes, &error);
    if (!writer->file || !write_header(writer)) {
        report_error(writer->file ? writer->file->Error : error, problems);
        gif_writer_free(writer);
        return NULL;
    }
    return writer;
}

void gif_writer_free(GifWriter *writer) {
    if (writer) {
        if (writer->file) {
            EGifCloseFile(writer->file, NULL);
        }
        array_free(&writer->bytes);
        color_table_free(&writer->colors);
        free(writer->previous);
        free(writer->entries);
        free(writer);
    }
}

static bool write_waiting_frame(GifWriter *writer, Problems *problems) {
    GifColorType colors[MAX_TABLE_COLORS + 1] = {{0}};
    for (uint32_t i = 0; i < writer->colors.entry_count; i++) {
        const uint32_t rgb = writer->colors.entries[i];
        colors[i + 1] = (GifColorType){(uint8_t)(rgb >> 16), (uint8_t)(rgb >> 8), (uint8_t)rgb};
    }
    const int bits = GifBitSize((int)writer->colors.entry_count + 1);
    const ColorMapObject map = {.ColorCount = 1 << bits, .BitsPerPixel = bits, .Colors = colors};
    const GraphicsControlBlock control = {.DisposalMode = DISPOSE_DO_NOT,
                                          .DelayTime =
                                              MIN(writer->duration_cs, LONGEST_DURATION_CS),
                                          .TransparentColor = UNCHANGED};
    GifByteType extension[4];
    const int extension_bytes = (int)EGifGCBToExtension(&control, extension);
    const SDL_Rect rect = writer->changed;
    GifFileType *file = writer->file;
    return (EGifPutExtension(file, GRAPHICS_EXT_FUNC_CODE, extension_bytes, extension) &&
            EGifPutImageDesc(file, rect.x, rect.y, rect.w, rect.h, false, &map) &&
            EGifPutLine(file, writer->entries, rect.w * rect.h)) ||
           report_error(file->Error, problems);
}

static const uint32_t *row_of(const SDL_Surface *picture, int y) {
    return (const uint32_t *)((const uint8_t *)picture->pixels + (ptrdiff_t)y * picture->pitch);
}

static uint32_t *previous_row(const GifWriter *writer, int y) {
    return writer->previous + (ptrdiff_t)y * writer->width_px;
}

/* No pixel equals NO_COLOR, so the first picture differs everywhere. */
static bool differs(uint32_t pixel, uint32_t previous) {
    return (pixel & RGB_BITS) != previous;
}

static SDL_Rect find_change(const GifWriter *writer, const SDL_Surface *picture) {
    SDL_Rect all = {0};
    for (int y = 0; y < writer->height_px; y++) {
        const uint32_t *row = row_of(picture, y);
        const uint32_t *previous = previous_row(writer, y);
        if (memcmp(row, previous, (size_t)writer->width_px * sizeof *row) == 0) {
            continue;
        }
        int left = 0;
        int right = writer->width_px;
        while (left < right && !differs(row[left], previous[left])) {
            left++;
        }
        while (left < right && !differs(row[right - 1], previous[right - 1])) {
            right--;
        }
        SDL_UnionRect(&(SDL_Rect){left, y, right - left, 1}, &all, &all);
    }
    return all;
}

/* A pixel is in a flat area if it has the colour of its neighbours above and to the left. */
static void count_colors(GifWriter *writer, const SDL_Surface *picture) {
    const SDL_Rect rect = writer->changed;
    UsedColor *color = &(UsedColor){.rgb = NO_COLOR};
    for (int y = rect.y; y < rect.y + rect.h; y++) {
        const uint32_t *row = row_of(picture, y);
        const uint32_t *above = row_of(picture, MAX(y - 1, 0));
        const uint32_t *previous = previous_row(writer, y);
        for (int x = rect.x; x < rect.x + rect.w; x++) {
            if (differs(row[x], previous[x])) {
                const uint32_t rgb = row[x] & RGB_BITS;
                const int left = MAX(x - 1, 0);
                color = color->rgb == rgb ? color : color_table_use(&writer->colors, rgb);
                color->pixels++;
                color->flat |= row[x] == row[left] && row[x] == above[x] && row[x] == above[left];
            }
        }
    }
}

static void take_pixels(GifWriter *writer, const SDL_Surface *picture) {
    const SDL_Rect rect = writer->changed;
    const UsedColor *color = &(UsedColor){.rgb = NO_COLOR};
    GifPixelType *entry = writer->entries;
    memset(entry, UNCHANGED, (size_t)rect.w * (size_t)rect.h);
    for (int y = rect.y; y < rect.y + rect.h; y++) {
        const uint32_t *row = row_of(picture, y);
        uint32_t *previous = previous_row(writer, y);
        for (int x = rect.x; x < rect.x + rect.w; x++, entry++) {
            if (differs(row[x], previous[x])) {
                const uint32_t rgb = previous[x] = row[x] & RGB_BITS;
                color = color->rgb == rgb ? color : color_table_use(&writer->colors, rgb);
                *entry = (GifPixelType)(color->entry + 1);
            }
        }
    }
}

bool gif_writer_add(GifWriter *writer, const SDL_Surface *picture, int duration_cs,
                    Problems *problems) {
    const SDL_Rect changed = find_change(writer, picture);
    if (SDL_RectEmpty(&changed)) {
        writer->duration_cs += duration_cs;
        return true;
    }
    if (!SDL_RectEmpty(&writer->changed) && !write_waiting_frame(writer, problems)) {
        return false;
    }
    writer->changed = changed;
    writer->duration_cs = duration_cs;
    color_table_free(&writer->colors);
    count_colors(writer, picture);
    color_table_choose(&writer->colors);
    take_pixels(writer, picture);
    return true;
}

bool gif_writer_finish(GifWriter *writer, Text *out, Problems *problems) {
    if (!write_waiting_frame(writer, problems)) {
        return false;
    }
    int error = 0;
    const bool closed = EGifCloseFile(writer->file, &error);
    writer->file = NULL;
    array_free(out);
    *out = writer->bytes;
    writer->bytes = (Text){0};
    return closed || report_error(error, problems);
}
