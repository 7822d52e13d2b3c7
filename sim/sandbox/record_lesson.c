#include "sandbox/record_lesson.h"

#include <string.h>

#include "explain/sentences/lessons/recorded.h"
#include "sandbox/prediction_question.h"
#include "tutor/lesson/field_types.h"

const Json *record_scenario_only(Arena *arena, const char *title, const Json *scenario) {
    return json_keep(arena, json_object_of(arena, json_keyed("format", json_number(1)),
                                           json_keyed("title", json_string(title)),
                                           json_keyed("scenario", *scenario)));
}

const Json *record_faults(Arena *arena, const Json *lesson, const PageRun *run) {
    const Json *faults = json_get(run->json, "faults");
    faults = faults ? json_literal(arena, json_line(arena, faults)) : NULL; /* outlives the run */
    lesson = scenario_key_set(arena, lesson, "faults", faults);
    const bool longer = run->chart_end_us > run->scenario->duration_us;
    const Json *own = json_get(run->json, "duration");
    const Json duration =
        json_time(arena, longer ? (run->chart_end_us + SECOND - 1) / SECOND * SECOND
                                : run->scenario->duration_us);
    const bool kept =
        !longer && json_equal(own, json_get(json_get(lesson, "scenario"), "duration"));
    return kept ? lesson : scenario_key_set(arena, lesson, "duration", &duration);
}

/* Rounds the time down to `unit_us`, or to a finer unit, so that it passes no event. */
static Micros rounded_us(RunMoment at, Micros unit_us) {
    while (at.now_us - at.now_us % unit_us < world_now_us(at.world) && unit_us > 1) {
        unit_us /= 10;
    }
    return at.now_us - at.now_us % unit_us;
}

static void describe_fault(Text *out, const Fault *fault) {
    const TextSubject subject = text_subject_of_scenario(NULL);
    const TimeText time = time_describe(fault->trigger.at_us);
    const TextValues values = {.name = fault->effect_name ? fault->effect_name : fault->target.name,
                               .label = fault->label,
                               .time = time.text,
                               .method = json_get_text(json_get(fault->origin, "frame"), "op")};
    text_add_sentence(out, &RECORDED_FAULTS[fault->kind], &subject, &values);
    if (fault->applied) {
        text_add_sentence(out, &RECORDED_SENTENCES[RECORDED_FAULT_APPLIED], &subject, &values);
    }
    if (fault->label) {
        text_add_sentence(out, &RECORDED_SENTENCES[RECORDED_FAULT_LABEL], &subject, &values);
    }
    if (fault->trigger.kind == TRIGGER_AT) {
        text_add_sentence(out, &RECORDED_SENTENCES[RECORDED_FAULT_TIME], &subject, &values);
    }
}

/* Describes the page's faults, which the learner needs for a prediction. `opening` may be NULL. */
static void add_fault_text(Arena *arena, JsonArray *page, Faults faults, const World *opening,
                           const World *ending) {
    Text text = {0};
    for (uint32_t i = 0; i < faults.count; i++) {
        if (world_fault_triggered(ending, i) && !(opening && world_fault_triggered(opening, i))) {

            describe_fault(&text, &faults.items[i]);
        }
    }
    if (text.count) {
        json_add(page, "text", json_string(text_keep(arena, &text)));
    }
}

static PreparedPage *prepare_page(PreparedPage *previous, const Lesson *lesson, const Page *page) {
    return prepared_page_new_after(
        previous, (PageVariant){lesson, page, lesson->scenario->broker.version, 0, NULL});
}

PreparedPage *record_last_page(const Lesson *lesson) {
    const bool paged = json_count(list_get(lesson->json, LIST_PAGES)) > 0;
    return paged ? prepare_page(NULL, lesson, array_last(&lesson->pages)) : NULL;
}

/* Returns whether the last page shows the unchanged scenario, and ends before this moment. */
static bool ends_before(const Lesson *lesson, const PreparedPage *last, RunMoment at) {
    bool plain = true;
    ARRAY_EACH (const Page, page, &lesson->pages) {
        plain = page_restarts(page) ? json_count(page->restart) == 0 && !page->challenge : plain;
        plain &= !page->faults;
    }
    if (!plain || last->runs.count != 1) {
        return false;
    }
    const EventNumber moment = world_events(at.world);
    const EventNumber end = world_events(last->ending.worlds[0]);
    const Micros end_us = last->runs.items[0].end_us;
    return end <= moment && end_us <= at.now_us &&
           (end < moment || end_us < at.now_us || moment == 0);
}

/* A time includes all of its events. So use the event number to stop between two of them. */
static Json until_json(Arena *arena, RunMoment at) {
    if (world_next_us(at.world) > at.now_us) {
        return json_time(arena, at.now_us);
    }
    const Json moment = json_number((double)world_events(at.world));
    return json_pair(arena, "events", json_pair(arena, "min", moment));
}

static Json unused_title(Arena *arena, const Lesson *lesson, const char *wanted) {
    const char *title = wanted;
    for (uint32_t i = 0, number = 2; i < lesson->all_pages.count; i++) {
        if (strcmp(lesson->all_pages.items[i].id, title) == 0) {
            title = arena_format(arena, "%s (%u)", wanted, number++);
            i = UINT32_MAX;
        }
    }
    return json_string(title);
}

const Json *record_page(Arena *arena, const Lesson *lesson, const PreparedPage *last, RunMoment at,
                        const Metric *metric) {
    at.now_us = rounded_us(at, 100 * MILLISECOND);
    const bool continues = last && ends_before(lesson, last, at);
    const bool runs = world_events(at.world) > 0;
    const char *title =
        arena_format(arena, metric ? "Predict: %s" : "Up to %s", time_describe(at.now_us).text);
    JsonArray page = {0};
    json_add(&page, "title", unused_title(arena, lesson, runs || metric ? title : "The setup"));
    if (last && !continues) {
        json_add(&page, "restart", (Json){.kind = JSON_OBJECT});
    }
    const World *opening = continues ? last->ending.worlds[0] : NULL;
    add_fault_text(arena, &page, lesson->scenario->faults, opening, at.world);
    if (runs) {
        json_add(&page, "until", until_json(arena, at));
    }
    if (metric) {
        const double before = world_metric(opening ? opening : at.world, metric);
        json_add(&page, "question", prediction_make(arena, metric, at.world, at.now_us, before));
    }
    const Json whole = json_end_object(arena, &page);
    return item_append(arena, lesson->json, LIST_PAGES, &whole);
}

static void update_page_answer(Arena *arena, AnswerUpdate *update) {
    const PreparedPage *setup = update->setup;
    const Condition condition = setup->references.options[0].on[0];
    if (setup->runs.count == 1 && condition.count == 1) {
        const double value = world_metric(setup->ending.worlds[0], &condition.items->metric);
        const Json options = prediction_update_answer(arena, setup->variant.page->question, value);
        const JsonPath *question = json_path_member(
            arena, item_json_path(arena, (LessonItem){LIST_PAGES, update->page}), "question");
        update->json = json_path_set_member(arena, update->json, question, "options", &options);
    }
}

bool record_update_answers_some(Arena *arena, AnswerUpdate *update, Budget *budget) {
    const Lesson *lesson = update->lesson;
    for (; update->page < lesson->pages.count; update->page++) {
        const Page *page = &lesson->pages.items[update->page];
        if (!update->setup || update->setup->variant.page != page) {
            if (!prediction_is_on(arena, page)) {
                continue;
            }
            update->setup = prepare_page(update->setup, lesson, page);
        }
        if (!prepared_page_end_some(update->setup, budget)) {
            return false;
        }
        update_page_answer(arena, update);
    }
    prepared_page_free(update->setup);
    update->setup = NULL;
    return true;
}

Micros record_fault_time_us(const Json *lesson, RunMoment at) {
    at.now_us = rounded_us(at, MILLISECOND);
    JSON_EACH (page, list_get(lesson, LIST_PAGES)) {
        if (json_text_equals(page, "until", time_format_exact(at.now_us).text) &&
            world_next_us(at.world) > at.now_us) {
            return at.now_us +
                   (world_next_us(at.world) > at.now_us + MILLISECOND ? MILLISECOND : 1);
        }
    }
    return at.now_us;
}
