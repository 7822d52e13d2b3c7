/* The top bar and the side panel of a run that is still going on. */
#include "base/min_max.h"
#include "base/text/utf8.h"
#include "window/common/scroll_area.h"
#include "window/common/style.h"
#include "window/inspector/inspector.h"
#include "window/inspector/parts.h"
#include "window/live/live_watch.h"

#define PADDING 22.0F
#define FOOTER_HEIGHT 66.0F

enum {
    OUTPUT_LINES = 8,
    LONGEST_OUTPUT_LINE_BYTES = 240,
};

const char *live_address_text(Ui *ui, const LiveWatch *watch) {
    return ui_format(ui, "amqp://guest:guest@127.0.0.1:%u/", watch->source->port);
}

void live_bar_draw(Ui *ui, const LiveWatch *watch, Rect row) {
    const Palette *palette = ui->palette;
    const PlayerView *view = watch->session->playback.player_view;
    const char *state = watch->over ? "ended" : watch->following ? "live" : "looking back";
    const Color color = watch->over        ? palette->dim
                        : watch->following ? palette->good
                                           : palette->warning;
    label_right(ui, &row, 16, pen_dim(ui, 14),
                ui_format(ui, "A model of RabbitMQ %s", version_name(view->version)));
    cut_left(&row, 10);
    label_left(ui, &row, 12, pen_bold(ui, 16), view->lesson->title);
    const Rect badge = cut_left(&row, badge_width(ui, state));
    badge_draw(ui, rect_around(rect_centre(badge), badge.w, 20), color, state);
}

/* A program's words can be any bytes. */
static void draw_code_line(Ui *ui, Rect *column, Color color, const char *line, float gap) {
    Text text = {0};
    text_add_inline(&text, line);
    column_text(ui, column, (TextStyle){FACE_MONO, 12.5F, color}, text_for_frame(ui, &text), gap);
}

static void draw_origin(Ui *ui, const LiveWatch *watch, Rect *column) {
    const LiveSource *source = watch->source;
    heading_draw(ui, column, ui->palette->action,
                 source->command ? "Your program" : "Connect your program to");
    cut_top(column, 4);
    Text line = {0};
    for (const char *const *word = source->command; word && *word; word++) {
        text_format(&line, "%s ", *word);
    }
    draw_code_line(ui, column, ui->palette->text,
                   source->command ? text_for_frame(ui, &line) : live_address_text(ui, watch), 8);
    ButtonFlow flow = {.column = column};
    if (!source->command && !watch->over) {
        button_flow_add(ui, &flow,
                        &(Button){BUTTON_PILL, "Copy", .action = action_of(ACTION_COPY_ADDRESS, 0),
                                  .tip = "Copy the address"});
    }
    button_flow_add(ui, &flow,
                    &(Button){BUTTON_PILL, "Save a recording…",
                              .action = action_of(ACTION_ASK_RECORDING_PATH, 0)});
    if (!watch->over) {
        button_flow_add(ui, &flow,
                        &(Button){BUTTON_PILL, "End the run",
                                  .action = action_of(ACTION_END_LIVE_RUN, 0),
                                  .tip = "You can still look back, and save a recording"});
    }
}

static void draw_problems(Ui *ui, const LiveWatch *watch, Rect *column) {
    ARRAY_EACH (const Problem, problem, &watch->source->problems->list) {
        cut_top(column, 6);
        column_text(
            ui, column,
            pen_toned(ui, 14, problem->severity == SEVERITY_ERROR ? TONE_HARM : TONE_WARNING),
            sentence_text(ui, problem->message), 0);
    }
}

/* The buttons come before the words, so that they stay in place while the words change. */
static void draw_client(Ui *ui, const Playback *playback, Rect *column, ClientId client) {
    const World *world = playback_world(playback);
    Diagnosis diagnosis = {0};
    diagnose_client(&diagnosis, world, client, playhead_now_us(&playback->playhead));
    cut_top(column, 12);
    Rect row = cut_top(column, 26);
    label_right(ui, &row, 12, pen_toned(ui, 13, diagnosis.tone), diagnosis.status);
    name_draw(ui, row, pen_bold(ui, 16), client_name(world_scenario(world), client));
    cut_top(column, 4);
    inspect_fault_buttons(ui, playback, column, client);
    if (diagnosis.text.count) {
        column_text(ui, column, pen_toned(ui, 14, diagnosis.tone), text_string(&diagnosis.text), 0);
    }
    array_free(&diagnosis.text);
}

static void draw_clients(Ui *ui, const Playback *playback, Rect *column) {
    const World *world = playback_world(playback);
    bool any = false;
    column_section(ui, column, "Real clients");
    for (ClientId client = {0}; client.index < client_count(world_scenario(world));
         client.index++) {
        if (client_is_real(world_scenario(world), client) && client_has_appeared(world, client)) {
            draw_client(ui, playback, column, client);
            any = true;
        }
    }
    if (!any) {
        column_text(ui, column, pen_dim(ui, 14),
                    "No program has connected yet. Each connection will appear on the stage.", 0);
    }
}

static void draw_output(Ui *ui, const Text *output, Rect *column) {
    const char *start = text_string(output);
    const char *first = start + output->count;
    for (uint32_t lines = 0; first > start && (first[-1] != '\n' || lines++ < OUTPUT_LINES);) {
        first--;
    }
    column_section(ui, column, "What it printed last");
    while (*first) {
        const size_t bytes = strcspn(first, "\n");
        draw_code_line(ui, column, ui->palette->dim,
                       ui_format(ui, "%.*s",
                                 (int)MIN(strcspn(first, "\r\n"), LONGEST_OUTPUT_LINE_BYTES),
                                 first),
                       2);
        first += bytes + (first[bytes] == '\n');
    }
}

static void draw_body(Ui *ui, const LiveWatch *watch, Rect *column) {
    const Playback *playback = &watch->session->playback;
    draw_origin(ui, watch, column);
    draw_problems(ui, watch, column);
    if (!watch->over) {
        column_section(ui, column, "The broker");
        inspect_fault_buttons(ui, playback, column, NO_ID(ClientId));
    }
    draw_clients(ui, playback, column);
    if (watch->source->output && watch->source->output->count) {
        draw_output(ui, watch->source->output, column);
    }
}

static Button main_button(const LiveWatch *watch) {
    if (watch->following) {
        return (Button){BUTTON_PRIMARY,
                        "Skip to the next timer",
                        ICON_FAST_FORWARD,
                        .action = action_of(ACTION_GO_ON, 0),
                        .tip = "Only RabbitMQ's clock skips. Your program's own clock does not",
                        .disabled = live_run_next_us(watch->source->run) == NEVER};
    }
    return (Button){BUTTON_PRIMARY, watch->over ? "Go to the end" : "Go back to the present",
                    ICON_TO_END, .action = action_of(ACTION_GO_ON, 0),
                    .disabled = watch->over && playhead_at_end(&watch->session->playback.playhead)};
}

void live_panel_draw(Ui *ui, const LiveWatch *watch, Rect rect) {
    const Playback *playback = &watch->session->playback;
    const Button main = main_button(watch);
    panel_draw(ui, rect);
    const Rect footer = rect_inset(cut_bottom(&rect, FOOTER_HEIGHT), PADDING, 12);
    if (playback->selection.kind) {
        inspector_draw(ui, playback, rect);
    } else {
        cut_top(&rect, 10);
        const Viewport outer = ui_scroll_begin(ui, SCROLL_PAGE, rect, REGION_SCROLL);
        Rect column = {rect.x + PADDING, rect.y + 6, rect.w - 2 * PADDING, UNBOUNDED};
        draw_body(ui, watch, &column);
        ui_scroll_end(ui, outer, rect, (Point){0, column.y - rect.y + 8});
    }
    button_draw(ui, footer, &main);
}
