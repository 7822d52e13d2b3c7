#include "sandbox/prediction_question.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"

enum {
    WRONG_OPTIONS = 3
};

/* "%s" is the name of the queue, client or effect. */
static const char *const QUESTIONS[METRIC_FIELD_COUNT] = {
    [METRIC_QUEUE_READY] = "how many messages are **Ready** in `%s`?",
    [METRIC_QUEUE_UNACKED] = "how many messages are **Unacked** in `%s`?",
    [METRIC_QUEUE_TOTAL] = "how many messages does `%s` hold in total?",
    [METRIC_QUEUE_DEAD_LETTERED] = "how many messages has `%s` dead-lettered?",
    [METRIC_QUEUE_DROPPED] = "how many messages has `%s` dropped?",
    [METRIC_CONSUMER_DELIVERED] = "how many deliveries have reached `%s`?",
    [METRIC_CONSUMER_REDELIVERED] = "how many redeliveries have reached `%s`?",
    [METRIC_CONSUMER_ACKED] = "how many deliveries has `%s` acked?",
    [METRIC_PUBLISHER_PUBLISHED] = "how many messages has `%s` published?",
    [METRIC_EFFECT_APPLIED] = "how many times has `%s` been applied?",
    [METRIC_EFFECT_DUPLICATED] = "how many times has `%s` been repeated for the same message?",
    [METRIC_EFFECT_LOST] = "for how many messages is `%s` lost forever?",
    [METRIC_EFFECT_OUT_OF_ORDER] = "for how many messages was `%s` applied out of order?",
};

bool prediction_has_words(MetricField field) {
    return QUESTIONS[field] != NULL;
}

static const char *ask_about(Arena *arena, const Metric *metric) {
    const char *ask = QUESTIONS[metric->field];
    if (!ask) {
        return arena_format(arena, "what is `%s`?", metric->path);
    }
    const char *slot = strstr(ask, "%s");
    return arena_format(arena, "%.*s%s%s", (int)(slot - ask), ask, metric_subject(arena, metric),
                        slot + 2);
}

static Json number_text(Arena *arena, double value) {
    return json_string(arena_format(arena, "%.15g", round(value * 1000) / 1000));
}

/* The option is the right one if `feedback` is NULL. */
static Json option_for(Arena *arena, const char *path, double value, const Json *feedback) {
    return json_object_of(arena, json_keyed("text", number_text(arena, value)),
                          json_keyed("when", json_pair(arena, path, json_number(value))),
                          feedback ? json_keyed("feedback", *feedback)
                                   : json_keyed("right", json_bool(true)));
}

static Json feedback_for(Arena *arena, const char *path, const char *reason) {
    return json_string(arena_format(arena, "%sIt is {%s} by then.", reason, path));
}

typedef struct {
    double value;
    const char *reason;
} OptionCandidate;

static double published(const World *world) {
    double count = 0;
    for (uint32_t i = 0; i < world_scenario(world)->publishers.count; i++) {
        count += world_metric(world, &(Metric){"", METRIC_PUBLISHER_PUBLISHED, i, 1});
    }
    return count;
}

/* The wrong options are likely guesses: the value does not change, it counts every message, it is
 * zero, or it is off by one. */
static Json options_for(Arena *arena, const Metric *metric, const World *world, double before) {
    const double right = world_metric(world, metric);
    const bool counts = !strstr(metric_field_name(metric->field), "_ms");
    const OptionCandidate guesses[] = {
        {before, "The number changes during this page. "},
        {counts ? published(world) : right, "That would count every message that was published. "},
        {0, "The answer is not zero. "},
        {counts ? right + 1 : round(right * 2), "Step through the run, and count. "},
        {counts ? right - 1 : round(right / 2), "Step through the run, and count. "},
        {round(right) + 2, ""},
        {round(right) + 3, ""},
    };
    JsonArray options = {0};
    array_push(&options, option_for(arena, metric->path, right, NULL));
    for (size_t i = 0; i < COUNT_OF(guesses) && options.count <= WRONG_OPTIONS; i++) {
        bool is_new = guesses[i].value >= 0 && guesses[i].value != right;
        for (size_t earlier = 0; earlier < i; earlier++) {
            is_new &= guesses[earlier].value != guesses[i].value;
        }
        const Json feedback = feedback_for(arena, metric->path, guesses[i].reason);
        if (is_new) {
            array_push(&options, option_for(arena, metric->path, guesses[i].value, &feedback));
        }
    }
    return json_end_list(arena, &options);
}

Json prediction_make(Arena *arena, const Metric *metric, const World *world, Micros at_us,
                     double before) {
    const char *ask =
        arena_format(arena, "At %s, %s", time_describe(at_us).text, ask_about(arena, metric));
    return json_object_of(arena, json_keyed("ask", json_string(ask)),
                          json_keyed("options", options_for(arena, metric, world, before)));
}

/* Returns the option's only expectation if the option's text is that same number, or else NULL. */
static const Json *number_expectation(Arena *arena, const QuestionOption *option) {
    const Json *expectation = json_count(option->when) == 1 ? option->when->children.items : NULL;
    const Json text = number_text(arena, expectation ? expectation->number : 0);
    return expectation && expectation->kind == JSON_NUMBER && json_equal(option->text, &text)
               ? expectation
               : NULL;
}

bool prediction_is_on(Arena *arena, const Page *page) {
    const Question *question = page->question;
    if (!question || question->kind != QUESTION_ONE || page->vary) {
        return false;
    }
    ARRAY_EACH (const QuestionOption, option, &question->options) {
        const Json *expectation = number_expectation(arena, option);
        if (!expectation || strcmp(expectation->key,
                                   number_expectation(arena, question->options.items)->key) != 0) {
            return false;
        }
    }
    return true;
}

static Json with_number(Arena *arena, const Json *option, const char *path, double value) {
    const Json with_text = json_with(arena, option, json_keyed("text", number_text(arena, value)));
    return json_with(arena, &with_text,
                     json_keyed("when", json_pair(arena, path, json_number(value))));
}

/* The right option gets the new number. If a wrong option had that number, it gets the old one and
 * new feedback. */
Json prediction_update_answer(Arena *arena, const Question *question, double value) {
    const QuestionOption *right = question->options.items;
    while (!right->right) {
        right++;
    }
    const Json *old = right->when->children.items;
    JsonArray options = {0};
    ARRAY_EACH (const QuestionOption, option, &question->options) {
        const Json feedback = feedback_for(arena, old->key, "");
        array_push(&options, option->right ? with_number(arena, option->origin, old->key, value)
                             : option->when->children.items->number == value
                                 ? option_for(arena, old->key, old->number, &feedback)
                                 : *option->origin);
    }
    return json_end_list(arena, &options);
}
