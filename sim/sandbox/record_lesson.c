#include "sandbox/record_lesson.h"

#include <string.h>

#include "base/memory.h"
#include "sandbox/prediction_question.h"
#include "tutor/lesson/field_types.h"
#include "tutor/runs/prepared_page.h"

static Json time_json(Arena *arena, Micros time_us) {
    return json_string(arena_string(arena, time_format_exact(time_us).text));
}

const Json *record_scenario_only(Arena *arena, const char *title, const Json *scenario) {
    const Json members[] = {json_keyed("format", json_number(1)),
                            json_keyed("title", json_string(title)),
                            json_keyed("scenario", *scenario)};
    return json_keep(arena, json_object(arena, members, COUNT_OF(members)));
}

const Json *record_faults(Arena *arena, const Json *lesson, const PageRun *run) {
    const Json *faults = json_get(run->json, "faults");
    faults = faults ? json_literal(arena, json_line(arena, faults)) : NULL; /* outlives the run */
    lesson = json_path_set(arena, lesson, json_path_in_scenario(arena, "faults"), faults);
    const bool longer = run->chart_end_us > run->scenario->duration_us;
    const Json *own = json_get(run->json, "duration");
    const Json duration = longer
                              ? time_json(arena, (run->chart_end_us + SECOND - 1) / SECOND * SECOND)
                              : time_json(arena, run->scenario->duration_us);
    const JsonPath *place = json_path_in_scenario(arena, "duration");
    const bool kept = !longer && json_equal(own, json_path_get(lesson, place));
    return kept ? lesson : json_path_set(arena, lesson, place, &duration);
}

/* The roundest time, to that unit at most, that still lies between the same two events. */
static Micros rounded_us(RunMoment sight, Micros unit_us) {
    while (sight.now_us - sight.now_us % unit_us < world_now_us(sight.world) && unit_us > 1) {
        unit_us /= 10;
    }
    return sight.now_us - sight.now_us % unit_us;
}

static const char *const STRIKES[FAULT_KIND_COUNT] = {
    [FAULT_CRASH] = "crashes",
    [FAULT_DISCONNECT] = "loses its connection",
    [FAULT_PARTITION] = "is cut off by a silent network",
    [FAULT_DRAIN] = "drains and stops",
    [FAULT_HANG] = "hangs",
    [FAULT_KILL_HANDLER] = "has its handlers throw",
    [FAULT_SEND] = "sends",
    [FAULT_RESTART_BROKER] = "restarts",
    [FAULT_MEMORY_ALARM] = "raises its memory alarm",
    [FAULT_PUBLISH] = "publishes one more message",
    [FAULT_RESTART] = "restarts",
};

static void tell_strike(Text *out, const Fault *fault) {
    const Json *frame = json_get(fault->origin, "frame");
    text_format(out, fault->target.name ? "`%s` %s" : "%s %s",
                fault->target.name ? fault->target.name : "The broker", STRIKES[fault->kind]);
    if (frame) {
        text_format(out, " `%s`", json_get_text(frame, "op"));
    }
    if (fault->label) {
        text_format(out, ", labelled `%s`,", fault->label);
    }
    if (fault->trigger.kind == TRIGGER_AT) {
        text_format(out, " at %s", time_describe(fault->trigger.at_us).text);
    } else {
        text_add(out, " on the way");
    }
    text_add(out, ".");
}

/* A learner cannot predict a run without being told of its faults. `opening` may be NULL. */
static void add_strikes(Arena *arena, JsonArray *page, Faults faults, const World *opening,
                        const World *ending) {
    Text text = {0};
    for (uint32_t i = 0; i < faults.count; i++) {
        if (world_fault_triggered(ending, i) && !(opening && world_fault_triggered(opening, i))) {
            text_add(&text, text.count ? " " : "");
            tell_strike(&text, &faults.items[i]);
        }
    }
    if (text.count) {
        json_add(page, "text", json_string(arena_string(arena, text_string(&text))));
    }
    array_free(&text);
}

static PreparedPage *setup_of(PreparedPage *previous, const Lesson *lesson, const Page *page) {
    return prepared_page_new_after(
        previous, (PageVariant){lesson, page, lesson->scenario->broker.version, 0});
}

PreparedPage *record_last_page(const Lesson *lesson) {
    const bool paged = json_count(list_get(lesson->json, LIST_PAGES)) > 0;
    return paged ? setup_of(NULL, lesson, array_last(&lesson->pages)) : NULL;
}

/* Whether the last page leaves the lesson's own run, at or before that moment. */
static bool leads_up_to(const Lesson *lesson, const PreparedPage *last, RunMoment sight) {
    bool plain = true;
    ARRAY_EACH (const Page, page, &lesson->pages) {
        plain = page_restarts(page) ? json_count(page->restart) == 0 && !page->challenge : plain;
        plain &= !page->faults;
    }
    if (!plain || last->runs.count != 1) {
        return false;
    }
    const EventNumber moment = world_events(sight.world);
    const EventNumber end = world_events(last->ending.worlds[0]);
    const Micros end_us = last->runs.items[0].end_us;
    return end <= moment && end_us <= sight.now_us &&
           (end < moment || end_us < sight.now_us || moment == 0);
}

/* A time takes in every event of that time, so a moment among them goes by its number. */
static Json stop_for(Arena *arena, RunMoment sight) {
    if (world_next_us(sight.world) > sight.now_us) {
        return time_json(arena, sight.now_us);
    }
    const Json moment = json_number((double)world_events(sight.world));
    return json_pair(arena, "events", json_pair(arena, "min", moment));
}

static Json fresh_title(Arena *arena, const Lesson *lesson, const char *wanted) {
    const char *title = wanted;
    for (uint32_t i = 0, number = 2; i < lesson->all_pages.count; i++) {
        if (strcmp(lesson->all_pages.items[i].id, title) == 0) {
            title = arena_format(arena, "%s (%u)", wanted, number++);
            i = UINT32_MAX;
        }
    }
    return json_string(title);
}

const Json *record_page(Arena *arena, const Lesson *lesson, const PreparedPage *last,
                        RunMoment sight, const Metric *metric) {
    sight.now_us = rounded_us(sight, 100 * MILLISECOND);
    const bool goes_on = last && leads_up_to(lesson, last, sight);
    const bool runs = world_events(sight.world) > 0;
    const char *title =
        arena_format(arena, metric ? "Predict: %s" : "Up to %s", time_describe(sight.now_us).text);
    JsonArray page = {0};
    json_add(&page, "title", fresh_title(arena, lesson, runs || metric ? title : "The setup"));
    if (last && !goes_on) {
        json_add(&page, "restart", (Json){.kind = JSON_OBJECT});
    }
    const World *opening = goes_on ? last->ending.worlds[0] : NULL;
    add_strikes(arena, &page, lesson->scenario->faults, opening, sight.world);
    if (runs) {
        json_add(&page, "until", stop_for(arena, sight));
    }
    if (metric) {
        const double before = world_metric(opening ? opening : sight.world, metric);
        json_add(&page, "question",
                 prediction_make(arena, metric, sight.world, sight.now_us, before));
    }
    const Json whole = json_end_object(arena, &page);
    return json_path_set(arena, lesson->json,
                         item_json_path(arena, (LessonItem){LIST_PAGES, UINT32_MAX}), &whole);
}

static void retie_page(Arena *arena, AnswerUpdate *answer_update) {
    const PreparedPage *setup = answer_update->setup;
    const Condition tie = setup->references.options[0].on[0];
    if (setup->runs.count == 1 && tie.count == 1) {
        const double value = world_metric(setup->ending.worlds[0], &tie.items->metric);
        const Json options = prediction_update_answer(arena, setup->variant.page->question, value);
        const JsonPath *question = json_path_member(
            arena, item_json_path(arena, (LessonItem){LIST_PAGES, answer_update->page}),
            "question");
        answer_update->json = json_path_set(arena, answer_update->json,
                                            json_path_member(arena, question, "options"), &options);
    }
}

bool record_update_answers_some(Arena *arena, AnswerUpdate *answer_update, Budget *budget) {
    const Lesson *lesson = answer_update->lesson;
    for (; answer_update->page < lesson->pages.count; answer_update->page++) {
        const Page *page = &lesson->pages.items[answer_update->page];
        if (!answer_update->setup || answer_update->setup->variant.page != page) {
            if (!prediction_is_on(arena, page)) {
                continue;
            }
            answer_update->setup = setup_of(answer_update->setup, lesson, page);
        }
        if (!prepared_page_end_some(answer_update->setup, budget)) {
            return false;
        }
        retie_page(arena, answer_update);
    }
    prepared_page_free(answer_update->setup);
    answer_update->setup = NULL;
    return true;
}

Micros record_fault_time_us(const Json *lesson, RunMoment sight) {
    sight.now_us = rounded_us(sight, MILLISECOND);
    const Json *pages = list_get(lesson, LIST_PAGES);
    for (uint32_t i = 0; i < json_count(pages); i++) {
        if (json_text_equals(json_item(pages, i), "until", time_format_exact(sight.now_us).text) &&
            world_next_us(sight.world) > sight.now_us) {
            return sight.now_us +
                   (world_next_us(sight.world) > sight.now_us + MILLISECOND ? MILLISECOND : 1);
        }
    }
    return sight.now_us;
}
