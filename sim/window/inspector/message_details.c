/* Inspecting what has happened: a message's life, one event, and the account of every message. */
#include <string.h>

#include "base/min_max.h"
#include "base/text/utf8.h"
#include "explain/diagnosis/run_diagnosis.h"
#include "explain/fate_summary.h"
#include "scenario/recording/recording.h"
#include "tutor/text/history_text.h"
#include "window/common/style.h"
#include "window/inspector/parts.h"

enum {
    MAX_FATE_GROUPS = 100,
    MAX_MESSAGES_DIAGNOSED = 2000, /* on each frame */
};

/* A real program's body can be long, and any bytes. */
static const char *body_text(Ui *ui, const Content *content) {
    const size_t bytes = content->body_bytes ? content->body_bytes : strlen(content->body);
    if (content->body_bytes || bytes == 0 || bytes > MAX_RECORDED_BODY_BYTES) {
        return ui_format(ui, "%s byte%s", count_text(ui, bytes), bytes == 1 ? "" : "s");
    }
    Text text = {0};
    text_add_inline(&text, content->body);
    return text_for_frame(ui, &text);
}

static void draw_properties(Ui *ui, Rect *column, const MessageTimeline *life) {
    const Content *content = life->content;
    const Delivery *delivery = &life->delivery;
    if (delivery->delivery_tag) {
        column_section(ui, column, "Latest delivery");
        column_fact(ui, column, "delivery tag", count_text(ui, delivery->delivery_tag));
        column_fact(ui, column, "redelivered", delivery->redelivered ? "true" : "false");
        if (delivery->delivery_count) {
            column_fact(ui, column, "x-delivery-count", count_text(ui, delivery->delivery_count));
        }
    }
    if (!content) {
        return;
    }
    column_section(ui, column, "Properties and headers");
    column_fact(ui, column, "exchange",
                *content->exchange ? content->exchange : "the default exchange");
    column_fact(ui, column, "routing key", content->routing_key);
    column_fact(ui, column, "persistent", content->persistent ? "true" : "false");
    if (content->properties) {
        column_fact(ui, column, "body", body_text(ui, content));
    } else if (*content->body) {
        column_fact(ui, column, "label", content->body);
    }
    if (content->priority != PRIORITY_UNSET) {
        column_fact(ui, column, "priority", ui_format(ui, "%d", content->priority));
    }
    if (content->expiration) {
        column_fact(ui, column, "expiration", ui_format(ui, "%s ms", content->expiration));
    }
    inspect_table(ui, column, content->headers);
}

static void draw_lesson_link(Ui *ui, const Playback *playback, Rect *column, const char *id) {
    const Course *course = playback->bundled;
    for (uint32_t i = 0; course && i < course->lessons.count; i++) {
        const Lesson *lesson = course->lessons.items[i];
        if (strcmp(lesson->id, id) == 0) {
            button_flow_add(
                ui, &(ButtonFlow){.column = column},
                &(Button){BUTTON_OUTLINE, ui_format(ui, "Lesson: %s", lesson->title),
                          .action = action_with(ACTION_OPEN_ADVISED_LESSON, i, ui->regions.count),
                          .tip = ui_format(ui, "Open the lesson “%s”", lesson->title)});
            cut_top(column, 6);
        }
    }
}

/* Frees the diagnosis. */
static void draw_causes(Ui *ui, const Playback *playback, Rect *column, RunDiagnosis diagnosis) {
    ARRAY_EACH (const DiagnosisLine, line, &diagnosis.lines) {
        column_text(ui, column, (TextStyle){FACE_REGULAR, 14.5F, ui->palette->harm},
                    ui_format(ui, "%s", line->text), 8);
        if (line->advice && !playback->player_view->future_hidden) {
            column_text(ui, column, pen_text(ui, 13.5F), line->advice->why, 0);
            column_section(ui, column, "How to fix it");
            column_text(ui, column, pen_text(ui, 13.5F), line->advice->fix, 8);
            draw_lesson_link(ui, playback, column, line->advice->lesson);
        }
    }
    run_diagnosis_free(&diagnosis);
}

void inspect_message(Ui *ui, const Playback *playback, Rect *column, MessageId message) {
    const World *world = playback_world(playback);
    const MessageTimeline *life = &playback->summary.life;
    if (message.index >= world_message_count(world)) {
        column_text(ui, column, pen_dim(ui, 14.5F), "It has not been published yet.", 0);
        return;
    }
    Text fate = {0};
    const FateGroup group = fate_of_message(world, message);
    const Tone tone = fate_describe(&fate, world, &group);
    inspect_title(ui, column, message_text(ui, playback, message));
    column_text(ui, column, pen_toned(ui, 14.5F, tone), text_for_frame(ui, &fate), 10);
    draw_causes(ui, playback, column, diagnose_message(world, message));
    button_flow_add(ui, &(ButtonFlow){.column = column},
                    &(Button){BUTTON_PILL, "Show its sequence diagram",
                              .action = action_of(ACTION_SHOW_MESSAGE_DIAGRAM, 0)});
    draw_properties(ui, column, life);
    column_section(ui, column, "What has happened to it");
    ARRAY_EACH (const TimelineEvent, event, &life->events) {
        inspect_row(ui, column, inspect_link(ui, playback, SELECT_EVENT, event->event),
                    timestamp_text(ui, event->at_us), event->sentence.tone,
                    text_string(&event->sentence.what));
    }
    if (life->omitted) {
        column_text(ui, column, pen_dim(ui, 13),
                    ui_format(ui, "%s more events are left out.", count_text(ui, life->omitted)),
                    0);
    }
}

static void describe_event(const Playback *playback, EventText *sentence,
                           const LoadedEvent *loaded) {
    history_event_text_from_sample(sentence, playback_range(playback)->history, loaded->event,
                                   (RecordSlice){loaded->records.items, loaded->records.count});
}

static void draw_cause(Ui *ui, const Playback *playback, Rect *column, const LoadedEvent *cause) {
    column_section(ui, column, "Its cause");
    if (!cause->records.count) {
        column_text(ui, column, pen_dim(ui, 13.5F),
                    cause->read ? "No earlier event caused this. It is part of the scenario."
                                : "Reading the run…",
                    0);
        return;
    }
    const char *time = timestamp_text(ui, cause->records.items->at_us);
    EventText sentence = {0};
    describe_event(playback, &sentence, cause);
    inspect_row(ui, column, inspect_link(ui, playback, SELECT_EVENT, cause->event), time,
                sentence.tone, text_string(&sentence.what));
    event_text_free(&sentence);
}

void inspect_event(Ui *ui, const Playback *playback, Rect *column, EventNumber event) {
    const World *world = playback_world(playback);
    const InspectedEvent *inspected = &playback->inspected;
    if (inspected->chosen.event != event || !inspected->chosen.records.count) {
        inspect_title(ui, column, ui_format(ui, "Event %s", count_text(ui, event)));
        column_text(ui, column, pen_dim(ui, 13.5F), "Reading the run…", 0);
        return;
    }
    const EventRecord first = inspected->chosen.records.items[0];
    ButtonFlow flow = {.column = column};
    inspect_title(
        ui, column,
        ui_format(ui, "Event %s, at %s", count_text(ui, event), time_text(ui, first.at_us)));
    if (event <= world_events(world)) {
        EventText sentence = {0};
        describe_event(playback, &sentence, &inspected->chosen);
        column_text(ui, column,
                    (TextStyle){FACE_BOLD, 15, tone_color(ui, sentence.tone, ui->palette->text)},
                    text_string(&sentence.what), 6);
        column_text(ui, column, pen_text(ui, 14.5F), text_string(&sentence.why), 10);
        event_text_free(&sentence);
    }
    button_flow_add(
        ui, &flow,
        &(Button){.label = "Go to this moment",
                  .action = action_with(ACTION_SEEK_EVENT, (int64_t)event, first.at_us)});
    if (event > world_events(world)) {
        return;
    }
    if (id_valid(first.message)) {
        button_flow_add(
            ui, &flow,
            &(Button){BUTTON_PILL, message_text(ui, playback, first.message),
                      .action = inspect_link(ui, playback, SELECT_MESSAGE, first.message.index)});
    }
    if (id_valid(first.client)) {
        button_flow_add(
            ui, &flow,
            &(Button){BUTTON_PILL, client_name(world_scenario(world), first.client),
                      .action = inspect_link(ui, playback, SELECT_CLIENT, first.client.index)});
    }
    draw_cause(ui, playback, column, &inspected->cause);
}

void inspect_ledger(Ui *ui, const Playback *playback, Rect *column) {
    const World *world = playback_world(playback);
    const Scenario *scenario = world_scenario(world);
    inspect_title(ui, column, "What really happened");
    draw_causes(ui, playback, column, diagnose_effects(world, MAX_MESSAGES_DIAGNOSED));
    for (uint32_t effect = 0; effect < scenario->effects.count; effect++) {
        column_section(ui, column, scenario->effects.items[effect]);
        inspect_metrics(ui, playback, column, SCOPE_EFFECT, effect);
    }
    column_section(ui, column, "Every message");
    FateGroups account = group_messages_by_fate(world);
    for (uint32_t i = 0; i < MIN(account.count, MAX_FATE_GROUPS); i++) {
        const FateGroup *group = &account.items[i];
        Text text = {0};
        fate_name_messages(&text, world, group);
        text_add(&text, "\n");
        const Tone tone = fate_describe(&text, world, group);
        inspect_row(ui, column,
                    inspect_link(ui, playback, SELECT_MESSAGE, group->ranges[0].first.index), "",
                    tone, text_for_frame(ui, &text));
    }
    array_free(&account);
}
