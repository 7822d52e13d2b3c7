/* What each library and framework does by itself. docs/clients.md states these rules. */
#include "world/support/fixture.h"

/* `worker` is more keys of the consumer, and `faults` are the scenario's. */
#define JOBS(count, client, worker, faults)                                                        \
    "{'broker': {'version': '4.2'}, 'duration': '10m', 'queues': [{'name': 'jobs'}], "             \
    "'publishers': [{'name': 'app', 'routing_key': 'jobs', 'count': " #count ", 'messages': "      \
    "{'1': {'label': 'bad'}}}], 'consumers': [{'name': 'w', 'queue': 'jobs', 'client': '" client   \
    "', " worker "}], 'faults': [" faults "]}"
#define JOB "{'work': '1s'}, {'effect': 'send'}"
#define FAILS "{'if': {'label': 'bad'}, 'then': [{'work': '1s'}, 'throw']}, " JOB
#define ACKED(steps) "'prefetch': 3, 'handler': [" steps ", 'ack']"
#define TASK(steps) "'handler': [" steps "]"
#define AT(time, kind) "{'at': '" time "', 'do': '" kind "', 'target': 'w'}"
#define LATE "'settings': {'task_acks_late': true}, "

TEST(every_file_is_read_without_a_problem_with_each_value_of_each_setting) {
    Arena arena = {0};
    Problems problems = {0};
    const JsonReader reader = {&arena, &problems, NULL};
    uint32_t clients = 0;
    for (const ClientFile *file = CLIENT_FILES; file->name; file++, clients++) {
        const Json *json = json_parse(&reader, file->name, file->json);
        const ClientProfile *profile = client_profile_read(&reader, json, NULL, "jobs");
        ARRAY_EACH (const ClientSetting, setting, &profile->offered) {
            JSON_EACH (value, setting->values) {
                const Json settings = json_pair(&arena, setting->name, *value);
                client_profile_read(&reader, json, &settings, "jobs");
            }
        }
    }
    assert_int_equal(clients, 11);
    assert_int_equal(problems.errors, 0);
    problems_free(&problems);
    arena_free(&arena);
}

TEST(an_uncaught_exception_ends_the_process_closes_the_channel_or_is_ignored) {
    static const char *const SCENARIO = JOBS(3, "%s", ACKED(FAILS), "");
    static const char *const ENDS = "{'consumers.w.crashes': 1, 'queues.jobs.ready': 3}";
    assert_run(ENDS, SCENARIO, "pika");
    assert_run(ENDS, SCENARIO, "php-amqplib");
    assert_run(ENDS, SCENARIO, "amqp091-go");
    assert_run(ENDS, SCENARIO, "amqplib");
    assert_run("{'consumers.w.crashes': 0, 'queues.jobs.ready': 3, 'queues.jobs.consumers': 0}",
               SCENARIO, "java");
    assert_run("{'consumers.w.acked': 2, 'queues.jobs.unacked': 1}", SCENARIO, "dotnet");
}

TEST(on_error_comes_first_and_its_own_exception_is_uncaught) {
    assert_run("{'consumers.w.crashes': 0, 'consumers.w.acked': 2, 'queues.jobs.total': 0}",
               JOBS(3, "pika", ACKED(FAILS) ", 'on_error': [{'reject': {'requeue': false}}]", ""));
    assert_run("{'consumers.w.crashes': 1}",
               JOBS(3, "pika", ACKED(FAILS) ", 'on_error': ['throw']", ""));
}

TEST(after_a_lost_connection_only_java_and_dotnet_run_their_buffer_and_come_back) {
    static const char *const SCENARIO = JOBS(3, "%s", ACKED(JOB), AT("500ms", "disconnect"));
    static const char *const FINISHES_ONE =
        "{'effects.send.applied': 1, 'consumers.w.crashes': 1, 'queues.jobs.ready': 3}";
    assert_run(FINISHES_ONE, SCENARIO, "pika");
    assert_run(FINISHES_ONE, SCENARIO, "php-amqplib");
    assert_run("{'effects.send.applied': 1, 'consumers.w.crashes': 0, 'queues.jobs.ready': 3}",
               SCENARIO, "amqp091-go");
    assert_run("{'effects.send.applied': 0, 'consumers.w.crashes': 1}", SCENARIO, "amqplib");
    assert_run("{'effects.send.applied': 6, 'consumers.w.finished_ms': 8502}", SCENARIO, "java");
    assert_run("{'effects.send.applied': 6, 'queues.jobs.total': 0}", SCENARIO, "dotnet");
}

TEST(keys_that_the_file_sets_take_precedence) {
    assert_run("{'effects.send.applied': 4, 'consumers.w.crashes': 0, 'queues.jobs.total': 0}",
               JOBS(3, "pika", ACKED(JOB) ", 'reconnect_after': '1s'", AT("500ms", "disconnect")));
    assert_run("{'consumers.w.finished_ms': 1002}", JOBS(3, "amqplib", ACKED(JOB), ""));
    assert_run("{'consumers.w.finished_ms': 3002}",
               JOBS(3, "amqplib", ACKED(JOB) ", 'concurrency': 1", ""));
    assert_run("{'consumers.w.acked': 0, 'queues.jobs.total': 0, 'effects.send.lost': 1}",
               JOBS(3, "spring", TASK(FAILS) ", 'auto_ack': true", ""));
}

TEST(a_long_job_or_a_hang_loses_the_connection_only_where_it_blocks_heartbeats) {
    static const char *const SCENARIO = JOBS(1, "%s", ACKED("%s") "%s", "");
    static const char *const LONG = "{'work': '5m'}";
    static const char *const DROPPED =
        "{'consumers.w.connections_lost': 1, 'queues.jobs.ready': 1}";
    assert_run(DROPPED, SCENARIO, "pika", LONG, "");
    assert_run(DROPPED, SCENARIO, "pika", "'hang'", "");
    assert_run(DROPPED, SCENARIO, "php-amqplib", LONG, ", 'heartbeat': '60s'");
    assert_run("{'consumers.w.acked': 1}", SCENARIO, "php-amqplib", LONG, "");
    assert_run("{'consumers.w.acked': 1}", SCENARIO, "amqp091-go", LONG, "");
    assert_run("{'consumers.w.acked': 1}", SCENARIO, "pika", LONG,
               ", 'work_blocks_heartbeats': false");
}

TEST(a_stop_runs_the_buffer_only_in_some_clients) {
    static const char *const SCENARIO = JOBS(3, "%s", ACKED(JOB), AT("500ms", "drain"));
    static const char *const ONE = "{'consumers.w.acked': 1, 'queues.jobs.ready': 2}";
    assert_run(ONE, SCENARIO, "pika");
    assert_run(ONE, SCENARIO, "php-amqplib");
    assert_run(ONE, SCENARIO, "celery");
    assert_run("{'consumers.w.acked': 3}", SCENARIO, "java");
    assert_run("{'consumers.w.acked': 5, 'queues.jobs.ready': 4}",
               JOBS(9, "spring", TASK(JOB), AT("500ms", "drain")));
    assert_run("{'effects.send.lost': 3}", JOBS(3, "nestjs", TASK(JOB), AT("500ms", "drain")));
}

TEST(in_a_pause_pika_requeues_its_buffer_and_php_keeps_it_unacked) {
    static const char *const SCENARIO = JOBS(3, "%s", ACKED(JOB ", {'pause': '1h'}"), "");
    assert_run("{'queues.jobs.ready': 2, 'queues.jobs.unacked': 0}", SCENARIO, "pika");
    assert_run("{'queues.jobs.ready': 0, 'queues.jobs.unacked': 2}", SCENARIO, "php-amqplib");
}

TEST(a_cancel_by_the_broker_ends_some_programs) {
    static const char *const SCENARIO =
        JOBS(1, "%s", ACKED(JOB),
             "{'at': '2s', 'do': 'send', 'target': 'app', 'frame': {'op': 'queue.delete', 'queue': "
             "'jobs'}}, " AT("3s", "crash"));
    assert_run("{'consumers.w.crashes': 0}", SCENARIO, "pika");
    assert_run("{'consumers.w.crashes': 1}", SCENARIO, "java");
}

TEST(spring_acks_after_a_return_or_a_caught_exception) {
    assert_run("{'consumers.w.acked': 3, 'effects.send.applied': 2}",
               JOBS(3, "spring", TASK("{'if': {'label': 'bad'}, 'then': ['return']}, " JOB), ""));
    assert_run("{'consumers.w.acked': 3, 'effects.send.lost': 1}",
               JOBS(3, "spring", TASK(FAILS) ", 'on_error': [{'log': 'failed'}]", ""));
    assert_run("{'consumers.w.acked': 3, 'consumers.w.channel_errors': 0}",
               JOBS(3, "spring", ACKED(JOB), ""));
}

TEST(spring_gives_a_message_up_only_if_it_is_told_to) {
    static const char *const DROPS =
        "{'consumers.w.delivered': 3, 'queues.jobs.total': 0, 'consumers.w.channel_errors': 0}";
    assert_run(DROPS, JOBS(3, "spring",
                           "'settings': {'defaultRequeueRejected': false}, " TASK(FAILS), ""));
    assert_run(DROPS,
               JOBS(3, "spring", TASK(FAILS) ", 'on_error': [{'reject': {'requeue': false}}]", ""));
    assert_run("{'queues.jobs.unacked': 1, 'consumers.w.acked': 2}",
               JOBS(3, "spring", "'settings': {'acknowledgeMode': 'MANUAL'}, " ACKED(FAILS), ""));
}

TEST(celery_loses_a_running_task_in_a_crash_unless_it_acks_late) {
    assert_run("{'effects.send.lost': 1, 'consumers.w.delivered': 5}",
               JOBS(9, "celery", TASK(JOB), AT("500ms", "crash")));
    assert_run("{'effects.send.lost': 0, 'consumers.w.delivered': 4}",
               JOBS(9, "celery", LATE TASK(JOB), AT("500ms", "crash")));
    assert_run("{'consumers.w.delivered': 8}",
               JOBS(9, "celery", LATE TASK(JOB) ", 'concurrency': 2", AT("500ms", "crash")));
}

TEST(celery_acks_a_failed_task_exactly_once) {
    static const char *const ONCE =
        "{'effects.send.lost': 1, 'consumers.w.acked': 3, 'consumers.w.channel_errors': 0}";
    assert_run(ONCE, JOBS(3, "celery", TASK(FAILS), ""));
    assert_run(ONCE, JOBS(3, "celery", LATE TASK(FAILS), ""));
}

TEST(nestjs_uses_auto_ack_and_never_acks_for_you) {
    assert_run("{'effects.send.lost': 1, 'queues.jobs.total': 0}",
               JOBS(3, "nestjs", TASK(FAILS), ""));
    assert_run("{'effects.send.applied': 2, 'queues.jobs.unacked': 3}",
               JOBS(3, "nestjs", "'settings': {'noAck': false}, " TASK(FAILS), ""));
}

TEST(masstransit_moves_a_failure_to_its_error_queue) {
    assert_run("{'queues.jobs_error.ready': 1, 'queues.jobs.total': 0, 'consumers.w.finished_ms': "
               "1002}",
               JOBS(3, "masstransit", TASK(FAILS), ""));
}

TEST(symfony_retries_three_times_and_does_not_handle_a_redelivery) {
    assert_run("{'messages.app-1.deliveries': 4, 'effects.send.lost': 1}",
               JOBS(1, "symfony", TASK(FAILS), ""));
    assert_run("{'messages.app-1.deliveries': 2, 'queues.failed.ready': 1}",
               JOBS(1, "symfony",
                    "'settings': {'max_retries': 1, 'failure_transport': true}, " TASK(FAILS), ""));
    assert_run("{'messages.app-1.deliveries': 3, 'effects.send.applied': 1}",
               JOBS(1, "symfony", TASK(JOB) ", 'restart_after': '1s'", AT("500ms", "crash")));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_file_is_read_without_a_problem_with_each_value_of_each_setting),
        cmocka_unit_test(an_uncaught_exception_ends_the_process_closes_the_channel_or_is_ignored),
        cmocka_unit_test(on_error_comes_first_and_its_own_exception_is_uncaught),
        cmocka_unit_test(
            after_a_lost_connection_only_java_and_dotnet_run_their_buffer_and_come_back),
        cmocka_unit_test(keys_that_the_file_sets_take_precedence),
        cmocka_unit_test(a_long_job_or_a_hang_loses_the_connection_only_where_it_blocks_heartbeats),
        cmocka_unit_test(a_stop_runs_the_buffer_only_in_some_clients),
        cmocka_unit_test(in_a_pause_pika_requeues_its_buffer_and_php_keeps_it_unacked),
        cmocka_unit_test(a_cancel_by_the_broker_ends_some_programs),
        cmocka_unit_test(spring_acks_after_a_return_or_a_caught_exception),
        cmocka_unit_test(spring_gives_a_message_up_only_if_it_is_told_to),
        cmocka_unit_test(celery_loses_a_running_task_in_a_crash_unless_it_acks_late),
        cmocka_unit_test(celery_acks_a_failed_task_exactly_once),
        cmocka_unit_test(nestjs_uses_auto_ack_and_never_acks_for_you),
        cmocka_unit_test(masstransit_moves_a_failure_to_its_error_queue),
        cmocka_unit_test(symfony_retries_three_times_and_does_not_handle_a_redelivery),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
