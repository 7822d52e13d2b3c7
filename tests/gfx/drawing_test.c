#include <math.h>

#include "base/memory.h"
#include "gfx/label.h"
#include "gfx/picture.h"
#include "testing.h"

enum {
    SIDE_PX = 400
};

static Ui ui;
static SDL_Surface *surface;

static int open_ui(void **state __attribute__((unused))) {
    ui = (Ui){.fonts = fonts_open(SOURCE_DIR "/assets/fonts", NULL), .palette = &DARK_PALETTE};
    surface = picture_new(SIDE_PX, SIDE_PX, NULL);
    ui_begin(&ui, surface, 1);
    return !ui.fonts;
}

static int close_ui(void **state __attribute__((unused))) {
    fonts_close(ui.fonts);
    ui_free(&ui);
    SDL_FreeSurface(surface);
    return 0;
}

static const Color WHITE = {255, 255, 255, 255};

/* In whole pixels' worth. */
static double ink_within(SDL_Rect box) {
    double ink = 0;
    for (int y = box.y; y < box.y + box.h; y++) {
        for (int x = box.x; x < box.x + box.w; x++) {
            ink +=
                (((const uint32_t *)surface->pixels)[y * (surface->pitch / 4) + x] & 0xff) / 255.0;
        }
    }
    return ink;
}

static double all_ink(void) {
    return ink_within((SDL_Rect){0, 0, SIDE_PX, SIDE_PX});
}

/* As WCAG defines them. */
static double luminance(Color color) {
    const double channels[] = {color.r / 255.0, color.g / 255.0, color.b / 255.0};
    const double weights[] = {0.2126, 0.7152, 0.0722};
    double sum = 0;
    for (int i = 0; i < 3; i++) {
        const double c = channels[i];
        sum += weights[i] * (c <= 0.04045 ? c / 12.92 : pow((c + 0.055) / 1.055, 2.4));
    }
    return sum;
}

static double contrast(Color a, Color b) {
    return (fmax(luminance(a), luminance(b)) + 0.05) / (fmin(luminance(a), luminance(b)) + 0.05);
}

TEST(text_has_enough_contrast_in_both_themes) {
    const Palette *palettes[] = {&DARK_PALETTE, &LIGHT_PALETTE};
    for (size_t i = 0; i < COUNT_OF(palettes); i++) {
        const Palette *p = palettes[i];
        const Color inks[] = {p->text, p->dim, p->info, p->warning, p->good, p->harm, p->action};
        assert_true(contrast(p->amber, p->amber_ink) >= 4.5);
        for (size_t j = 0; j < COUNT_OF(inks); j++) {
            assert_true(contrast(inks[j], p->background) >= 4.5);
            assert_true(contrast(inks[j], p->panel) >= 4.5);
            assert_true(contrast(inks[j], p->card) >= 4.5);
            assert_true(contrast(inks[j], p->ink) >= 4.5);
        }
    }
}

TEST(a_smooth_disc_has_its_area) {
    canvas_fill(&ui.canvas, (Rect){50, 50, 100, 100}, 50, WHITE);
    assert_float_equal(all_ink(), M_PI * 50 * 50, 15);
}

TEST(nothing_is_drawn_outside_the_clip) {
    canvas_clip(&ui.canvas, (Rect){100, 100, 50, 50});
    canvas_stroke(&ui.canvas, (Rect){-20, 110, 900, 30}, 8, 3, WHITE);
    canvas_line(&ui.canvas, (Point){-50, -50}, (Point){500, 500}, 4, WHITE);
    canvas_arc(&ui.canvas, (Point){100, 100}, 30, 0, 1, 4, WHITE);
    label_draw(&ui, (Rect){60, 90, 300, 30}, ALIGN_LEFT, (TextStyle){FACE_BOLD, 30, WHITE},
               "Unacked");
    assert_true(all_ink() > 100);
    assert_float_equal(all_ink(), ink_within((SDL_Rect){100, 100, 50, 50}), 0.001);
}

TEST(a_long_label_shortens_to_its_room) {
    label_draw(&ui, (Rect){10, 10, 100, 30}, ALIGN_LEFT, (TextStyle){FACE_REGULAR, 15, WHITE},
               "a.name.that.is.far.too.long.for.its.card");
    assert_true(ink_within((SDL_Rect){90, 10, 20, 30}) > 0);
    assert_float_equal(all_ink(), ink_within((SDL_Rect){9, 10, 102, 30}), 0.001);
}

TEST(text_wraps_at_spaces_in_long_words_and_in_japanese) {
    const char *texts[] = {
        "The broker keeps its copy until the ack arrives, however long that takes.",
        "Averyveryveryveryveryveryveryveryveryveryveryveryverylongword",
        "ブローカーは確認応答が届くまで、メッセージのコピーを保持します。",
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        SDL_FillRect(surface, NULL, 0);
        const float height = paragraph_draw(&ui, (Rect){10, 10, 120, UNBOUNDED},
                                            (TextStyle){FACE_REGULAR, 15, WHITE}, texts[i]);
        assert_true(height > 50);
        assert_float_equal(all_ink(), ink_within((SDL_Rect){8, 8, 128, (int)height + 4}), 0.001);
    }
}

TEST(a_routing_key_has_no_ligatures) {
    const TextStyle pen = {FACE_REGULAR, 40, WHITE};
    assert_float_equal(label_width(&ui, pen, "->"),
                       label_width(&ui, pen, "-") + label_width(&ui, pen, ">"), 0.001);
}

#define DRAWING_TEST(name) cmocka_unit_test_setup_teardown(name, open_ui, close_ui)

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_has_enough_contrast_in_both_themes),
        DRAWING_TEST(a_smooth_disc_has_its_area),
        DRAWING_TEST(nothing_is_drawn_outside_the_clip),
        DRAWING_TEST(a_long_label_shortens_to_its_room),
        DRAWING_TEST(text_wraps_at_spaces_in_long_words_and_in_japanese),
        DRAWING_TEST(a_routing_key_has_no_ligatures),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
