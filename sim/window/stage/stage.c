#include "window/stage/stage.h"
#include "scenario/recording/input_log.h"

#include <math.h>

#include "base/min_max.h"
#include "window/common/scroll_area.h"
#include "window/common/style.h"
#include "window/stage/callout.h"
#include "window/stage/cards.h"
#include "window/stage/chips.h"
#include "window/stage/outside.h"
#include "window/stage/wires.h"

#define RUN_GAP 5.0F
#define BROKER_RADIUS 18.0F

Rect stage_callout_band(Rect area) {
    return cut_bottom(&area, area.h >= 420 ? 68 : 56);
}

/* After a question, the button appears only once there is an answer. */
static bool shows_action(const PlayerView *view) {
    return view->action.label && view->can_continue;
}

bool stage_band_is_free(const Playback *playback) {
    return !playback_callout(playback) && !shows_action(playback->player_view);
}

static Rect run_rect(Rect area, uint32_t count, uint32_t index) {
    cut_bottom(&area, stage_callout_band(area).h);
    const float each = floorf((area.h + RUN_GAP) / (float)count);
    return (Rect){area.x, area.y + each * (float)index, area.w, each - RUN_GAP};
}

/* The column stays free on every page of a lesson that uses it, so that the cards do not move. */
static OutsideColumn outside_column(const PlayerView *view) {
    if (view->page->panels[PANEL_LEDGER]) {
        return OUTSIDE_SHOWN;
    }
    ARRAY_EACH (const Page, page, &view->lesson->pages) {
        if (page->panels[PANEL_LEDGER] && !view->reviewing) {
            return OUTSIDE_RESERVED;
        }
    }
    return OUTSIDE_NONE;
}

/* Several workers often finish out of order. That is harm only in a lesson that is about it. */
static bool order_matters(const Lesson *lesson) {
    ARRAY_EACH (const Expectation, expectation, &lesson->expect) {
        if (expectation->metric.field == METRIC_EFFECT_OUT_OF_ORDER) {
            return true;
        }
    }
    return false;
}

void stage_prepare(Playback *playback, Rect area, bool reduced_motion) {
    const PlayerView *view = playback->player_view;
    const bool *details = view->page->details;
    for (uint32_t i = 0; i < view->runs.count; i++) {
        const Rect rect = run_rect(area, view->runs.count, i);
        const SceneOptions options = {
            .layout = {{rect.w, rect.h},
                       powf(1.15F, (float)playback->zoom_steps),
                       outside_column(view),
                       details[DETAIL_HANDLER]},
            .details = {details[DETAIL_PREFETCH], details[DETAIL_TAGS], details[DETAIL_CHANNEL],
                        details[DETAIL_ROUTING], details[DETAIL_QUEUE_TYPE],
                        order_matters(view->lesson)},
            .reduced_motion = reduced_motion,
            .future_hidden = view->future_hidden,
        };
        stage_scene_update(&playback->scenes[i], &playback->playhead, i, options);
    }
}

static Action broker_action(const StageContext *stage) {
    return select_action((Selection){SELECT_BROKER, stage->run_index, 0}, 0);
}

static const char *broker_trouble(const StageContext *stage) {
    const Broker *broker = world_broker(stage->world);
    return !broker_running(broker)   ? "RabbitMQ is down"
           : broker_alarm_on(broker) ? "Memory alarm"
                                     : NULL;
}

static void draw_broker(const StageContext *stage) {
    Ui *ui = stage->ui;
    const Rect rect = stage->layout->broker;
    if (broker_trouble(stage)) {
        canvas_stroke(&ui->canvas, rect, BROKER_RADIUS, 2, ui->palette->harm);
    } else {
        canvas_dashed(&ui->canvas, rect, BROKER_RADIUS,
                      color_mix(ui->palette->line, ui->palette->dim, 0.2F));
    }
    if (!broker_queue_count(world_broker(stage->world)) &&
        !stage->layout->longest_name[NODE_EXCHANGE]) {
        label_draw(ui, rect, ALIGN_CENTRE, pen_dim(ui, 14), "No queue exists");
    }
    stage_mark_part(stage, (StagePart){STAGE_TARGET_BROKER, .rect = rect, BROKER_RADIUS},
                    broker_action(stage));
}

static TextStyle run_title_pen(const Ui *ui) {
    return (TextStyle){FACE_BOLD, 13.5F, ui->palette->ink};
}

/* The title of a compared run takes the place of the headings that it reaches. */
static float run_title_width(Ui *ui, const Layout *layout, const char *title) {
    return fminf(label_width(ui, run_title_pen(ui), title) + 18, layout->options.room.x * 0.6F);
}

static void draw_run_title(Ui *ui, const Layout *layout, Rect rect, const char *title) {
    const Rect label = {rect.x + 2, rect.y + layout->headings[HEADING_BROKER].y * layout->scale,
                        run_title_width(ui, layout, title), 21};
    canvas_fill(&ui->canvas, label, 6, ui->palette->text);
    label_draw(ui, rect_inset(label, 6, 0), ALIGN_CENTRE, run_title_pen(ui), title);
}

static void draw_headings(const StageContext *stage, const char *title) {
    Ui *ui = stage->ui;
    const Scenario *scenario = world_scenario(stage->world);
    const char *names[HEADING_COUNT] = {
        scenario->publishers.count > 1 ? "PUBLISHERS" : "PUBLISHER",
        "RABBITMQ",
        scenario->inputs && scenario->inputs->unannounced ? "CLIENTS"
        : scenario->instances.count > 1                   ? "CONSUMERS"
                                                          : "CONSUMER",
        scenario->effects.count ? "OUTSIDE WORLD" : "RESULT",
    };
    const float taken =
        title ? (run_title_width(ui, stage->layout, title) + 10) / stage->layout->scale : 0;
    for (LayoutHeading heading = 0; heading < HEADING_COUNT; heading++) {
        TextStyle pen = {FACE_BOLD, 11.5F, ui->palette->dim};
        Rect rect = stage->layout->headings[heading];
        if (rect.w <= 0 || (heading != HEADING_BROKER && rect.x < taken)) {
            continue;
        }
        const char *trouble = heading == HEADING_BROKER ? broker_trouble(stage) : NULL;
        const char *name = trouble ? trouble : names[heading];
        pen = trouble ? (TextStyle){FACE_BOLD, 13, ui->palette->ink} : pen;
        rect = (Rect){fmaxf(rect.x - 2, taken), rect.y + 1,
                      label_width(ui, pen, name) + (trouble ? 20.0F : 12.0F), rect.h};
        if (trouble) {
            canvas_fill(&ui->canvas, rect, rect.h / 2, ui->palette->harm);
        }
        if (heading == HEADING_BROKER) {
            const bool lit =
                ui_region(ui, REGION_CONTROL, rect, broker_action(stage), "broker", NULL);
            pen.color = lit && !trouble ? ui->palette->text : pen.color;
            ui_focus_ring(ui, rect, 4, broker_action(stage));
        }
        label_draw(ui, rect, ALIGN_CENTRE, pen, name);
    }
}

/* A stage that is larger than its room starts with its first consumer in view. */
static void scroll_to_first_consumer(const StageContext *stage, Rect rect) {
    const Layout *layout = stage->layout;
    ARRAY_EACH (const LayoutNode, node, &layout->nodes) {
        if (node->kind == NODE_CONSUMER) {
            const float wanted = rect_centre(node->rect).y * layout->scale - rect.h / 2;
            const bool in_view = rect_bottom(node->rect) * layout->scale <= rect.h;
            ui_scroll_follow(stage->ui, SCROLL_STAGE + (int)stage->run_index, 0,
                             in_view ? 0 : fminf(wanted, layout->size.y * layout->scale - rect.h));
            return;
        }
    }
}

static bool stands_below(Rect other, Rect card) {
    return other.y >= rect_bottom(card) && other.x < rect_right(card) && rect_right(other) > card.x;
}

static bool is_clear_below(const StageContext *stage, Rect card) {
    bool clear = stage->run_index + 1 == stage->playback->player_view->runs.count;
    ARRAY_EACH (const LayoutNode, node, &stage->layout->nodes) {
        clear = clear && !stands_below(node->rect, card);
    }
    ARRAY_EACH (const OutsideCard, other, &stage->scene->outside) {
        clear = clear && !stands_below(other->rect, card);
    }
    return clear;
}

/* The line that passes other cards runs on the side that has the fewest wires. */
static float side_of(const Layout *layout, Rect card) {
    if (card.x > rect_right(layout->broker)) {
        return rect_right(card) + 7;
    }
    if (card.x < layout->broker.x) {
        return card.x - 7;
    }
    /* A dead-letter wire may end in a narrow margin, so the line keeps to the broker's edge. */
    return card.x - layout->broker.x < 2 * STUB_LENGTH ? layout->broker.x + 0.5F : card.x - 16;
}

static float lowest_edge(const StageContext *stage) {
    float lowest = rect_bottom(stage->layout->broker);
    ARRAY_EACH (const LayoutNode, node, &stage->layout->nodes) {
        lowest = fmaxf(lowest, rect_bottom(node->rect));
    }
    return fmaxf(lowest, rect_bottom(stage->layout->outside));
}

/* From the layout's coordinates to the screen's. Only what is in view is kept. */
static Rect on_screen(const StageContext *stage, Rect view, Rect rect) {
    const Point offset = stage->ui->scrolls[SCROLL_STAGE + stage->run_index].offset;
    const float scale = stage->layout->scale;
    return rect_overlap(view,
                        (Rect){view.x - offset.x + rect.x * scale,
                               view.y - offset.y + rect.y * scale, rect.w * scale, rect.h * scale});
}

/* Draws one run, and finds the target's place in it. */
static void draw_run(Ui *ui, const Playback *playback, Rect rect, uint32_t run_index,
                     CalloutTarget *target) {
    const StageScene *scene = &playback->scenes[run_index];
    const Layout *layout = &scene->layout;
    const StageContext stage = {ui,
                                playback,
                                run_index,
                                playback->playhead.tracks[run_index].history,
                                scene,
                                scene->shown.world,
                                layout,
                                scene->shown.details,
                                scene->shown.now_us,
                                &target->anchor};
    scroll_to_first_consumer(&stage, rect);
    const Viewport outer = ui_scroll_begin(ui, SCROLL_STAGE + (int)run_index, rect, REGION_PAN);
    canvas_transform(&ui->canvas, (Point){rect.x, rect.y}, layout->scale);
    draw_headings(&stage, playback->player_view->runs.items[run_index].label);
    draw_broker(&stage);
    stage_draw_wires(&stage);
    stage_draw_outside(&stage);
    for (NodeId id = {0}; id.index < layout->nodes.count; id.index++) {
        stage_draw_node(&stage, id);
    }
    stage_draw_chips(&stage);
    ui_scroll_end(
        ui, outer, rect,
        (Point){layout->size.x * layout->scale - 0.5F, layout->size.y * layout->scale - 0.5F});

    StageAnchor *anchor = &target->anchor;
    target->clear_below = is_clear_below(&stage, anchor->card);
    const Point offset = ui->scrolls[SCROLL_STAGE + run_index].offset;
    const bool last = run_index + 1 == playback->player_view->runs.count;
    target->side_x = CLAMP(rect.x - offset.x + side_of(layout, anchor->card) * layout->scale,
                           rect.x, rect_right(rect));
    target->lowest_y = last ? rect.y + lowest_edge(&stage) * layout->scale : INFINITY;
    anchor->rect = on_screen(&stage, rect, anchor->rect);
    anchor->card = on_screen(&stage, rect, anchor->card);
}

void stage_draw(Ui *ui, const Playback *playback, Rect area) {
    const PlayerView *view = playback->player_view;
    const Callout *callout = shows_action(view) ? NULL : playback_callout(playback);
    const uint32_t action_run =
        view->action.part.run == NO_INDEX ? view->runs.count - 1 : view->action.part.run;
    const uint32_t target_run = callout ? callout->run : action_run;
    CalloutTarget target = {.lowest_y = INFINITY};
    if (callout) {
        target.anchor = (StageAnchor){.part = callout->part,
                                      .message = callout->message,
                                      .color = callout_color(ui->palette, callout->colour)};
    } else if (shows_action(view)) {
        target.anchor = (StageAnchor){.part = view->action.part.on[action_run],
                                      .message = NO_ID(MessageId),
                                      .color = ui->palette->action};
    }
    for (uint32_t i = 0; i < view->runs.count; i++) {
        const Rect rect = run_rect(area, view->runs.count, i);
        if (i > 0) {
            canvas_fill(&ui->canvas, (Rect){rect.x, rect.y - RUN_GAP + 1, rect.w, 1}, 0,
                        ui->palette->line);
        }
        draw_run(ui, playback, rect, i, i == target_run ? &target : &(CalloutTarget){0});
    }
    if (callout) {
        callout_draw(ui, stage_callout_band(area), callout, &target);
    } else if (shows_action(view)) {
        action_button_draw(ui, stage_callout_band(area), view, &target);
    }
    /* The callout's line passes under the titles. */
    for (uint32_t i = 0; i < view->runs.count; i++) {
        if (view->runs.items[i].label) {
            draw_run_title(ui, &playback->scenes[i].layout, run_rect(area, view->runs.count, i),
                           view->runs.items[i].label);
        }
    }
}
