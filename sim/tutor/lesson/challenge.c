#include "tutor/lesson/challenge.h"

#include <string.h>

#include "base/text/did_you_mean.h"
#include "tutor/lesson/field_types.h"
#include "tutor/player/challenge_attempt.h"

/* Keeps an object whose keys are labels, without its comment. */
static void read_labelled(const JsonReader *reader, const Json *json, void *out) {
    const Json labelled = json_without(reader->arena, json, "comment");
    if (labelled.children.count == 0 || labelled.children.count > MAX_CHOICES) {
        problem_error(reader->problems, json, "give from 1 to %d labels here", MAX_CHOICES);
    }
    *(const Json **)out = json_keep(reader->arena, labelled);
}

static const JsonType LABELLED_TYPE = {TYPE_MAP, .noun = "an object of labels", .item = &ANY_TYPE,
                                       .read = read_labelled};

/* In a list, each value is its own label. */
static void read_listed(const JsonReader *reader, const Json *json, void *out) {
    JsonArray members = {0};
    ARRAY_EACH (const Json, value, &json->children) {
        json_add(&members, json_label(reader->arena, value), *value);
    }
    Json labelled = *json;
    labelled.kind = JSON_OBJECT;
    labelled.children = json_end_object(reader->arena, &members).children;
    read_labelled(reader, &labelled, out);
}

static const JsonType CHOICES_TYPE = {
    ONE_OF(&LABELLED_TYPE, &(const JsonType){TYPE_LIST, .item = &ANY_TYPE, .read = read_listed}),
    .noun = "a list of values, or an object of labels"};

static const JsonField SETTING_FIELDS[] = {
    {"label", VALUE_AT(ChallengeSetting, label, &LABEL_TYPE), "What it is called.",
     .required = true},
    {"path", VALUE_AT(ChallengeSetting, path, &NAMES_TYPE), "What it sets: one path, or several."},
    {"choices", VALUE_AT(ChallengeSetting, choices, &CHOICES_TYPE),
     "The values, or labels with values; with no path, labels with settings.", .required = true},
    {0},
};

static const JsonType SETTING_TYPE = {OBJECT_OF(ChallengeSetting, "a setting"),
                                      .fields = SETTING_FIELDS};

static const JsonField EDITOR_FIELDS[] = {
    {"label", VALUE_AT(StepEditor, label, &LABEL_TYPE), "The heading above the steps."},
    {"path", VALUE_AT(StepEditor, path, &NAMES_TYPE), "The list of steps that it replaces.",
     .required = true},
    {"steps", VALUE_AT(StepEditor, steps, &LABELLED_TYPE), "Each label with its step or steps.",
     .required = true},
    {"keep", DEFERRED_AT(StepEditor, keep, &NAMES_TYPE), "The labels that cannot be removed."},
    {0},
};

static const JsonType EDITOR_TYPE = {OBJECT_OF(StepEditor, "a handler to edit"),
                                     .defaults = &(const StepEditor){.label = "Handler"},
                                     .fields = EDITOR_FIELDS};

static const JsonField GOAL_FIELDS[] = {
    {"text", VALUE_AT(Goal, text, &LABEL_TYPE), "What the learner reads.", .required = true},
    {"expect", DEFERRED_AT(Goal, expect, &PAGE_CONDITION_TYPE), "What must hold.",
     .required = true},
    {"every_fault", BOOL_AT(Goal, every_fault), "It must also hold under every single fault."},
    {"failure", VALUE_AT(Goal, failure, &LABEL_TYPE), "A word for a run that breaks it."},
    {0},
};

static const JsonType GOAL_TYPE = {OBJECT_OF(Goal, "a goal"),
                                   .defaults = &(const Goal){.failure = "fails"},
                                   .fields = GOAL_FIELDS};

static const JsonField ATTEMPT_FIELDS[] = {
    {"settings", VALUE_AT(KnownAttempt, settings, &LABELLED_TYPE), "Labels with their choices."},
    {"steps", DEFERRED_AT(KnownAttempt, steps, &NAMES_TYPE), "The labels of the steps, in order."},
    {"feedback", VALUE_AT(KnownAttempt, feedback, &MARKUP_TYPE), "For whoever tries just this."},
    {0},
};

static const JsonType ATTEMPT_TYPE = {OBJECT_OF(KnownAttempt, "an attempt"),
                                      .fields = ATTEMPT_FIELDS,
                                      .origin_offset = offsetof(KnownAttempt, origin)};

static const JsonType SETTING_LIST = {TYPE_LIST, .item = &SETTING_TYPE,
                                      .most_items = MAX_CHALLENGE_SETTINGS};
static const JsonType GOAL_LIST = {TYPE_LIST, .item = &GOAL_TYPE, .most_items = MAX_GOALS};

static const JsonField CHALLENGE_FIELDS[] = {
    {"settings", VALUE_AT(Challenge, settings, &SETTING_LIST), "What the learner may change."},
    {"handler", VALUE_AT(Challenge, handler, &EDITOR_TYPE), "Steps that the learner may edit."},
    {"goals", VALUE_AT(Challenge, goals, &GOAL_LIST), "What wins.", .required = true},
    {"search", DEFERRED_AT(Challenge, search, &SEARCH_TYPE),
     "The faults of \"every_fault\" goals."},
    {"hints", LIST_AT(Challenge, hints, &MARKUP_TYPE), "Given one by one, before the solution."},
    {"start", VALUE_AT(Challenge, start, &ATTEMPT_TYPE), "How it stands at first."},
    {"solution", VALUE_AT(Challenge, solution, &ATTEMPT_TYPE), "An attempt that wins.",
     .required = true},
    {"wrong", LIST_AT(Challenge, wrong, &ATTEMPT_TYPE), "Tempting attempts that fail."},
    {0},
};

static const JsonType CHALLENGE_OBJECT = {OBJECT_OF(Challenge, "a challenge"),
                                          .fields = CHALLENGE_FIELDS};

/* Returns the position of a label, or NO_INDEX after reporting an error. */
static uint32_t find_label(const JsonReader *reader, const Json *labelled, const Json *label) {
    const char *typed = json_label(reader->arena, label);
    const Json *found = json_get(labelled, typed);
    if (!found) {
        Suggestion suggestion = {.typed = typed};
        ARRAY_EACH (const Json, member, &labelled->children) {
            suggestion_offer(&suggestion, member->key);
        }
        problem_error(reader->problems, label, "\"%s\" is not among the labels offered%s",
                      suggestion.typed, suggestion_hint(&suggestion).text);
    }
    return found ? (uint32_t)(found - labelled->children.items) : NO_INDEX;
}

static void resolve_choice(const JsonReader *reader, const Challenge *challenge, const Json *member,
                           Attempt *attempt) {
    Suggestion suggestion = {.typed = member->key};
    for (uint32_t i = 0; i < challenge->settings.count; i++) {
        const ChallengeSetting *setting = &challenge->settings.items[i];
        if (strcmp(setting->label, member->key) == 0) {
            const uint32_t choice = find_label(reader, setting->choices, member);
            attempt->choices[i] = choice == NO_INDEX ? 0 : choice;
            return;
        }
        suggestion_offer(&suggestion, setting->label);
    }
    problem_at_key(reader->problems, SEVERITY_ERROR, member, "no setting is labelled \"%s\"%s",
                   member->key, suggestion_hint(&suggestion).text);
}

static void resolve_steps(const JsonReader *reader, const StepEditor *editor, const Json *labels,
                          Attempt *attempt) {
    if (!editor->steps) {
        problem_error(reader->problems, labels, "these steps need a \"handler\" to choose from");
        return;
    }
    attempt->step_count = 0;
    const JsonItems items = one_or_many(labels);
    ARRAY_EACH (const Json, label, &items) {
        const uint32_t step = find_label(reader, editor->steps, label);
        if (step != NO_INDEX && !attempt_add_step(attempt, step, MAX_CHALLENGE_STEPS)) {
            problem_error(reader->problems, label,
                          "a step can be used once; offer it again under another label");
        }
    }
}

/* What an attempt does not mention stays as in `base`. */
static void resolve_attempt(const JsonReader *reader, const Challenge *challenge, Attempt base,
                            KnownAttempt *known) {
    known->attempt = base;
    JSON_EACH (member, known->settings) {
        resolve_choice(reader, challenge, member, &known->attempt);
    }
    if (known->steps) {
        resolve_steps(reader, &challenge->handler, known->steps, &known->attempt);
    }
    const Json *steps = challenge->handler.steps;
    for (uint32_t step = 0; steps && step < steps->children.count; step++) {
        if (challenge->handler.kept[step] && !attempt_uses(&known->attempt, step)) {
            problem_error(
                reader->problems, known->origin ? known->origin : challenge->origin,
                "\"%s\" is listed under \"keep\", so the start and every attempt must have it",
                steps->children.items[step].key);
        }
    }
}

/* A list starts with its first value. An object has no first key, because a formatter may sort
 * it. */
static void check_start_is_named(const JsonReader *reader, const Challenge *challenge) {
    const Json *start = json_get(challenge->origin, "start");
    for (uint32_t i = 0; i < challenge->settings.count; i++) {
        const ChallengeSetting *setting = &challenge->settings.items[i];
        const Json *written =
            json_get(json_item(json_get(challenge->origin, "settings"), i), "choices");
        if (written->kind == JSON_OBJECT && setting->choices->children.count > 1 &&
            !json_get(json_get(start, "settings"), setting->label)) {
            problem_error(reader->problems, start ? start : written,
                          "say where \"%s\" starts, since the keys of an object have no order: "
                          "\"start\": {\"settings\": {\"%s\": \"%s\"}}",
                          setting->label, setting->label, setting->choices->children.items[0].key);
        }
    }
}

static void resolve(const JsonReader *reader, Challenge *challenge) {
    check_start_is_named(reader, challenge);
    const JsonItems keep = one_or_many(challenge->handler.keep);
    ARRAY_EACH (const Json, label, &keep) {
        const uint32_t step = find_label(reader, challenge->handler.steps, label);
        if (step != NO_INDEX) {
            challenge->handler.kept[step] = true;
        }
    }
    resolve_attempt(reader, challenge, (Attempt){0}, &challenge->start);
    resolve_attempt(reader, challenge, challenge->start.attempt, &challenge->solution);
    ARRAY_EACH (const KnownAttempt, wrong, &challenge->wrong) {
        resolve_attempt(reader, challenge, challenge->start.attempt, (KnownAttempt *)wrong);
    }
}

/* The challenge is kept even after an error, if its settings and its handler could be read. */
static void read_challenge(const JsonReader *reader, const Json *json, void *out) {
    Challenge *challenge = arena_new(reader->arena, sizeof *challenge);
    challenge->origin = json;
    const bool valid = json_read(reader, json, &CHALLENGE_OBJECT, challenge);
    if (!valid && !(member_is_valid(reader, json, &CHALLENGE_OBJECT, "settings") &&
                    member_is_valid(reader, json, &CHALLENGE_OBJECT, "handler"))) {
        return;
    }
    *(const Challenge **)out = challenge;
    if (valid && challenge->goals.count == 0) {
        problem_error(reader->problems, json_get(json, "goals"), "give at least one goal");
    }
    if (challenge->settings.count == 0 && !challenge->handler.steps) {
        problem_error(reader->problems, json, "a challenge needs \"settings\" or a \"handler\"");
    }
    resolve(reader, challenge);
}

const JsonType CHALLENGE_TYPE = {TYPE_OBJECT, .noun = "a challenge", .fields = CHALLENGE_FIELDS,
                                 .read = read_challenge};

bool challenge_searches(const Challenge *challenge) {
    ARRAY_EACH (const Goal, goal, &challenge->goals) {
        if (goal->every_fault) {
            return true;
        }
    }
    return false;
}
