/* Lessons, client code and the check follow the learner's client. */
#include <string.h>

#include "tutor/check/lesson_check.h"
#include "tutor/codegen/client_code.h"
#include "tutor/lesson_helpers.h"

/* The worker throws for its only job. `lesson` and `page` are more keys of those objects. */
#define THROWS(lesson, page)                                                                       \
    "{'format': 1, " lesson "'scenario': {'queues': [{'name': 'jobs'}], 'publishers': [{'name': "  \
    "'app', 'routing_key': 'jobs'}], 'consumers': [{'name': 'w', 'queue': 'jobs', 'handler': "     \
    "['throw']}]}, 'pages': [{'title': 'One', 'until': '1s'" page "}]}"
#define CRASHES ", 'expect': {'consumers.w.crashes': 1}"

static const ConsumerSpec *worker_of(const Player *player) {
    return player_view(player)->runs.items[0].scenario->consumers.items;
}

static void pick(Player *player, const char *client) {
    must_accept(player, (PlayerCommand){COMMAND_SET_CLIENT, .client = client_file_find(client)});
}

TEST(a_page_follows_the_learners_client_or_says_which_it_shows) {
    Lesson *lesson =
        load("a.json", THROWS("'clients': ['pika', 'java'], ", ", 'client_fact': 'exception'"));
    Progress *progress = progress_open(NULL);
    Player *player = player_new(lesson, progress, 0, 1);
    const ClientNotes *notes = &player_view(player)->client_notes;
    assert_string_equal(worker_of(player)->client.profile->name, "pika");
    pick(player, "java");
    assert_string_equal(worker_of(player)->client.profile->name, "java");
    assert_null(notes->shown);
    assert_contains(notes->own->text, "closes the channel");
    pick(player, "spring");
    assert_string_equal(notes->shown->text,
                        "This page shows the Java client, and not Spring AMQP.");
    assert_contains(notes->own->text, "requeues the message");
    pick(player, "nestjs");
    assert_string_equal(notes->shown->text, "This page shows pika, and not NestJS.");
    player_free(player);
    progress_free(progress);
    lesson_free(lesson);
}

TEST(a_lesson_with_no_clients_keeps_its_generic_consumer) {
    Lesson *lesson = load("a.json", THROWS("", ""));
    Progress *progress = progress_open(NULL);
    Player *player = player_new(lesson, progress, 0, 1);
    pick(player, "java");
    assert_null(worker_of(player)->client.profile);
    player_free(player);
    progress_free(progress);
    lesson_free(lesson);
}

static void assert_check_says(const char *words, const char *json) {
    Lesson *lesson = load("a.json", json);
    CheckResult result = lesson_check(lesson);
    assert_int_equal(result.problems.errors, *words != '\0');
    assert_contains(problems_text(&result.problems), words);
    problems_free(&result.problems);
    lesson_free(lesson);
}

TEST(the_check_plays_each_page_with_each_of_its_clients) {
    assert_check_says("", THROWS("'clients': ['pika', 'amqplib'], ", CRASHES));
    assert_check_says("with java)", THROWS("'clients': ['pika', 'java'], ", CRASHES));
    assert_check_says("", THROWS("'clients': ['pika', 'java'], ", CRASHES ", 'clients': ['pika']"));
}

TEST(a_page_that_continues_a_run_cannot_change_the_client) {
    Lesson *lesson = load_any("a.json", THROWS("", "}, {'title': 'Two', 'clients': ['java']"));
    assert_contains(problems_text(&lesson->problems), "cannot change the client");
    lesson_free(lesson);
}

#define CONSUMER(keys)                                                                             \
    "{'format': 1, 'scenario': {'queues': [{'name': 'jobs'}], 'consumers': [{'name': 'w', "        \
    "'queue': 'jobs', " keys "}]}}"

static void assert_refused(const char *words, const char *json) {
    Lesson *lesson = load_any("a.json", json);
    assert_int_equal(lesson->problems.list.count, 1);
    assert_false(lesson_usable(lesson));
    assert_contains(problems_text(&lesson->problems), words);
    lesson_free(lesson);
}

TEST(what_a_client_cannot_do_is_refused) {
    assert_refused("did you mean \"celery\"?", CONSUMER("'client': 'celry'"));
    assert_refused("it models \"noAck\"", CONSUMER("'client': 'nestjs', 'settings': {'a': 1}"));
    assert_refused("must be one of", CONSUMER("'client': 'nestjs', 'settings': {'noAck': 1}"));
    assert_refused("needs \"client\"", CONSUMER("'settings': {'noAck': true}"));
    assert_refused("can only end the handler",
                   CONSUMER("'client': 'spring', 'handler': ['ack', {'work': '1s'}]"));
    assert_refused("cannot \"reject\"",
                   CONSUMER("'client': 'celery', 'handler': [{'reject': {'requeue': true}}]"));
    assert_refused("does not model \"batch\"",
                   CONSUMER("'client': 'spring', 'batch': {'size': 2}"));
}

/* The learner has chosen Go, which must not matter to a consumer that names its client. */
static void assert_code(const char *has, const char *lacks, const char *json) {
    Languages languages;
    Problems problems = {0};
    languages_load(&languages, "assets/clients", &problems);
    Lesson *lesson = load("a.json", json);
    const ConsumerInstance *worker = lesson->scenario->instances.items;
    ClientCode code = {0};
    Text text = {0};
    code_render(&code,
                language_of_consumer(&languages, language_find(&languages, "go"), worker->spec),
                worker);
    ARRAY_EACH (const CodeLine, line, &code.lines) {
        text_format(&text, "%s\n", line->text);
    }
    assert_contains(text_string(&text), has);
    assert_lacks(text_string(&text), lacks);
    assert_lacks(text_string(&text), "<<");
    array_free(&text);
    code_free(&code);
    lesson_free(lesson);
    languages_free(&languages);
}

#define EVERY_STEP                                                                                 \
    "'handler': [{'work': '1s'}, 'record', {'log': 'x'}, {'effect': 'a'}, {'effect': {'name': "    \
    "'b', 'once': true}}, {'effect': {'name': 'c', 'idempotency_key': true}}, {'if': {'label': "   \
    "'x', 'redelivered': true, 'recorded': true, 'claim': true, 'deaths': 1, 'age': '1s', "        \
    "'header': {'name': 'n', 'min': 1}}, 'then': ['throw'], 'else': ['hang', 'crash']}, "          \
    "{'retry': {'attempts': 2, 'wait': '1s', 'steps': [{'publish': {'increment': 'n', "            \
    "'confirm': true}}]}}, 'return']"

TEST(a_framework_shows_its_own_listener_and_settings_and_nothing_of_the_library) {
    assert_code("@RabbitListener(queues = \"jobs\")", "getEnvelope",
                CONSUMER("'client': 'spring', " EVERY_STEP));
    assert_code("task_acks_late=True,", "props",
                CONSUMER("'client': 'celery', 'settings': {'task_acks_late': true}, " EVERY_STEP));
    assert_code("noAck: true", "ch.consume", CONSUMER("'client': 'nestjs', " EVERY_STEP));
    assert_code("e.PrefetchCount = 16;", "ea.", CONSUMER("'client': 'masstransit', " EVERY_STEP));
    assert_code("max_retries: 3", "$ch", CONSUMER("'client': 'symfony', " EVERY_STEP));
    assert_code("throw new AmqpRejectAndDontRequeueException", "basicReject",
                CONSUMER("'client': 'spring', 'handler': [{'reject': {'requeue': false}}]"));
}

TEST(a_library_gets_no_code_that_would_change_its_behaviour) {
    assert_code("raise ValueError", "except", CONSUMER("'client': 'pika', 'handler': ['throw']"));
    assert_code("async (msg) => {", "pLimit", CONSUMER("'client': 'amqplib', 'handler': ['ack']"));
    assert_code("No client is set", "pika", CONSUMER("'handler': ['ack']"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_page_follows_the_learners_client_or_says_which_it_shows),
        cmocka_unit_test(a_lesson_with_no_clients_keeps_its_generic_consumer),
        cmocka_unit_test(the_check_plays_each_page_with_each_of_its_clients),
        cmocka_unit_test(a_page_that_continues_a_run_cannot_change_the_client),
        cmocka_unit_test(what_a_client_cannot_do_is_refused),
        cmocka_unit_test(
            a_framework_shows_its_own_listener_and_settings_and_nothing_of_the_library),
        cmocka_unit_test(a_library_gets_no_code_that_would_change_its_behaviour),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
