#include "sandbox/record.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/number.h"
#include "tutor/fields.h"
#include "tutor/setup.h"

enum {
    WRONG_OPTIONS = 3,
    MOST_OFFERED_EACH = 8, /* queues, consumers, publishers and effects whose metrics are offered */
};

static Json time_json(Arena *arena, Micros time_us) {
    return json_string(arena_string(arena, time_spell(time_us).text));
}

static Json pair(Arena *arena, const char *key, Json value) {
    const Json member = json_keyed(key, value);
    return json_object(arena, &member, 1);
}

const Json *record_bare(Arena *arena, const char *title, const Json *scenario) {
    const Json members[] = {json_keyed("format", json_number(1)),
                            json_keyed("title", json_string(title)),
                            json_keyed("scenario", *scenario)};
    return json_keep(arena, json_object(arena, members, COUNT_OF(members)));
}

const Json *record_faults(Arena *arena, const Json *lesson, const Run *run) {
    const Json *faults = json_get(run->json, "faults");
    faults = faults ? json_literal(arena, json_line(arena, faults)) : NULL; /* outlives the run */
    lesson = place_set(arena, lesson, place_in_scenario(arena, "faults"), faults);
    const bool longer = run->chart_end_us > run->scenario->duration_us;
    const Json *own = json_get(run->json, "duration");
    const Json duration = longer
                              ? time_json(arena, (run->chart_end_us + SECOND - 1) / SECOND * SECOND)
                              : time_json(arena, run->scenario->duration_us);
    const Place *place = place_in_scenario(arena, "duration");
    const bool kept = !longer && json_equal(own, place_get(lesson, place));
    return kept ? lesson : place_set(arena, lesson, place, &duration);
}

/* Questions. */

/* "%s" is the name of the queue, client or effect. */
static const char *const ASKS[METRIC_FIELD_COUNT] = {
    [METRIC_QUEUE_READY] = "how many messages are **Ready** in `%s`?",
    [METRIC_QUEUE_UNACKED] = "how many messages are **Unacked** in `%s`?",
    [METRIC_QUEUE_TOTAL] = "how many messages does `%s` hold in all?",
    [METRIC_QUEUE_DEAD_LETTERED] = "how many messages has `%s` dead-lettered?",
    [METRIC_QUEUE_DROPPED] = "how many messages has `%s` dropped?",
    [METRIC_CONSUMER_DELIVERED] = "how many deliveries have reached `%s`?",
    [METRIC_CONSUMER_REDELIVERED] = "how many redeliveries have reached `%s`?",
    [METRIC_CONSUMER_ACKED] = "how many deliveries has `%s` acked?",
    [METRIC_PUBLISHER_PUBLISHED] = "how many messages has `%s` published?",
    [METRIC_EFFECT_APPLIED] = "how many times has `%s` been applied?",
    [METRIC_EFFECT_DUPLICATED] = "how many times has `%s` been repeated for the same message?",
    [METRIC_EFFECT_LOST] = "for how many messages is `%s` lost for good?",
};

static const char *ask_about(Arena *arena, const Metric *metric) {
    const char *ask = ASKS[metric->field];
    if (!ask) {
        return arena_format(arena, "what is `%s`?", metric->path);
    }
    const char *name = strchr(metric->path, '.') + 1;
    const char *slot = strstr(ask, "%s");
    return arena_format(arena, "%.*s%.*s%s", (int)(slot - ask), ask,
                        (int)(strrchr(name, '.') - name), name, slot + 2);
}

static Json number_text(Arena *arena, double value) {
    return json_string(arena_format(arena, "%.15g", round(value * 1000) / 1000));
}

/* With no feedback, it is the right one. */
static Json option_for(Arena *arena, const char *path, double value, const Json *feedback) {
    const Json members[] = {
        json_keyed("text", number_text(arena, value)),
        json_keyed("when", pair(arena, path, json_number(value))),
        feedback ? json_keyed("feedback", *feedback) : json_keyed("right", json_bool(true)),
    };
    return json_object(arena, members, COUNT_OF(members));
}

static Json feedback_for(Arena *arena, const char *path, const char *reason) {
    return json_string(arena_format(arena, "%sIt is {%s} by then.", reason, path));
}

typedef struct {
    double value;
    const char *reason;
} Guess;

static double published(const World *world) {
    double count = 0;
    for (uint32_t i = 0; i < world_scenario(world)->publishers.count; i++) {
        count += world_metric(world, &(Metric){"", METRIC_PUBLISHER_PUBLISHED, i, 1});
    }
    return count;
}

/* The wrong ones are what a learner might think: nothing changes, every message counts, none does,
 * or one more or one fewer does. */
static Json options_for(Arena *arena, const Metric *metric, const World *world, double before) {
    const double right = world_metric(world, metric);
    const bool counts = !strstr(metric_field_name(metric->field), "_ms");
    const Guess guesses[] = {
        {before, "It does not stay where it was. "},
        {counts ? published(world) : right, "That would count every message that was published. "},
        {0, "That would mean none at all. "},
        {counts ? right + 1 : round(right * 2), "Step through the run, and count. "},
        {counts ? right - 1 : round(right / 2), "Step through the run, and count. "},
        {round(right) + 2, ""},
        {round(right) + 3, ""},
    };
    JsonArray options = {0};
    array_push(&options, option_for(arena, metric->path, right, NULL));
    for (size_t i = 0; i < COUNT_OF(guesses) && options.count <= WRONG_OPTIONS; i++) {
        bool fresh = guesses[i].value >= 0 && guesses[i].value != right;
        for (size_t earlier = 0; earlier < i; earlier++) {
            fresh &= guesses[earlier].value != guesses[i].value;
        }
        const Json feedback = feedback_for(arena, metric->path, guesses[i].reason);
        if (fresh) {
            array_push(&options, option_for(arena, metric->path, guesses[i].value, &feedback));
        }
    }
    return json_end_list(arena, &options);
}

/* Pages. */

/* The roundest time, to that unit at most, that still lies between the same two events. */
static Micros rounded_us(Sight sight, Micros unit_us) {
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
        if (world_fault_struck(ending, i) && !(opening && world_fault_struck(opening, i))) {
            text_add(&text, text.count ? " " : "");
            tell_strike(&text, &faults.items[i]);
        }
    }
    if (text.count) {
        json_add(page, "text", json_string(arena_string(arena, text_string(&text))));
    }
    array_free(&text);
}

static Setup *setup_of(Setup *previous, const Lesson *lesson, const Page *page) {
    return setup_after(previous, (Showing){lesson, page, lesson->scenario->broker.version, 0});
}

/* Whether the last page leaves the lesson's own run, at or before that moment. */
static bool leads_up_to(const Lesson *lesson, const Runs *runs, Sight sight) {
    bool plain = true;
    ARRAY_EACH (const Page, page, &lesson->pages) {
        plain = page_restarts(page) ? json_count(page->restart) == 0 && !page->challenge : plain;
        plain &= !page->faults;
    }
    const Run *run = runs->items;
    const EventNumber moment = world_events(sight.world);
    return plain && runs->count == 1 && run_end_moment(run) <= moment &&
           run->end_us <= sight.now_us &&
           (run_end_moment(run) < moment || run->end_us < sight.now_us || moment == 0);
}

/* A time takes in every event of that time, so a moment among them goes by its number. */
static Json stop_for(Arena *arena, Sight sight) {
    if (world_next_us(sight.world) > sight.now_us) {
        return time_json(arena, sight.now_us);
    }
    const Json moment = json_number((double)world_events(sight.world));
    return pair(arena, "events", pair(arena, "min", moment));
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

static Json question_for(Arena *arena, const Metric *metric, Sight sight, double before) {
    const char *ask = arena_format(arena, "At %s, %s", time_describe(sight.now_us).text,
                                   ask_about(arena, metric));
    const Json members[] = {json_keyed("ask", json_string(ask)),
                            json_keyed("options", options_for(arena, metric, sight.world, before))};
    return json_object(arena, members, COUNT_OF(members));
}

const Json *record_page(Arena *arena, const Lesson *lesson, Sight sight, const Metric *metric) {
    sight.now_us = rounded_us(sight, 100 * MILLISECOND);
    const bool first = json_count(list_get(lesson->json, LIST_PAGES)) == 0;
    Setup *last = first ? NULL : setup_of(NULL, lesson, array_last(&lesson->pages));
    const bool goes_on = last && leads_up_to(lesson, &last->runs, sight);
    const bool runs = world_events(sight.world) > 0;
    const char *title =
        arena_format(arena, metric ? "Predict: %s" : "Up to %s", time_describe(sight.now_us).text);
    JsonArray page = {0};
    json_add(&page, "title", fresh_title(arena, lesson, runs || metric ? title : "The setup"));
    if (last && !goes_on) {
        json_add(&page, "restart", (Json){.kind = JSON_OBJECT});
    }
    World *opening = goes_on ? run_outcome(last->runs.items) : NULL;
    add_strikes(arena, &page, lesson->scenario->faults, opening, sight.world);
    if (runs) {
        json_add(&page, "until", stop_for(arena, sight));
    }
    if (metric) {
        const double before = world_metric(opening ? opening : sight.world, metric);
        json_add(&page, "question", question_for(arena, metric, sight, before));
    }
    if (opening) {
        world_free(opening);
    }
    setup_free(last);
    const Json whole = json_end_object(arena, &page);
    return place_set(arena, lesson->json, item_place(arena, (Item){LIST_PAGES, UINT32_MAX}),
                     &whole);
}

/* The one expectation of an option that says just the number that it is tied to; or NULL. */
static const Json *tie_of(Arena *arena, const Option *option) {
    const Json *tie = json_count(option->when) == 1 ? option->when->children.items : NULL;
    const Json text = number_text(arena, tie ? tie->number : 0);
    return tie && tie->kind == JSON_NUMBER && json_equal(option->text, &text) ? tie : NULL;
}

static bool is_recorded(Arena *arena, const Page *page) {
    const Question *question = page->question;
    if (!question || question->kind != QUESTION_ONE || page->vary) {
        return false;
    }
    ARRAY_EACH (const Option, option, &question->options) {
        const Json *tie = tie_of(arena, option);
        if (!tie || strcmp(tie->key, tie_of(arena, question->options.items)->key) != 0) {
            return false;
        }
    }
    return true;
}

static Json with_number(Arena *arena, const Json *option, const char *path, double value) {
    const Json texted = json_with(arena, option, json_keyed("text", number_text(arena, value)));
    return json_with(arena, &texted, json_keyed("when", pair(arena, path, json_number(value))));
}

/* The right option takes the new number. A wrong one that had it takes the old, and loses its
 * feedback, which was about a number that is now right. */
static Json options_tied_to(Arena *arena, const Question *question, double value) {
    const Option *right = question->options.items;
    while (!right->right) {
        right++;
    }
    const Json *old = right->when->children.items;
    JsonArray options = {0};
    ARRAY_EACH (const Option, option, &question->options) {
        const Json feedback = feedback_for(arena, old->key, "");
        array_push(&options, option->right ? with_number(arena, option->origin, old->key, value)
                             : option->when->children.items->number == value
                                 ? option_for(arena, old->key, old->number, &feedback)
                                 : *option->origin);
    }
    return json_end_list(arena, &options);
}

const Json *record_retie(Arena *arena, const Lesson *lesson) {
    const Json *json = lesson->json;
    Setup *setup = NULL;
    for (uint32_t i = 0; i < lesson->pages.count; i++) {
        const Page *page = &lesson->pages.items[i];
        if (!is_recorded(arena, page)) {
            continue;
        }
        setup = setup_of(setup, lesson, page);
        const Condition tie = setup->references.options[0].on[0];
        if (setup->runs.count == 1 && tie.count == 1) {
            World *ending = run_outcome(setup->runs.items);
            const Json options =
                options_tied_to(arena, page->question, world_metric(ending, &tie.items->metric));
            const Place *question =
                place_in(arena, item_place(arena, (Item){LIST_PAGES, i}), "question");
            json = place_set(arena, json, place_in(arena, question, "options"), &options);
            world_free(ending);
        }
    }
    setup_free(setup);
    return json;
}

Micros record_strike_us(const Json *lesson, Sight sight) {
    sight.now_us = rounded_us(sight, MILLISECOND);
    const Json *pages = list_get(lesson, LIST_PAGES);
    for (uint32_t i = 0; i < json_count(pages); i++) {
        if (json_says(json_item(pages, i), "until", time_spell(sight.now_us).text) &&
            world_next_us(sight.world) > sight.now_us) {
            return sight.now_us +
                   (world_next_us(sight.world) > sight.now_us + MILLISECOND ? MILLISECOND : 1);
        }
    }
    return sight.now_us;
}

/* Metrics. */

static void offer(Metrics *metrics, Arena *arena, MetricScope scope, Target target) {
    for (MetricField field = 0; field < METRIC_FIELD_COUNT && target.count; field++) {
        if (metric_field_scope(field) == scope) {
            const char *path = arena_format(arena, "%s.%s.%s", metric_scope_name(scope),
                                            target.name, metric_field_name(field));
            array_push(metrics, (Metric){path, field, target.first, target.count});
        }
    }
}

/* Those that are not 0, and then the main ones that are. It frees `all`. */
static Metrics most_telling(Metrics all, const World *world) {
    Metrics kept = {0};
    for (int zero = 0; zero < 2; zero++) {
        ARRAY_EACH (const Metric, metric, &all) {
            if ((world_metric(world, metric) == 0) == zero && (!zero || ASKS[metric->field])) {
                array_push(&kept, *metric);
            }
        }
    }
    array_free(&all);
    return kept;
}

Metrics metrics_offered(Arena *arena, const World *world, bool briefly) {
    const Scenario *scenario = world_scenario(world);
    Metrics metrics = {0};
    for (uint32_t i = 0; i < MIN(scenario->effects.count, MOST_OFFERED_EACH); i++) {
        offer(&metrics, arena, SCOPE_EFFECT, (Target){scenario->effects.items[i], 0, i, 1});
    }
    for (uint32_t i = 0; i < MIN(scenario->queues.count, MOST_OFFERED_EACH); i++) {
        offer(&metrics, arena, SCOPE_QUEUE, (Target){scenario->queues.items[i].queue, 0, i, 1});
    }
    for (uint32_t i = 0, first = 0; i < MIN(scenario->consumers.count, MOST_OFFERED_EACH); i++) {
        const ConsumerSpec *spec = &scenario->consumers.items[i];
        offer(&metrics, arena, SCOPE_CONSUMER,
              (Target){spec->client.name, 0, first, spec->instances});
        first += spec->instances;
    }
    for (uint32_t i = 0; i < MIN(scenario->publishers.count, MOST_OFFERED_EACH); i++) {
        offer(&metrics, arena, SCOPE_PUBLISHER,
              (Target){scenario->publishers.items[i].client.name, 0, i, 1});
    }
    return briefly ? most_telling(metrics, world) : metrics;
}
