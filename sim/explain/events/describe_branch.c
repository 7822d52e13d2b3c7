/* The event in which a handler tests the condition of an `if` step. */
#include <inttypes.h>
#include <stdio.h>

#include "explain/events/event_writer.h"

enum {
    MAX_CONDITION_PARTS = 8
};

typedef struct {
    EventSentence if_true;
    EventSentence if_false;
    EventSentence requirement;
    NumberText number;
} ConditionPart;

typedef struct {
    ConditionPart items[MAX_CONDITION_PARTS];
    uint32_t count;
} ConditionParts;

static NumberText *add_part(ConditionParts *parts, EventSentence if_true, EventSentence if_false,
                            EventSentence requirement) {
    parts->items[parts->count] = (ConditionPart){if_true, if_false, requirement, {""}};
    return &parts->items[parts->count++].number;
}

static void add_flag_parts(ConditionParts *parts, const BranchCondition *test) {
    if (test->redelivered == OPTIONAL_TRUE) {
        add_part(parts, EVENT_IS_REDELIVERED, EVENT_IS_NOT_REDELIVERED, EVENT_NEEDS_REDELIVERED);
    } else if (test->redelivered == OPTIONAL_FALSE) {
        add_part(parts, EVENT_IS_NOT_REDELIVERED, EVENT_IS_REDELIVERED,
                 EVENT_NEEDS_NOT_REDELIVERED);
    }
    if (test->recorded == OPTIONAL_TRUE) {
        add_part(parts, EVENT_IS_RECORDED, EVENT_IS_NOT_RECORDED, EVENT_NEEDS_RECORDED);
    } else if (test->recorded == OPTIONAL_FALSE) {
        add_part(parts, EVENT_IS_NOT_RECORDED, EVENT_IS_RECORDED, EVENT_NEEDS_NOT_RECORDED);
    }
    if (test->claim == OPTIONAL_TRUE) {
        add_part(parts, EVENT_CLAIMS, EVENT_CANNOT_CLAIM, EVENT_NEEDS_CLAIM);
    } else if (test->claim == OPTIONAL_FALSE) {
        add_part(parts, EVENT_CANNOT_CLAIM, EVENT_CLAIMS, EVENT_NEEDS_FAILED_CLAIM);
    }
}

static ConditionParts list_parts(const BranchCondition *test) {
    ConditionParts parts = {0};
    if (test->label && *test->label) {
        add_part(&parts, EVENT_HAS_LABEL, EVENT_LACKS_LABEL, EVENT_NEEDS_LABEL);
    } else if (test->label) {
        add_part(&parts, EVENT_HAS_NO_LABEL, EVENT_HAS_SOME_LABEL, EVENT_NEEDS_NO_LABEL);
    }
    if (test->deaths > 0) {
        add_part(&parts, EVENT_HAS_DEATHS, EVENT_LACKS_DEATHS, EVENT_NEEDS_DEATHS);
    }
    if (test->header) {
        NumberText *number =
            add_part(&parts, EVENT_HEADER_REACHED, EVENT_HEADER_NOT_REACHED, EVENT_NEEDS_HEADER);
        snprintf(number->text, sizeof number->text, "%" PRId64, test->header_min);
    }
    if (test->chance < 1) {
        NumberText *number =
            add_part(&parts, EVENT_CHANCE_TAKEN, EVENT_CHANCE_NOT_TAKEN, EVENT_NEEDS_CHANCE);
        snprintf(number->text, sizeof number->text, "%g", test->chance * 100);
    }
    if (test->age_us != NEVER) {
        NumberText *number = add_part(&parts, EVENT_IS_OLD, EVENT_IS_NOT_OLD, EVENT_NEEDS_AGE);
        snprintf(number->text, sizeof number->text, "%.47s", time_describe(test->age_us).text);
    }
    add_flag_parts(&parts, test);
    return parts;
}

/* The record has only the result of the whole condition. So a fact about the message can be stated
 * only if the condition has one part, and the handler has one message. */
void describe_branch(const EventWriter *writer, const StepRecord *record) {
    const BranchCondition *test = &record->step->branch.test;
    const bool held = record->outcome == OUTCOME_TEST_HELD;
    const ConditionParts parts = list_parts(test);
    TextSubject subject = text_subject_with_count(writer->subject, test->deaths);
    subject.batch = client_consumer(subject.scenario, subject.client)->batch_size > 1;
    const bool is_simple = parts.count == 1 && !subject.batch;
    if (!is_simple) {
        event_add_about(writer, &subject, held ? EVENT_CONDITION_TRUE : EVENT_CONDITION_FALSE,
                        NULL);
    }
    for (const ConditionPart *part = parts.items; part < parts.items + parts.count; part++) {
        event_add_about(writer, &subject,
                        !is_simple ? part->requirement
                        : held     ? part->if_true
                                   : part->if_false,
                        &(TextValues){.label = test->label,
                                      .header = test->header,
                                      .number = part->number.text});
    }
    if (subject.batch) {
        event_add_rule(writer, EVENT_ONE_MATCH_IS_ENOUGH, NULL);
    }
    if (held && test->claim == OPTIONAL_TRUE) {
        event_add_rule(writer, EVENT_MEANING_OF_CLAIM, NULL);
    }
}
