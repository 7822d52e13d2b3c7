#include "window/export/export.h"

#include "base/memory.h"
#include "base/min_max.h"
#include "gfx/gif/gif_writer.h"
#include "platform/file.h"
#include "window/export/run_picture.h"
#include "window/session/actions.h"

const char *const EXPORT_ENDINGS[EXPORT_FORMAT_COUNT] = {".png", ".gif", ".mmd"};

/* In hundredths of a second, which is the unit of a GIF. */
enum {
    FRAME_CS = 4,
    QUESTION_CS = 200, /* before the answer is chosen */
    OPENING_CS = 80,
    ENDING_CS = 400,
    USUAL_LENGTH_CS = 1100,
};

/* In their order. A step waits until the session has finished the work of the one before. */
typedef enum {
    STEP_REVEAL_PAGE,
    STEP_GO_TO_MOMENT, /* this and the next are for a still picture or text */
    STEP_SAVE_STILL,
    STEP_ASK_AGAIN, /* the rest are for an animation */
    STEP_ANSWER,
    STEP_START_PLAYING,
    STEP_ADD_FRAME,
    STEP_FILE_SAVED,
} ExportStep;

struct Export {
    ExportSource source;
    ExportOptions options;
    Text path;
    ExportStep step;
    Ui ui;
    SDL_Surface *picture;
    GifWriter *gif;
    int played_cs;
    bool catching_up; /* a long run has not reached the present frame's time yet */
    bool right_options[MAX_OPTIONS];
    double right_number;
    const char *warning;
};

Export *export_new(ExportSource source, ExportOptions options, const char *path) {
    Export *export = memory_new(sizeof *export);
    *export = (Export){source, options,
                       .ui = {.fonts = source.session->ui->fonts, .palette = source.palette}};
    text_add(&export->path, path);
    return export;
}

void export_free(Export *export) {
    if (export) {
        gif_writer_free(export->gif);
        SDL_FreeSurface(export->picture);
        ui_free(&export->ui);
        array_free(&export->path);
        free(export);
    }
}

static void send(const Export *export, PlayerCommandKind kind, uint32_t index) {
    session_do(export->source.session,
               (PlayerCommand){kind, index, .number = export->right_number});
}

static void draw(Export *export) {
    Playback *playback = &export->source.session->playback;
    if (export->options.part == EXPORT_STAGE) {
        stage_picture_draw(&export->ui, playback, export->picture);
    } else if (export->options.part == EXPORT_SEQUENCE) {
        sequence_picture_draw(&export->ui, playback, export->picture, !export->gif);
    } else {
        export->source.draw_window(export->source.context, &export->ui, export->picture);
    }
}

/* Frees the bytes. */
static bool save(Export *export, bool made, Text *bytes, Problems *problems) {
    const bool saved =
        made && file_replace(text_string(&export->path), bytes->items, bytes->count, problems);
    array_free(bytes);
    export->step = STEP_FILE_SAVED;
    return saved;
}

/* Still pictures and text */

static void go_to_moment(Export *export) {
    Playback *playback = &export->source.session->playback;
    if (export->options.answers_page && export->options.part == EXPORT_SEQUENCE) {
        playhead_seek_end(&playback->playhead);
    } else if (export->options.answers_page) {
        playback_show_key(playback);
    }
}

static int still_height_px(Export *export) {
    const ExportOptions *options = &export->options;
    if (options->part != EXPORT_SEQUENCE) {
        return options->height_px;
    }
    const int needed_px =
        sequence_picture_height_px(&export->source.session->playback, options->width_px);
    const int height_px = options->may_grow
                              ? CLAMP(needed_px, options->height_px, LONGEST_PICTURE_SIDE)
                              : options->height_px;
    if (height_px < needed_px) {
        export->warning = "the diagram is too long for the picture, which has only its last rows";
    }
    return height_px;
}

static bool save_still(Export *export, Problems *problems) {
    const Playback *playback = &export->source.session->playback;
    const SequenceDiagram *sequence = &playback->summary.sequence;
    Text bytes = {0};
    if (export->options.part == EXPORT_SEQUENCE && !sequence->rows.count) {
        export->warning = "the diagram is empty, because nothing has happened at that moment";
    } else if (export->options.part == EXPORT_SEQUENCE && sequence->omitted) {
        export->warning = "the run is too long for one diagram, which leaves out its end";
    }
    if (export->options.format == EXPORT_MERMAID) {
        sequence_diagram_mermaid(sequence, playback_world(playback), &bytes);
        return save(export, true, &bytes, problems);
    }
    export->picture = picture_new(export->options.width_px, still_height_px(export), problems);
    if (!export->picture) {
        return false;
    }
    draw(export);
    return save(export, picture_encode(export->picture, &bytes, problems), &bytes, problems);
}

/* Animations */

static bool add_picture(Export *export, int duration_cs, Problems *problems) {
    if (!export->picture) {
        const ExportOptions *options = &export->options;
        export->picture = picture_new(options->width_px, options->height_px, problems);
        export->gif = gif_writer_new(options->width_px, options->height_px, problems);
    }
    if (!export->picture || !export->gif) {
        return false;
    }
    draw(export);
    return gif_writer_add(export->gif, export->picture, duration_cs, problems);
}

/* The revealed page has told the right answer. The animation begins before it is given. */
static void ask_again(Export *export, const PlayerView *view) {
    if (export->options.answers_page && view->page->question) {
        for (uint32_t i = 0; i < view->question.options.count; i++) {
            export->right_options[i] = view->question.options.items[i].chosen;
        }
        export->right_number = view->question.number;
        send(export, COMMAND_OPEN_PAGE, view->page_index);
    }
}

static bool answer(Export *export, const PlayerView *view, Problems *problems) {
    if (!export->options.answers_page || view->phase != PHASE_ASKING) {
        return true;
    }
    if (export->options.part == EXPORT_WINDOW && !add_picture(export, QUESTION_CS, problems)) {
        return false;
    }
    for (uint32_t i = 0; i < view->question.options.count; i++) {
        if (export->right_options[i]) {
            send(export, COMMAND_CHOOSE, i);
        }
    }
    if (session_wants_number(export->source.session)) {
        textbox_insert(&export->source.session->number,
                       ui_format(&export->ui, "%.15g", export->right_number));
        send(export, COMMAND_ENTER_NUMBER, 0);
    }
    return true;
}

static bool start_playing(Export *export, const PlayerView *view, Problems *problems) {
    Playback *playback = &export->source.session->playback;
    const bool waits = view->phase == PHASE_READY || view->phase == PHASE_ASKING;
    if (waits && (export->options.answers_page || view->future_hidden)) {
        const bool added = add_picture(export, OPENING_CS, problems);
        send(export, COMMAND_CONTINUE, 0);
        return added;
    }
    send(export, COMMAND_WATCH, 0);
    if (page_has_run(view->page) || view->page->challenge || view->original) {
        playhead_watch_again(&playback->playhead);
    }
    return true;
}

static bool add_frame(Export *export, Problems *problems) {
    LessonSession *session = export->source.session;
    const bool playing = session->playback.playhead.motion != PLAY_STATE_PAUSED;
    const char *limit = playback_limit(&session->playback);
    if (limit) {
        return problem_add(problems, "%s", limit);
    }
    if (playing && export->played_cs < LONGEST_ANIMATION_S * 100) {
        const bool added = add_picture(export, export->gif ? FRAME_CS : OPENING_CS, problems);
        export->played_cs += FRAME_CS;
        export->step = STEP_ADD_FRAME;
        export->catching_up = session->playback.playhead.guided.leg.by_clock;
        session_advance(session, FRAME_CS / 100.0);
        session_tick(session);
        return added;
    }
    if (playing) {
        export->warning = "the run is too long for one animation, which leaves out its end";
    } else if (export->played_cs == 0) {
        export->warning = "this page runs nothing, so its stage does not move";
    }
    Text bytes = {0};
    const bool made = add_picture(export, ENDING_CS, problems) &&
                      gif_writer_finish(export->gif, &bytes, problems);
    return save(export, made, &bytes, problems);
}

static bool take_step(Export *export, Problems *problems) {
    const PlayerView *view = export->source.session->playback.player_view;
    const bool animated = export->options.format == EXPORT_GIF;
    if (!view->runs.count && (animated || export->options.part != EXPORT_WINDOW)) {
        return problem_add(problems, "this page cannot be run");
    }
    switch (export->step++) {
    case STEP_REVEAL_PAGE:
        if (export->options.answers_page &&
            (!animated || view->page->question || view->page->challenge)) {
            send(export, COMMAND_REVEAL, 0);
        }
        export->step = animated ? STEP_ASK_AGAIN : STEP_GO_TO_MOMENT;
        return true;
    case STEP_GO_TO_MOMENT:
        go_to_moment(export);
        return true;
    case STEP_SAVE_STILL:
        return save_still(export, problems);
    case STEP_ASK_AGAIN:
        ask_again(export, view);
        return true;
    case STEP_ANSWER:
        return answer(export, view, problems);
    case STEP_START_PLAYING:
        return start_playing(export, view, problems);
    default:
        return add_frame(export, problems);
    }
}

static uint64_t events_played(const Playhead *playhead) {
    uint64_t events = 0;
    for (uint32_t i = 0; i < playhead->track_count; i++) {
        events += world_events(history_world(playhead->tracks[i].history));
    }
    return events;
}

/* No time passes while the session works, so the frames do not depend on the computer's speed. */
static bool work_or_step(Export *export, Problems *problems) {
    LessonSession *session = export->source.session;
    Playback *playback = &session->playback;
    const bool unread = export->options.part == EXPORT_SEQUENCE && playback->playhead.track_count &&
                        playback->summary.read != world_events(playback_world(playback));
    if (!export->catching_up && !unread && !playback_working(playback) &&
        !session_working(session)) {
        return take_step(export, problems);
    }
    const uint64_t events = events_played(&playback->playhead);
    session_advance(session, 0);
    session_tick(session);
    export->catching_up &= events != events_played(&playback->playhead);
    return true;
}

/* The user's own way of watching comes back after each slice. A whole scenario plays to its end. */
ExportStatus export_run_some(Export *export, Problems *problems) {
    Playback *playback = &export->source.session->playback;
    Playhead *playhead = &playback->playhead;
    const double speed = playhead->speed;
    const PanelTab tab = playback->chosen_tab;
    const bool plays_on = playback->purpose == PLAYBACK_PREVIEW && playhead->guide.holds;
    playhead->speed = GUIDED_SPEED;
    playhead->reduced_motion = false;
    if (plays_on) {
        playhead->guide.holds = playhead->guided.will_hold = false;
    }
    if (export->options.part == EXPORT_SEQUENCE) {
        playback->chosen_tab = PANEL_TAB_SEQUENCE;
    }
    const bool fine = work_or_step(export, problems);
    playhead->speed = speed;
    playhead->guide.holds |= plays_on;
    playback->chosen_tab = tab;
    return !fine ? EXPORT_FAILED : export->step == STEP_FILE_SAVED ? EXPORT_SAVED : EXPORT_WORKING;
}

float export_progress(const Export *export) {
    return MIN((float)export->played_cs / USUAL_LENGTH_CS, 0.95F);
}

const char *export_warning(const Export *export) {
    return export->warning;
}

const char *export_page_path(Arena *arena, const char *path, uint32_t page, uint32_t page_count) {
    const char *dot = strrchr(path_name(path), '.');
    const char *ending = dot ? dot : path + strlen(path);
    const int digits = (int)strlen(arena_format(arena, "%u", page_count));
    return arena_format(arena, "%.*s-%0*u%s", (int)(ending - path), path, digits, page + 1, ending);
}
