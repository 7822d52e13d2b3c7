#include "window/code_panel.h"

#include <inttypes.h>
#include <string.h>

#include "base/number.h"
#include "window/look.h"

#define LINE_HEIGHT 20.0F

enum {
    FURTHEST_BACK_EVENTS = 200,
};

/* The step that a consumer ran last, and what came of it. */
typedef struct {
    const Step *step; /* NULL if it is in no handler */
    bool cut_off;     /* it died after that step */
    Tone tone;
    const char *note;
} Cursor;

static const Language *chosen_language(const App *app) {
    return language_find(&app->languages, app->preferences.language);
}

/* The selected consumer, or the one in the spotlight; otherwise the last to have run a step. */
static ConsumerId consumer_shown(App *app) {
    const Theatre *theatre = &app->theatre;
    const World *world = theatre_world(theatre);
    const Scenario *scenario = world_scenario(world);
    const Selection selection = theatre->selection;
    if (selection.kind == SELECT_CLIENT || selection.kind == SELECT_CROWD) {
        const Target target = client_target(scenario, (ClientId){(uint32_t)selection.index});
        if (target.kind == CLIENT_CONSUMER) {
            return (ConsumerId){target.first};
        }
    }
    ARRAY_EACH (const Part, part, &study_view(app)->spotlight) {
        if (part->kind == PART_CONSUMER && part->count == 1 && selection.reel == 0) {
            return (ConsumerId){part->first};
        }
    }
    const EventNumber moment = world_events(world);
    const EventNumber after = history_recalled_after(theatre_reel(&app->theatre)->history);
    for (EventNumber event = moment; event > after && moment - event < FURTHEST_BACK_EVENTS;
         event--) {
        const Record *record = history_gist(theatre_reel(theatre)->history, event).items;
        if (record->kind == RECORD_STEP) {
            return (ConsumerId){client_target(scenario, record->client).first};
        }
    }
    return (ConsumerId){0};
}

static Cursor cursor_after(Ui *ui, const Record *record) {
    const StepRecord *step = &record->step;
    if (record->kind != RECORD_HANDLER_ENDED) {
        return (Cursor){.step = step->step, .note = ""};
    }
    if (step->outcome != OUTCOME_LEFT_UNSETTLED) {
        return (Cursor){0};
    }
    return (Cursor){.tone = TONE_WARNING,
                    .note =
                        ui_format(ui, "ended with tag %" PRIu64 " unacked", step->delivery_tag)};
}

static Cursor find_cursor(App *app, ConsumerId consumer) {
    const World *world = theatre_world(&app->theatre);
    const ClientId client = client_of_consumer(world_scenario(world), consumer);
    const bool crashed = world_client(world, client).state == CLIENT_CRASHED;
    const EventNumber moment = world_events(world);
    Cursor cursor = {0};
    const EventNumber after = history_recalled_after(theatre_reel(&app->theatre)->history);
    for (EventNumber event = moment; event > after && moment - event < FURTHEST_BACK_EVENTS;
         event--) {
        const RecordSlice records = history_gist(theatre_reel(&app->theatre)->history, event);
        for (uint32_t i = records.count; i > 0; i--) {
            const Record *record = &records.items[i - 1];
            const bool in_handler =
                record->kind == RECORD_STEP || record->kind == RECORD_HANDLER_ENDED;
            if (!id_equal(record->client, client) ||
                (!in_handler && record->kind != RECORD_CLIENT_STARTED)) {
                continue;
            }
            if (!in_handler) {
                return cursor;
            }
            /* A handler ends in the event of its last step, which is still worth showing. */
            if (record->kind == RECORD_HANDLER_ENDED) {
                cursor = cursor.note ? cursor : cursor_after(&app->ui, record);
                if (!cursor.note && event < moment) {
                    return cursor;
                }
                continue;
            }
            cursor.step = record->step.step;
            cursor.cut_off = crashed && !cursor.note;
            cursor.note =
                cursor.note ? cursor.note
                            : ui_format(&app->ui, "message %s",
                                        message_mark(world_scenario(world), record->message).text);
            return cursor;
        }
    }
    return cursor;
}

static const Code *code_of(App *app, ConsumerId consumer) {
    Theatre *theatre = &app->theatre;
    const Instance *instance =
        &world_scenario(theatre_world(theatre))->instances.items[consumer.index];
    const Language *language = chosen_language(app);
    if (theatre->coded != instance || theatre->coded_in != language) {
        code_render(&theatre->code, language, instance);
        theatre->coded = instance;
        theatre->coded_in = language;
    }
    return &theatre->code;
}

static bool has_code(const App *app) {
    return chosen_language(app) && world_scenario(theatre_world(&app->theatre))->instances.count;
}

float code_panel_width(App *app) {
    size_t longest = 0;
    if (has_code(app)) {
        ARRAY_EACH (const CodeLine, line, &code_of(app, (ConsumerId){0})->lines) {
            longest = MAX(longest, strlen(line->text));
        }
    }
    return (float)longest * label_width(&app->ui, (Pen){.face = FACE_MONO, .size = 13}, "0") + 62;
}

float code_panel_height(App *app) {
    return has_code(app) ? (float)code_of(app, (ConsumerId){0})->lines.count * LINE_HEIGHT + 52 : 0;
}

void code_panel_copy(App *app) {
    Text text = {0};
    ARRAY_EACH (const CodeLine, line, &code_of(app, consumer_shown(app))->lines) {
        text_format(&text, "%s\n", line->text);
    }
    SDL_SetClipboardText(text_string(&text));
    array_free(&text);
    overlay_notice(app, "Copied the %s code", chosen_language(app)->name);
}

void language_menu(App *app, MenuItems *items) {
    ARRAY_EACH (const Language, language, &app->languages.list) {
        array_push(items,
                   (MenuItem){language->name, language->library,
                              action_with(VERB_LANGUAGE, language - app->languages.list.items, 1),
                              language == chosen_language(app)});
    }
}

static void draw_header(App *app, Rect row, const char *consumer) {
    Ui *ui = &app->ui;
    Rect buttons = rect_inset(row, 0, 4);
    button_right(ui, &buttons,
                 &(Button){BUTTON_QUIET, "Copy", .action = action_of(VERB_COPY_CODE, 0)});
    row.w = buttons.w;
    float tabs = 0;
    ARRAY_EACH (const Language, language, &app->languages.list) {
        tabs += label_width(ui, pen_bold(ui, 13), language->name) + 14;
    }
    if (tabs + 50 > row.w) {
        button_left(ui, &buttons,
                    &(Button){BUTTON_QUIET, chosen_language(app)->name, .after = ICON_DOWN,
                              .action = action_of(VERB_MENU, MENU_LANGUAGE)});
        row = buttons;
    } else {
        ARRAY_EACH (const Language, language, &app->languages.list) {
            tab_draw(ui, &row, language->name, language == chosen_language(app),
                     action_of(VERB_LANGUAGE, language - app->languages.list.items));
        }
    }
    label_draw(ui, row, ALIGN_RIGHT, pen_dim(ui, 13), consumer);
}

/* Returns where the text ends. */
static float draw_line(Ui *ui, Rect row, uint32_t number, const char *text,
                       const Language *language) {
    label_draw(ui, cut_left(&row, 30), ALIGN_RIGHT, (Pen){FACE_MONO, 11.5F, ui->palette->dim},
               ui_format(ui, "%u", number));
    cut_left(&row, 12);
    row.w = UNBOUNDED;
    const int length = (int)(language_find_comment(language, text) - text);
    label_left(ui, &row, 0, (Pen){FACE_MONO, 13, ui->palette->text},
               ui_format(ui, "%.*s", length, text));
    label_left(ui, &row, 0, (Pen){FACE_MONO, 13, ui->palette->dim}, text + length);
    return row.x;
}

static void draw_note(Ui *ui, Rect row, float text_end, const Cursor *cursor, Color color) {
    const Pen pen = {FACE_BOLD, 12, cursor->cut_off ? ui->palette->ink : color};
    const char *text = cursor->cut_off ? "crashed here" : cursor->note;
    const float width = label_width(ui, pen, text) + 14;
    Rect place = cut_right(&row, width);
    if (cursor->cut_off) {
        canvas_fill(&ui->canvas, (Rect){row.x, rect_bottom(row) - 1, row.w + 4, 2}, 0, color);
        place.y += LINE_HEIGHT / 2;
        canvas_fill(&ui->canvas, rect_inset(place, 0, 1), 9, color);
    }
    if (cursor->cut_off || place.x > text_end) {
        label_draw(ui, place, ALIGN_CENTRE, pen, text);
    }
}

/* The last line of the cursor's step; with none, of the handler's first. */
static uint32_t line_of(const Code *code, const Step *step) {
    uint32_t found = 0;
    for (uint32_t i = 0; i < code->lines.count; i++) {
        const Step *here = code->lines.items[i].step;
        if (here && (step ? here == step : !found)) {
            found = found && step && step->kind == STEP_IF ? found : i;
        }
    }
    return found;
}

static void draw_listing(App *app, Rect rect, ConsumerId consumer) {
    Ui *ui = &app->ui;
    const Code *code = code_of(app, consumer);
    const Cursor cursor = find_cursor(app, consumer);
    const Color color =
        tone_color(ui, cursor.cut_off ? TONE_HARM : cursor.tone, ui->palette->action);
    const float height = (float)code->lines.count * LINE_HEIGHT + 8;
    const uint32_t lit = line_of(code, cursor.step);

    /* The handler's start stays in view for as long as the lit line allows. */
    const float resting = ((float)line_of(code, NULL) - 2) * LINE_HEIGHT;
    const float offset = MAX(resting, (float)(lit + 2) * LINE_HEIGHT - rect.h);
    ui_scroll_follow(ui, AREA_CODE, (uint64_t)(offset + 100) << 16 | code->lines.count,
                     MIN(offset, height - rect.h));
    const Viewport outer = ui_scroll_begin(ui, AREA_CODE, rect, REGION_SCROLL);
    float widest = 0;
    float lit_end = 0;
    for (uint32_t i = 0; i < code->lines.count; i++) {
        const CodeLine *line = &code->lines.items[i];
        const Rect row = {rect.x + 6, rect.y + (float)i * LINE_HEIGHT, rect.w - 18, LINE_HEIGHT};
        if (cursor.step && line->step == cursor.step && i <= lit) {
            canvas_fill(&ui->canvas, row, 4, color_fade(color, 0.17F));
        }
        ui->canvas.view.hidden =
            !canvas_shows_height(&ui->canvas, (Rect){row.x, row.y + 3, row.w, row.h + 2});
        const float end = draw_line(ui, row, i + 1, line->text, chosen_language(app));
        ui->canvas.view.hidden = false;
        widest = MAX(widest, end - rect.x + 12);
        lit_end = i == lit ? end : lit_end;
    }
    if (cursor.step) {
        draw_note(ui,
                  (Rect){rect.x + 6, rect.y + (float)lit * LINE_HEIGHT, rect.w - 18, LINE_HEIGHT},
                  lit_end, &cursor, color);
    }
    ui_scroll_end(ui, outer, rect, (Point){widest, height});
}

void code_panel_draw(App *app, Rect rect) {
    Ui *ui = &app->ui;
    panel_draw(ui, rect);
    if (!has_code(app)) {
        label_draw(ui, rect, ALIGN_CENTRE, pen_dim(ui, 13), "There is no consumer.");
        return;
    }
    const ConsumerId consumer = consumer_shown(app);
    const Scenario *scenario = world_scenario(theatre_world(&app->theatre));
    rect = rect_inset(rect, 0, 4);
    draw_header(app, rect_inset(cut_top(&rect, 32), 9, 0),
                scenario->instances.items[consumer.index].name);
    cut_top(&rect, 4);
    draw_listing(app, rect, consumer);
}
