/* An animation is read back with giflib, and compared with the pictures that went into it. */
#include <gif_lib.h>

#include "gfx/gif/gif_writer.h"
#include "platform/file.h"
#include "testing.h"

enum {
    WIDTH = 64,
    HEIGHT = 48,
};

static GifFileType *finish_and_read(GifWriter *writer) {
    Text bytes = {0};
    assert_true(gif_writer_finish(writer, &bytes, NULL));
    assert_true(file_replace(scratch_path("a.gif"), bytes.items, bytes.count, NULL));
    array_free(&bytes);
    gif_writer_free(writer);
    GifFileType *gif = DGifOpenFileName(scratch_path("a.gif"), NULL);
    assert_non_null(gif);
    assert_int_equal(DGifSlurp(gif), GIF_OK);
    return gif;
}

static GraphicsControlBlock control_of(GifFileType *gif, int frame) {
    GraphicsControlBlock control;
    assert_int_equal(DGifSavedExtensionToGCB(gif, frame, &control), GIF_OK);
    return control;
}

/* What a viewer shows at that place once it has drawn the frames up to `last`. */
static GifColorType shown_at(GifFileType *gif, int last, SDL_Point at) {
    for (int frame = last; frame >= 0; frame--) {
        const GifImageDesc *box = &gif->SavedImages[frame].ImageDesc;
        if (SDL_PointInRect(&at, &(SDL_Rect){box->Left, box->Top, box->Width, box->Height})) {
            const int index = gif->SavedImages[frame]
                                  .RasterBits[(at.y - box->Top) * box->Width + at.x - box->Left];
            if (index != control_of(gif, frame).TransparentColor) {
                return (box->ColorMap ? box->ColorMap : gif->SColorMap)->Colors[index];
            }
        }
    }
    fail_msg("no frame draws the pixel at %d, %d", at.x, at.y);
    return (GifColorType){0};
}

static void assert_shows_picture(GifFileType *gif, int frame, const SDL_Surface *picture,
                                 int tolerance) {
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        const uint32_t wanted = ((const uint32_t *)picture->pixels)[i];
        const GifColorType shown = shown_at(gif, frame, (SDL_Point){i % WIDTH, i / WIDTH});
        assert_in_range(abs(shown.Red - (int)(wanted >> 16 & 255)), 0, tolerance);
        assert_in_range(abs(shown.Green - (int)(wanted >> 8 & 255)), 0, tolerance);
        assert_in_range(abs(shown.Blue - (int)(wanted & 255)), 0, tolerance);
    }
}

static SDL_Surface *square_at(int x) {
    SDL_Surface *picture = picture_new(WIDTH, HEIGHT, NULL);
    SDL_FillRect(picture, NULL, 0xff102030);
    SDL_FillRect(picture, &(SDL_Rect){x, 10, 8, 8}, 0xfff0a020);
    return picture;
}

TEST(a_frame_holds_only_what_has_changed_and_a_pause_adds_no_frame) {
    SDL_Surface *pictures[] = {square_at(4), square_at(20)};
    GifWriter *writer = gif_writer_new(WIDTH, HEIGHT, NULL);
    assert_true(gif_writer_add(writer, pictures[0], 4, NULL));
    assert_true(gif_writer_add(writer, pictures[0], 6, NULL));
    assert_true(gif_writer_add(writer, pictures[1], 50, NULL));
    GifFileType *gif = finish_and_read(writer);
    assert_int_equal(gif->ImageCount, 2);
    assert_int_equal(control_of(gif, 0).DelayTime, 10);
    assert_int_equal(control_of(gif, 1).DelayTime, 50);
    assert_int_equal(gif->SavedImages[1].ImageDesc.Width, 24);
    assert_int_equal(gif->SavedImages[1].ImageDesc.Height, 8);
    for (int i = 0; i < 2; i++) {
        assert_shows_picture(gif, i, pictures[i], 0);
        SDL_FreeSurface(pictures[i]);
    }
    DGifCloseFile(gif, NULL);
}

TEST(thousands_of_colours_become_near_ones) {
    SDL_Surface *picture = picture_new(WIDTH, HEIGHT, NULL);
    for (uint32_t i = 0; i < WIDTH * HEIGHT; i++) {
        ((uint32_t *)picture->pixels)[i] = 0xff000040 | i % WIDTH * 4 << 16 | i / WIDTH * 5 << 8;
    }
    GifWriter *writer = gif_writer_new(WIDTH, HEIGHT, NULL);
    assert_true(gif_writer_add(writer, picture, 4, NULL));
    GifFileType *gif = finish_and_read(writer);
    assert_shows_picture(gif, 0, picture, 24);
    SDL_FreeSurface(picture);
    DGifCloseFile(gif, NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_frame_holds_only_what_has_changed_and_a_pause_adds_no_frame),
        cmocka_unit_test(thousands_of_colours_become_near_ones),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
