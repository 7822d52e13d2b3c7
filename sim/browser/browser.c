#include "browser/browser.h"

#include "base/memory.h"
#include "base/min_max.h"
#include "browser/address.h"
#include "browser/elements.h"
#include "gfx/picture.h"
#include "platform/folders.h"
#include "platform/main_loop.h"
#include "platform/web/page.h"
#include "tutor/progress/progress_merge.h"
#include "window/app/open.h"
#include "window/app/recovery.h"

enum {
    WORK_MS = 10,          /* long work may use this much of a frame; the rest is for drawing */
    LONGEST_TICK_MS = 100, /* after a stall, playback goes on from where it was */
};

/* A finger drags a step only by its left end. Elsewhere on it, the finger scrolls. */
#define GRIP_WIDTH 40.0F

/* A page has one of these, for as long as it is open. */
static struct {
    App *app;
    Arena paths;
    SDL_Surface *picture;
    uint32_t *rgba; /* the same pixels as the canvas has */
    bool stale;     /* the picture is out of date */
    bool changed;   /* an action may have changed which controls there are */
    bool idle;
    uint64_t frame_ms;
    Text elements;
} browser;

/* The canvas wants red and blue the other way round. Returns whether any pixel has changed. */
static bool convert_pixels(const uint32_t *restrict drawn, uint32_t *restrict rgba, int count) {
    uint32_t difference = 0;
    for (int x = 0; x < count; x++) {
        const uint32_t pixel =
            0xff000000 | (drawn[x] & 0xff) << 16 | (drawn[x] & 0xff00) | (drawn[x] >> 16 & 0xff);
        difference |= pixel ^ rgba[x];
        rgba[x] = pixel;
    }
    return difference != 0;
}

/* Copying to the canvas is slow, so the page gets only the strips of rows that have changed. */
static void show_picture(void) {
    const SDL_Surface *picture = browser.picture;
    int top = 0;
    for (int y = 0; y <= picture->h; y++) {
        const ptrdiff_t start = (ptrdiff_t)y * picture->w;
        if (y == picture->h || !convert_pixels((uint32_t *)picture->pixels + start,
                                               browser.rgba + start, picture->w)) {
            if (top < y) {
                page_show_pixels(browser.rgba, picture->w, picture->h, top, y);
            }
            top = y + 1;
        }
    }
}

static void show_state(App *app) {
    const PlayerView *view = shown_session(app)->playback.player_view;
    page_show_state(view ? ui_format(&app->ui, "%s - acklab", view->lesson->title) : "acklab",
                    address_of_screen(app), app->full_screen);
}

/* The page keeps each opened or saved file in a numbered folder, which means nothing to the user.
 */
static void hide_page_folders(Text *text) {
    static const char *const FOLDERS[] = {"/opened/", "/downloads/"};
    for (size_t i = 0; i < COUNT_OF(FOLDERS) && text->count; i++) {
        for (char *start = text->items; (start = strstr(start, FOLDERS[i]));) {
            const char *number = start + strlen(FOLDERS[i]);
            const char *end = number + strspn(number, "0123456789");
            if (end > number && *end == '/') {
                const char *name = end + 1;
                memmove(start, name, strlen(name) + 1);
                text->count = (uint32_t)strlen(text->items);
            } else {
                start++;
            }
        }
    }
}

static void draw(void) {
    Overlay *overlay = &browser.app->overlay;
    hide_page_folders(&overlay->notice);
    hide_page_folders(&overlay->title);
    hide_page_folders(&overlay->body);
    browser.stale = app_draw(browser.app, browser.picture);
    browser.changed = false;
}

static LoopRequest step(void *context) {
    App *app = context;
    const uint64_t now_ms = SDL_GetTicks64();
    const uint64_t passed_ms = browser.idle ? 0 : MIN(now_ms - browser.frame_ms, LONGEST_TICK_MS);
    browser.frame_ms = now_ms;
    if (browser.stale || app_busy(app)) {
        app_tick(app, (double)passed_ms / 1000);
        while (app_working(app) && SDL_GetTicks64() < now_ms + WORK_MS) {
            app_tick(app, 0);
        }
        draw();
        show_picture();
        show_state(app);
        /* Such a file is written once more, when its recorded answers are up to date. */
        if (!app->editor || !app->editor->document.saved_stale_answers) {
            page_start_downloads();
        }
    }
    browser.idle = !browser.stale && !app_busy(app);
    return browser.idle ? LOOP_IDLE : LOOP_NEXT_FRAME;
}

/* Input is looked up in the latest picture, so that must show what earlier input has done. */
static App *before_input(void) {
    if (browser.changed) {
        app_tick(browser.app, 0);
        draw();
    }
    browser.stale = true;
    return browser.app;
}

static const char *progress_path(App *app) {
    return path_join(&app->ui.frame, app->setup.data, "progress.json");
}

static void after_input(App *app) {
    const int verb = app->for_browser.verb;
    app->for_browser = (Action){0};
    if (verb == ACTION_SHARE) {
        address_share(app);
    } else if (verb == ACTION_IMPORT_PROGRESS) {
        page_pick(PICK_PROGRESS);
    } else if (verb == ACTION_OPEN_FOLDER) {
        page_pick(PICK_FOLDER);
    }
    browser.changed = true;
    show_state(app);
}

bool browser_start(const char *data_folder, const char *course) {
    const AppSetup setup = {share_folder(&browser.paths), arena_string(&browser.paths, data_folder),
                            (uint64_t)clock_now()};
    browser.app = app_new(setup, NULL);
    if (!browser.app) {
        return false;
    }
    fonts_set_fallback(browser.app->ui.fonts, page_draw_text);
    browser.app->ui.in_browser = true;
    app_use_folder(browser.app, *course ? course : NULL);
    main_loop_run(step, browser.app);
    return true;
}

void browser_offer_recovery(void) {
    const Editor *editor = browser.app->editor;
    if (!editor || !document_edited(&editor->document)) {
        app_offer_recovery(browser.app);
        browser.stale = true;
    }
}

void browser_resize(int width_px, int height_px, float pixel_ratio) {
    const SDL_Surface *old = browser.picture;
    if (old && old->w == width_px && old->h == height_px &&
        browser.app->pixel_ratio == pixel_ratio) {
        return;
    }
    SDL_FreeSurface(browser.picture);
    free(browser.rgba);
    browser.picture = picture_new(width_px, height_px, NULL);
    browser.rgba = memory_new((size_t)width_px * (size_t)height_px * sizeof *browser.rgba);
    browser.app->pixel_ratio = pixel_ratio;
    browser.stale = browser.changed = true;
}

void browser_set_full_screen(bool full_screen) {
    browser.app->full_screen = full_screen;
    browser.stale = true;
}

void browser_notice(const char *text) {
    overlay_notice(&browser.app->overlay, "%s", text);
}

static void move_pointer(App *app, int x_px, int y_px) {
    Ui *ui = &app->ui;
    const Action hovered = ui->hovered;
    const bool pointing = ui->pointing;
    app_event(app, &(SDL_Event){.motion = {.type = SDL_MOUSEMOTION, .x = x_px, .y = y_px}});
    browser.stale |= !pointing || ui->pressing || !action_equal(hovered, ui->hovered);
}

void browser_pointer(PointerEvent event, int x_px, int y_px) {
    if (event == POINTER_MOVE) {
        move_pointer(browser.app, x_px, y_px);
    } else if (event == POINTER_LEAVE) {
        browser.app->ui.pointing = browser.app->ui.pressing = false;
        browser.stale = true;
    } else {
        const bool press = event == POINTER_PRESS;
        App *app = before_input();
        app_event(app, &(SDL_Event){.button = {press ? SDL_MOUSEBUTTONDOWN : SDL_MOUSEBUTTONUP,
                                               .button = SDL_BUTTON_LEFT, .state = press, .x = x_px,
                                               .y = y_px}});
        after_input(app);
        browser.changed = !press;
    }
}

bool browser_is_dragging(void) {
    const Ui *ui = &browser.app->ui;
    const RegionKind kind = ui->pressed.kind;
    const bool on_grip =
        (float)(ui->pointer.x - ui->pressed.box.x) < GRIP_WIDTH * ui->canvas.view.scale;
    return ui->pressing && (kind == REGION_SLIDER || kind == REGION_SCROLLBAR ||
                            (kind == REGION_DRAG_HANDLE && on_grip));
}

void browser_scroll(int x_px, int y_px, float right_px, float down_px) {
    Ui *ui = &before_input()->ui;
    const float notch_px = WHEEL_NOTCH * ui->canvas.view.scale;
    const bool pointing = ui->pointing;
    ui->pointer = (SDL_Point){x_px, y_px};
    ui->pointing = true;
    ui_wheel(ui, (Point){right_px / notch_px, -down_px / notch_px});
    ui->pointing = pointing;
}

void browser_key(int keycode, int modifiers, bool repeat, const char *text) {
    App *app = before_input();
    const SDL_Keysym key = {.sym = keycode, .mod = (Uint16)modifiers};
    app_event(app, &(SDL_Event){.key = {SDL_KEYDOWN, .repeat = repeat, .keysym = key}});
    if (*text) {
        SDL_Event typed = {.type = SDL_TEXTINPUT};
        SDL_utf8strlcpy(typed.text.text, text, sizeof typed.text.text);
        app_event(app, &typed);
    }
    app_event(app, &(SDL_Event){.type = SDL_KEYUP});
    after_input(app);
}

void browser_set_field(const char *text) {
    App *app = before_input();
    LessonSession *session = app_session(app);
    if (app->overlay.dialog == DIALOG_PROMPT) {
        app->overlay.answer.all_selected = true;
        textbox_insert(&app->overlay.answer, text);
        text_clear(&app->overlay.error);
    } else if (session_wants_number(session) && !text[strspn(text, "0123456789.,")]) {
        session->number.all_selected = true;
        session_type_number(session, text);
    }
    after_input(app);
}

const char *browser_elements(void) {
    text_clear(&browser.elements);
    elements_describe(browser.app, &browser.elements);
    return text_string(&browser.elements);
}

void browser_focus(const char *id) {
    Ui *ui = &before_input()->ui;
    const Region *region = elements_find(ui, id);
    ui->focused = (Action){0};
    if (region) {
        ui->pointing = false;
        ui_focus(ui, region);
    }
}

void browser_activate(const char *id) {
    App *app = before_input();
    const Region *region = elements_find(&app->ui, id);
    if (region) {
        app_act(app, region->action);
    }
    after_input(app);
}

void browser_open_path(const char *path) {
    Arena arena = {0};
    const Json *json = path_kind(path) == PATH_FILE ? json_load(QUIET_READER(&arena), path) : NULL;
    const bool is_progress = json_get(json, "entries") && !json_get(json, "scenario");
    arena_free(&arena);
    if (is_progress) {
        browser_import_progress(path);
    } else {
        app_open_path(before_input(), path);
        after_input(browser.app);
    }
}

void browser_reload_data(void) {
    App *app = before_input();
    Problems problems = {0};
    app->preferences = preferences_load(app->setup.data, &problems);
    problems_free(&problems);
    progress_refresh(app->progress);
    app->home.reviewed_at = 0;
}

void browser_merge_progress(const char *path) {
    uint32_t added = 0;
    progress_merge_file(progress_path(browser.app), path, &added, NULL);
    browser_reload_data();
}

void browser_import_progress(const char *path) {
    App *app = before_input();
    Problems problems = {0};
    uint32_t added = 0;
    overlay_close(&app->overlay);
    if (progress_merge_file(progress_path(app), path, &added, &problems)) {
        browser_reload_data();
        overlay_notice(&app->overlay, "Your progress is imported. New entries: %u.", added);
    } else {
        overlay_problems(&app->overlay, "This progress file cannot be imported", &problems);
    }
    problems_free(&problems);
    after_input(app);
}

/* Returns whether the screen was free to change. */
static bool arrived(bool was_free) {
    browser.stale = true;
    after_input(browser.app);
    return was_free;
}

bool browser_go_home(void) {
    const bool is_free = address_leave_screen(browser.app);
    if (is_free) {
        session_close(&browser.app->lesson);
    }
    return arrived(is_free);
}

bool browser_go_to_sandbox(void) {
    if (!browser.app->editor) {
        app_act(browser.app, action_of(ACTION_OPEN_EDITOR, 0));
    }
    return arrived(true);
}

bool browser_go_to_lesson(const char *id, int page) {
    const bool is_free = address_leave_screen(browser.app);
    if (is_free) {
        address_open_lesson(browser.app, id, page);
    }
    return arrived(is_free);
}

bool browser_go_to_shared_lesson(const char *path, int page) {
    const bool is_free = address_leave_screen(browser.app);
    if (is_free) {
        address_open_shared_lesson(browser.app, path, page);
    }
    return arrived(is_free);
}

bool browser_go_to_shared_moment(const char *path, double event, double at_us) {
    const bool is_free = address_leave_screen(browser.app);
    if (is_free) {
        address_open_shared_moment(browser.app, path,
                                   (PlayPosition){(EventNumber)event, (Micros)at_us});
    }
    return arrived(is_free);
}
