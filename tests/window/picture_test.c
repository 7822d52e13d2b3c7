/* Compares five screens with the pictures in tests/window/pictures, which are at half size.
 *
 * After a change to how the window looks, renew the pictures, and look at each one before you
 * commit it:
 *
 *     ACKLAB_RENEW_PICTURES=1 build-test/window_picture_test
 *
 * A screen that fails is written to the build folder as NAME.png. */
#include <png.h>
#include <stdlib.h>

#include "base/min_max.h"
#include "gfx/picture.h"
#include "platform/file.h"
#include "window/sandbox_helpers.h"

/* Another build of FreeType shades the edges of letters differently, but puts about the same
 * amount of ink in each place. So the test compares the mean colour of each small tile. */
enum {
    WIDTH_PX = 512,
    HEIGHT_PX = 320,
    TILE_PX = 4,
    TOLERANCE = 10, /* of 255, in any channel */
};

static const char LESSON[] = SOURCE_DIR "/tests/window/lesson.json";

/* The mean of one channel over a square of pixels. */
static int mean_of(const SDL_Surface *picture, SDL_Point corner, int size_px, int channel) {
    const uint8_t *bytes = picture->pixels;
    int sum = 0;
    for (int y = corner.y; y < corner.y + size_px; y++) {
        for (int x = corner.x; x < corner.x + size_px; x++) {
            sum += bytes[y * picture->pitch + x * 4 + channel];
        }
    }
    return sum / (size_px * size_px);
}

static SDL_Surface *half_size_screen(WindowDriver *driver) {
    driver_pixel_hash(driver); /* moves the pointer out of the way */
    SDL_Surface *screen = SDL_GetWindowSurface(driver->window.sdl_window);
    SDL_Surface *half = picture_new(WIDTH_PX, HEIGHT_PX, NULL);
    assert_int_equal(SDL_SoftStretchLinear(screen, NULL, half, NULL), 0);
    return half;
}

static SDL_Surface *read_picture(const char *path) {
    png_image image = {.version = PNG_IMAGE_VERSION};
    if (!png_image_begin_read_from_file(&image, path)) {
        fail_msg("cannot read %s: %s", path, image.message);
    }
    assert_int_equal(image.width, WIDTH_PX);
    assert_int_equal(image.height, HEIGHT_PX);
    SDL_Surface *picture = picture_new(WIDTH_PX, HEIGHT_PX, NULL);
    image.format = PNG_FORMAT_BGRA;
    assert_true(png_image_finish_read(&image, NULL, picture->pixels, picture->pitch, NULL));
    return picture;
}

static void write_picture(SDL_Surface *picture, const char *path) {
    Text png = {0};
    assert_true(picture_encode(picture, &png, NULL));
    assert_true(file_replace(path, png.items, png.count, NULL));
    array_free(&png);
}

static int largest_difference(const SDL_Surface *a, const SDL_Surface *b) {
    int largest = 0;
    for (SDL_Point tile = {0, 0}; tile.y < HEIGHT_PX; tile.y += TILE_PX) {
        for (tile.x = 0; tile.x < WIDTH_PX; tile.x += TILE_PX) {
            for (int channel = 0; channel < 3; channel++) {
                const int difference =
                    abs(mean_of(a, tile, TILE_PX, channel) - mean_of(b, tile, TILE_PX, channel));
                largest = MAX(largest, difference);
            }
        }
    }
    return largest;
}

/* Closes the window. */
static void assert_matches(WindowDriver *driver, const char *name) {
    Arena arena = {0};
    const char *stored = arena_format(&arena, SOURCE_DIR "/tests/window/pictures/%s.png", name);
    SDL_Surface *screen = half_size_screen(driver);
    if (getenv("ACKLAB_RENEW_PICTURES")) {
        write_picture(screen, stored);
    }
    SDL_Surface *reference = read_picture(stored);
    const int difference = largest_difference(screen, reference);
    print_message("%s differs by at most %d of 255\n", name, difference);
    if (difference > TOLERANCE) {
        write_picture(screen, arena_format(&arena, BUILD_DIR "/%s.png", name));
    }
    SDL_FreeSurface(screen);
    SDL_FreeSurface(reference);
    arena_free(&arena);
    driver_close(driver);
    if (difference > TOLERANCE) {
        fail_msg("see %s/%s.png; picture_test.c says how to renew the stored picture", BUILD_DIR,
                 name);
    }
}

static WindowDriver open_path(const char *path) {
    WindowDriver driver = driver_open(NULL, 2 * WIDTH_PX, 2 * HEIGHT_PX);
    driver_drop(&driver, path);
    driver_wait(&driver);
    return driver;
}

static WindowDriver after_first_page(void) {
    WindowDriver driver = open_path(LESSON);
    driver_key(&driver, SDLK_END);
    driver_wait(&driver);
    return driver;
}

/* The course is the frozen one, so that editing a bundled lesson changes no picture. The screen
 * shows its path, which must be the same in every checkout. */
TEST(the_home_screen) {
    WindowDriver driver = open_path("tests/released/format-1");
    assert_matches(&driver, "home");
}

TEST(a_lesson_page) {
    WindowDriver driver = after_first_page();
    driver_key(&driver, SDLK_RETURN);
    driver_wait(&driver);
    assert_matches(&driver, "question");
}

TEST(a_message_in_motion) {
    WindowDriver driver = open_path(LESSON);
    const Playhead *playhead = &driver.app->lesson.playback.playhead;
    driver_key(&driver, SDLK_SPACE);
    for (int frames = 0;
         playhead_animation_fraction(playhead) < 0.4F || driver_metric(&driver, "events") < 8;
         frames++) {
        assert_true(frames < 1000);
        app_tick(driver.app, 1.0 / 30);
    }
    assert_matches(&driver, "motion");
}

TEST(the_sandbox) {
    WindowDriver driver = open_sandbox();
    run_to(&driver, "2s");
    assert_matches(&driver, "sandbox");
}

TEST(the_light_theme) {
    WindowDriver driver = after_first_page();
    driver_chord(&driver, KMOD_CTRL, SDLK_t);
    assert_matches(&driver, "light");
}

/* The two screens differ only in the digit in the answer box. */
TEST(one_changed_character_is_noticed) {
    WindowDriver driver = open_path(LESSON);
    driver_key(&driver, SDLK_u);
    driver_type(&driver, "1");
    SDL_Surface *before = half_size_screen(&driver);
    driver_key(&driver, SDLK_BACKSPACE);
    driver_type(&driver, "7");
    SDL_Surface *after = half_size_screen(&driver);
    print_message("one character differs by %d of 255\n", largest_difference(before, after));
    assert_true(largest_difference(before, after) > TOLERANCE);
    SDL_FreeSurface(before);
    SDL_FreeSurface(after);
    driver_close(&driver);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_home_screen),     cmocka_unit_test(a_lesson_page),
        cmocka_unit_test(a_message_in_motion), cmocka_unit_test(the_sandbox),
        cmocka_unit_test(the_light_theme),     cmocka_unit_test(one_changed_character_is_noticed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
