#include "sandbox/prediction_question.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "explain/sentences/lessons/recorded.h"

enum {
    WRONG_OPTIONS = 3
};

bool prediction_has_words(MetricField field) {
    return RECORDED_QUESTIONS[field].one != NULL;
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

static Json feedback_for(Arena *arena, const char *path, RecordedSentence reason) {
    const TextSubject subject = text_subject_of_scenario(NULL);
    Text text = {0};
    if (reason) {
        text_add_sentence(&text, &RECORDED_SENTENCES[reason], &subject, NULL);
    }
    text_add_sentence(&text, &RECORDED_SENTENCES[RECORDED_VALUE], &subject,
                      &(TextValues){.path = path});
    return json_string(text_keep(arena, &text));
}

typedef struct {
    double value;
    RecordedSentence reason;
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
        {before, RECORDED_NUMBER_CHANGES},
        {counts ? published(world) : right, RECORDED_NOT_ALL_PUBLISHED},
        {0, RECORDED_NOT_ZERO},
        {counts ? right + 1 : round(right * 2), RECORDED_COUNT_AGAIN},
        {counts ? right - 1 : round(right / 2), RECORDED_COUNT_AGAIN},
        {round(right) + 2, NO_RECORDED_SENTENCE},
        {round(right) + 3, NO_RECORDED_SENTENCE},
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
    const TextSubject subject = text_subject_new(world);
    const bool has_words = prediction_has_words(metric->field);
    const char *ask = sentence_keep(
        arena,
        has_words ? &RECORDED_QUESTIONS[metric->field] : &RECORDED_SENTENCES[RECORDED_ASK_METRIC],
        &subject,
        &(TextValues){.time = time_describe(at_us).text,
                      .path = metric->path,
                      .name = has_words ? metric_subject(arena, metric) : NULL});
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
        const Json feedback = feedback_for(arena, old->key, NO_RECORDED_SENTENCE);
        array_push(&options, option->right ? with_number(arena, option->origin, old->key, value)
                             : option->when->children.items->number == value
                                 ? option_for(arena, old->key, old->number, &feedback)
                                 : *option->origin);
    }
    return json_end_list(arena, &options);
}
