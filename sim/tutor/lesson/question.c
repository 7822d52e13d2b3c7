#include "tutor/lesson/question.h"

#include <math.h>
#include <string.h>

#include "tutor/lesson/field_types.h"

static void read_one_number(const JsonReader *reader, const Json *json, void *out) {
    (void)reader;
    QuestionOption *option = out;
    option->min = option->max = json->number;
}

static void read_path(const JsonReader *reader, const Json *json, void *out) {
    (void)reader;
    ((QuestionOption *)out)->value = json;
}

static const JsonField RANGE_FIELDS[] = {
    {"min", NUMBER_AT(QuestionOption, min, -1e15, 1e15), "The lowest, inclusive."},
    {"max", NUMBER_AT(QuestionOption, max, -1e15, 1e15), "The highest, inclusive."},
    {0},
};

static const JsonType NUMBERS_TYPE = {
    ONE_OF(&(const JsonType){TYPE_NUMBER, .min = -1e15, .max = 1e15, .read = read_one_number},
           &(const JsonType){TYPE_STRING, .read = read_path},
           &(const JsonType){TYPE_OBJECT, .noun = "a range", .fields = RANGE_FIELDS}),
    .noun = "a number, a range, or the path of a setting or metric"};

static const JsonField OPTION_FIELDS[] = {
    {"text", VALUE_AT(QuestionOption, text, &MARKUP_TYPE), "What the learner reads."},
    {"value", IN_PLACE(&NUMBERS_TYPE), "In a number question, the answers that mean this option."},
    {"part", DEFERRED_AT(QuestionOption, part, &STRING_TYPE),
     "In a click question, what to click."},
    {"right", BOOL_AT(QuestionOption, right), "Marks a right answer."},
    {"when", DEFERRED_AT(QuestionOption, when, &PAGE_CONDITION_TYPE),
     "What holds at the page's end if it is so."},
    {"feedback", VALUE_AT(QuestionOption, feedback, &MARKUP_TYPE),
     "For whoever gets this option wrong."},
    {"misconception", STRING_AT(QuestionOption, misconception), "The false belief that it shows."},
    {0},
};

static const JsonType OPTION_TYPE = {
    OBJECT_OF(QuestionOption, "an option"),
    .defaults = &(const QuestionOption){.min = -INFINITY, .max = INFINITY},
    .fields = OPTION_FIELDS,
    .origin_offset = offsetof(QuestionOption, origin),
};

static const char *const KIND_NAMES[] = {"one", "several", "number", "click", NULL};

static const JsonType KIND_TYPE = {CHOICE_OF(QuestionKind, "a kind of question"),
                                   .names = KIND_NAMES};

static const JsonType OPTIONS_TYPE = {TYPE_LIST, .item = &OPTION_TYPE, .most_items = MAX_OPTIONS};

static const JsonField QUESTION_FIELDS[] = {
    {"kind", VALUE_AT(Question, kind, &KIND_TYPE), "How it is answered."},
    {"ask", VALUE_AT(Question, ask, &MARKUP_TYPE), "The question.", .required = true},
    {"options", VALUE_AT(Question, options, &OPTIONS_TYPE), "The answers.", .required = true},
    {"ordered", BOOL_AT(Question, ordered),
     "Shows the options as written, and does not shuffle them."},
    {"metric", DEFERRED_AT(Question, metric, &STRING_TYPE), "What a number question asks for."},
    {"unit", STRING_AT(Question, unit), "Shown beside the number."},
    {"otherwise", VALUE_AT(Question, otherwise, &MARKUP_TYPE), "Feedback for any other number."},
    {0},
};

static const JsonType QUESTION_OBJECT = {OBJECT_OF(Question, "a question"),
                                         .fields = QUESTION_FIELDS};

typedef enum {
    KEY_REFUSED,
    KEY_ALLOWED,
    KEY_NEEDED,
} KeyUse;

static void check_key(const JsonReader *reader, QuestionKind kind, const Json *object,
                      const char *key, KeyUse use) {
    const Json *member = json_get(object, key);
    if (member && use == KEY_REFUSED) {
        problem_at_key(reader->problems, SEVERITY_ERROR, member,
                       "\"%s\" has no use in a question of kind \"%s\"; remove it, or change "
                       "\"kind\"",
                       key, KIND_NAMES[kind]);
    } else if (!member && use == KEY_NEEDED) {
        problem_error(reader->problems, object, "a question of kind \"%s\" needs \"%s\" here",
                      KIND_NAMES[kind], key);
    }
}

static void check_keys(const JsonReader *reader, const Question *question) {
    const QuestionKind kind = question->kind;
    const bool number = kind == QUESTION_NUMBER;
    check_key(reader, kind, question->origin, "metric", number ? KEY_NEEDED : KEY_REFUSED);
    check_key(reader, kind, question->origin, "unit", number ? KEY_ALLOWED : KEY_REFUSED);
    check_key(reader, kind, question->origin, "otherwise", number ? KEY_ALLOWED : KEY_REFUSED);
    ARRAY_EACH (const QuestionOption, option, &question->options) {
        const Json *json = option->origin;
        check_key(reader, kind, json, "value", number ? KEY_NEEDED : KEY_REFUSED);
        check_key(reader, kind, json, "text", number ? KEY_REFUSED : KEY_NEEDED);
        check_key(reader, kind, json, "when", number ? KEY_REFUSED : KEY_ALLOWED);
        check_key(reader, kind, json, "part", kind == QUESTION_CLICK ? KEY_NEEDED : KEY_REFUSED);
    }
}

static void check_options(const JsonReader *reader, const Question *question) {
    uint32_t right = 0;
    bool any_has_when = false;
    ARRAY_EACH (const QuestionOption, option, &question->options) {
        right += option->right;
        any_has_when |= option->when != NULL;
    }
    ARRAY_EACH (const QuestionOption, option, &question->options) {
        if (any_has_when && !option->when) {
            problem_error(reader->problems, option->origin,
                          "this option needs \"when\", as the others have it");
        }
    }
    const Json *options = json_get(question->origin, "options");
    if (right == 0) {
        problem_error(reader->problems, options, "no option is marked \"right\": true");
    } else if (right > 1 && question->kind != QUESTION_SEVERAL) {
        problem_error(reader->problems, options,
                      "%u options are marked right; mark one, or say \"kind\": \"several\"", right);
    } else if (question->options.count < 2 && question->kind != QUESTION_NUMBER) {
        problem_error(reader->problems, options, "a question needs at least two options");
    }
}

static void read_question(const JsonReader *reader, const Json *json, void *out) {
    Question *question = arena_new(reader->arena, sizeof *question);
    question->origin = json;
    if (json_read(reader, json, &QUESTION_OBJECT, question)) {
        check_keys(reader, question);
        check_options(reader, question);
    }
    *(const Question **)out = question;
}

const JsonType QUESTION_TYPE = {TYPE_OBJECT, .noun = "a question", .fields = QUESTION_FIELDS,
                                .read = read_question};

bool question_is_decided_by_run(const Question *question) {
    return question->metric || question->options.items[0].when;
}

bool question_tests(const Question *question, const char *misconception) {
    ARRAY_EACH (const QuestionOption, option, &question->options) {
        if (option->misconception && strcmp(option->misconception, misconception) == 0) {
            return true;
        }
    }
    return false;
}
