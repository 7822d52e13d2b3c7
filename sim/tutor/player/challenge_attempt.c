#include "tutor/player/challenge_attempt.h"

#include <string.h>

#include "base/min_max.h"
#include "scenario/reader/read.h"
#include "tutor/lesson/field_types.h"

bool attempt_uses(const Attempt *attempt, uint32_t step) {
    for (uint32_t i = 0; i < attempt->step_count; i++) {
        if (attempt->steps[i] == step) {
            return true;
        }
    }
    return false;
}

bool attempt_add_step(Attempt *attempt, uint32_t step, uint32_t position) {
    if (attempt_uses(attempt, step)) {
        return false;
    }
    const uint32_t at = MIN(position, attempt->step_count);
    memmove(attempt->steps + at + 1, attempt->steps + at, (attempt->step_count - at) * sizeof step);
    attempt->steps[at] = step;
    attempt->step_count++;
    return true;
}

uint32_t attempt_remove_step(Attempt *attempt, uint32_t position) {
    const uint32_t step = attempt->steps[position];
    array_close_gap(attempt->steps, &attempt->step_count, position, sizeof step);
    return step;
}

bool attempt_equal(const Attempt *a, const Attempt *b) {
    return memcmp(a->choices, b->choices, sizeof a->choices) == 0 &&
           a->step_count == b->step_count &&
           memcmp(a->steps, b->steps, a->step_count * sizeof *a->steps) == 0;
}

static Json handler_json(Arena *arena, const StepEditor *editor, const Attempt *attempt) {
    ARRAY(Json) steps = {0};
    for (uint32_t i = 0; i < attempt->step_count; i++) {
        const JsonItems group = one_or_many(&editor->steps->children.items[attempt->steps[i]]);
        ARRAY_EACH (const Json, step, &group) {
            array_push(&steps, json_keyed(NULL, *step));
        }
    }
    Json list = json_list(arena, steps.items, steps.count);
    list.source = editor->steps->source;
    list.offset = editor->steps->offset;
    array_free(&steps);
    return list;
}

static const Json *chosen(const Challenge *challenge, const Attempt *attempt, uint32_t setting) {
    return &challenge->settings.items[setting].choices->children.items[attempt->choices[setting]];
}

const Json *attempt_apply(const JsonReader *reader, const Challenge *challenge,
                          const Attempt *attempt, const Json *scenario) {
    for (uint32_t i = 0; i < challenge->settings.count; i++) {
        const Json *path = challenge->settings.items[i].path;
        const Json *choice = chosen(challenge, attempt, i);
        scenario = path ? scenario_set_paths(reader, scenario, path, *choice)
                        : scenario_set_all(reader, scenario, choice);
    }
    const StepEditor *editor = &challenge->handler;
    return editor->path ? scenario_set_paths(reader, scenario, editor->path,
                                             handler_json(reader->arena, editor, attempt))
                        : scenario;
}

void attempt_describe(const Challenge *challenge, const Attempt *attempt, Text *out) {
    for (uint32_t i = 0; i < challenge->settings.count; i++) {
        text_format(out, "%s%s: %s.", i ? " " : "", challenge->settings.items[i].label,
                    chosen(challenge, attempt, i)->key);
    }
    const StepEditor *editor = &challenge->handler;
    if (editor->path) {
        text_format(out, "%s%s: ", challenge->settings.count ? " " : "", editor->label);
        for (uint32_t i = 0; i < attempt->step_count; i++) {
            text_add(out, i ? "; " : "");
            text_add(out, editor->steps->children.items[attempt->steps[i]].key);
        }
        text_add(out, attempt->step_count ? "." : "nothing.");
    }
}
