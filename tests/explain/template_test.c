/* The tables of sentences, and how their placeholders are filled. */
#include <ctype.h>
#include <string.h>

#include "explain/sentences/causes.h"
#include "explain/sentences/diagnoses.h"
#include "explain/sentences/diagram.h"
#include "explain/sentences/events.h"
#include "explain/sentences/fates.h"
#include "explain/sentences/goals.h"
#include "explain/sentences/lessons/player.h"
#include "explain/sentences/lessons/recorded.h"
#include "explain/sentences/lessons/stories.h"
#include "explain/sentences/phrases.h"
#include "explain/sentences/reasons.h"
#include "explain/sentences/reports.h"
#include "world/support/fixture.h"

#define SCENARIO(words, consumers)                                                                 \
    "{'queues': [{'name': 'jobs'}], 'publishers': [{'name': 'shop', 'routing_key': 'jobs', "       \
    "'count': 2}],"                                                                                \
    " 'effects': ['charge'], 'words': {" words "}, 'consumers': [" consumers "]}"
#define CONSUMER(name) "{'queue': 'jobs', 'handler': [], 'name': " name "}"
#define PAYMENTS "'message': 'payment', 'effects': {'charge': {'does': 'bills', 'done': 'billed'}}"

static TextSubject full_subject(const WorldFixture *fixture) {
    TextSubject subject = text_subject_new(fixture->world);
    subject.client = (ClientId){1};
    subject.other_client = subject.forwarder = (ClientId){0};
    subject.queue = subject.other_queue = (QueueId){0};
    subject.message = (MessageId){1};
    subject.effect = (EffectId){0};
    return subject;
}

static TextValues full_values(void) {
    const char *fields[sizeof(TextValues) / sizeof(const char *)];
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++) {
        fields[i] = "7";
    }
    TextValues values;
    memcpy(&values, fields, sizeof values);
    return values;
}

static void assert_form(const char *form, const TextSubject *subject, bool is_sentence) {
    const TextValues values = full_values();
    Text text = {0};
    const bool filled = text_add_sentence(&text, &(Template){.one = form}, subject, &values);
    if (!filled || text.count == 0 ||
        (is_sentence && (islower((unsigned char)text.items[0]) || *array_last(&text) != '.'))) {
        fail_msg("\"%s\" gives \"%s\"", form, text_string(&text));
    }
    array_free(&text);
}

static void assert_table(const Template *table, uint32_t first, uint32_t end, bool has_sentences) {
    WorldFixture *fixture = fixture_new(SCENARIO(PAYMENTS, CONSUMER("'worker'")));
    const TextSubject subject = full_subject(fixture);
    for (const Template *template = table + first; template <table + end; template ++) {
        const char *const forms[] = {template->one ? template->one : "", template->many,
                                     template->one_in_words, template->many_in_words};
        for (size_t i = 0; i < 4; i++) {
            if (forms[i]) {
                assert_form(forms[i], &subject, has_sentences);
            }
            /* A scenario may have no `words`. */
            assert_true(i >= 2 || !forms[i] ||
                        (!strstr(forms[i], "{does}") && !strstr(forms[i], "{done}")));
        }
    }
    fixture_free(fixture);
}

TEST(every_template_has_text_and_only_known_placeholders) {
    assert_table(EVENT_SENTENCES, 1, EVENT_SENTENCE_COUNT, true);
    assert_table(DIAGNOSIS_SENTENCES, 1, DIAGNOSIS_SENTENCE_COUNT, true);
    assert_table(FATE_SENTENCES, 1, FATE_SENTENCE_COUNT, true);
    assert_table(REASON_SENTENCES, 1, REASON_SENTENCE_COUNT, true);
    assert_table(CAUSE_SENTENCES, 0, FACT_COUNT, true);
    assert_table(METRIC_SENTENCES, 0, METRIC_FIELD_COUNT, true);
    assert_table(GOAL_SENTENCES, 1, GOAL_TEXT_EXPECTED, true);
    assert_table(GOAL_SENTENCES, GOAL_TEXT_EXPECTED, GOAL_SENTENCE_COUNT, false);
    assert_table(REPORT_SENTENCES, 1, REPORT_LOG_TEXT, true);
    assert_table(REPORT_SENTENCES, REPORT_LOG_TEXT, REPORT_SENTENCE_COUNT, false);
    assert_table(DIAGRAM_LABELS, 1, DIAGRAM_LABEL_COUNT, false);
    assert_table(PHRASES, 1, PHRASE_COUNT, false);
    assert_table(RECORDED_SENTENCES, 1, RECORDED_SENTENCE_COUNT, false);
    assert_table(RECORDED_FAULTS, 0, FAULT_KIND_COUNT, true);
    assert_table(PLAYER_SENTENCES, 1, PLAYER_SENTENCE_COUNT, true);
    for (StoryEventKind kind = STORY_NONE + 1; kind < STORY_KIND_COUNT; kind++) {
        const StorySentences *sentences = &STORY_SENTENCES[kind];
        assert_table(&sentences->step, 0, 1, false);
        assert_table(&sentences->title, 0, sentences->title.one != NULL, false);
    }
}

static void assert_sentence(const char *scenario, const Template *template, uint64_t count,
                            const char *expected) {
    WorldFixture *fixture = fixture_new("%s", scenario);
    const TextSubject subject = text_subject_with_count(full_subject(fixture), count);
    Text text = {0};
    const bool filled = text_add_sentence(&text, template, &subject, NULL);
    assert_string_equal(text_string(&text), expected);
    assert_int_equal(filled, !strstr(expected, "{tag}"));
    array_free(&text);
    fixture_free(fixture);
}

TEST(the_count_and_the_words_choose_the_form) {
    const Template *applies = &EVENT_SENTENCES[EVENT_APPLIES_EFFECT];
    const char *worded = SCENARIO(PAYMENTS, CONSUMER("'worker'"));
    const char *half = SCENARIO("'effects': {'charge': {'done': 'billed'}}", CONSUMER("'worker'"));
    assert_sentence(worded, applies, 1, "The worker bills payment 2.");
    assert_sentence(worded, applies, 1200, "The worker bills 1,200 payments.");
    assert_sentence(half, applies, 1, "The worker does the \"charge\" step for message 2.");
    assert_sentence(half, &METRIC_SENTENCES[METRIC_EFFECT_MISSING], 0,
                    "0 messages were not billed.");
}

TEST(a_client_gets_its_role_unless_its_name_is_a_noun_that_names_only_it) {
    const Template *crashes = &EVENT_SENTENCES[EVENT_CRASHES];
    assert_sentence(SCENARIO("", CONSUMER("'worker'")), crashes, 1, "The worker crashes.");
    assert_sentence(SCENARIO("", CONSUMER("'old'")), crashes, 1, "The consumer old crashes.");
    assert_sentence(SCENARIO("", CONSUMER("'worker'") "," CONSUMER("'worker-b'")), crashes, 1,
                    "The consumer worker crashes.");
}

TEST(a_placeholder_with_no_value_stays_in_its_braces) {
    assert_sentence(SCENARIO("", CONSUMER("'worker'")),
                    &(Template){.one = "{\"tag\": {tag}} {queue}"}, 1,
                    "{\"tag\": {tag}} the jobs queue");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_template_has_text_and_only_known_placeholders),
        cmocka_unit_test(the_count_and_the_words_choose_the_form),
        cmocka_unit_test(a_client_gets_its_role_unless_its_name_is_a_noun_that_names_only_it),
        cmocka_unit_test(a_placeholder_with_no_value_stays_in_its_braces),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
