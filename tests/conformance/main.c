/* Checks the model against a real RabbitMQ. Run it with `./dev conformance`. */
#include <getopt.h>
#include <stdio.h>
#include <string.h>

#include "conformance/checks/heartbeat.h"
#include "conformance/checks/lessons.h"
#include "conformance/checks/random_scripts.h"
#include "conformance/checks/transcripts.h"
#include "platform/file.h"

static const char USAGE[] =
    "usage: ./dev conformance [RELEASE] [OPTION...] [SCRIPT...]\n"
    "\n"
    "  RELEASE         of RabbitMQ, such as 3.13.7; the default is 4.2.5\n"
    "  SCRIPT          a wire script, or a .jsonl file of them, to play on RabbitMQ, on the\n"
    "                  model and on its server; or a .txt file, which is a transcript\n"
    "  --random N      also play N generated scripts\n"
    "  --seed N        the first of their seeds (1)\n"
    "  --lessons PATH  also play the conversations of a lesson, or of a folder of them\n"
    "  --transcripts   also play the transcripts in tests/server, which are of 4.2\n"
    "  --heartbeats    also time how long RabbitMQ bears a silent client\n"
    "  --record FILE   write what RabbitMQ does with the scripts there, instead of comparing\n"
    "  --jobs N        how many to play at once (4)\n"
    "\n"
    "With nothing to play it plays 60 generated scripts, the lessons and the transcripts.\n";

typedef struct {
    char release[16]; /* such as "4.2" */
    Version version;  /* the model of that release, or else the newest */
    uint32_t random;
    uint64_t seed;
    uint32_t jobs;
    const char *lessons;
    const char *recording;
    bool heartbeats;
    bool transcripts;
    SLICE(char *) scripts;
} Plan;

static void set_release(Plan *plan, const char *release) {
    const char *dot = strchr(release, '.');
    const size_t length =
        dot ? (size_t)(dot + 1 - release) + strcspn(dot + 1, ".") : strlen(release);
    (void)snprintf(plan->release, sizeof plan->release, "%.*s", (int)length, release);
    plan->version = 0;
    while (plan->version < VERSION_COUNT - 1 &&
           strcmp(version_name(plan->version), plan->release) != 0) {
        plan->version++;
    }
}

static bool read_plan(int count, char **arguments, Plan *plan) {
    static const struct option OPTIONS[] = {
        {"random", required_argument, NULL, 'n'},  {"seed", required_argument, NULL, 's'},
        {"lessons", required_argument, NULL, 'l'}, {"heartbeats", no_argument, NULL, 'h'},
        {"transcripts", no_argument, NULL, 't'},   {"record", required_argument, NULL, 'r'},
        {"jobs", required_argument, NULL, 'j'},    {0},
    };
    *plan = (Plan){.seed = 1, .jobs = 4};
    for (int option = 0; (option = getopt_long(count, arguments, "", OPTIONS, NULL)) != -1;) {
        const unsigned long number = optarg ? strtoul(optarg, NULL, 10) : 0;
        plan->random = option == 'n' ? (uint32_t)number : plan->random;
        plan->seed = option == 's' ? number : plan->seed;
        plan->jobs = option == 'j' ? (uint32_t)number : plan->jobs;
        plan->lessons = option == 'l' ? optarg : plan->lessons;
        plan->recording = option == 'r' ? optarg : plan->recording;
        plan->heartbeats |= option == 'h';
        plan->transcripts |= option == 't';
        if (option == '?') {
            return false;
        }
    }
    if (optind == count || plan->jobs == 0) {
        return false;
    }
    set_release(plan, arguments[optind]);
    plan->scripts.items = &arguments[optind + 1];
    plan->scripts.count = (uint32_t)(count - optind - 1);
    if (!plan->scripts.count && !plan->random && !plan->lessons && !plan->heartbeats &&
        !plan->transcripts) {
        plan->random = 60;
        plan->lessons = plan->recording ? NULL : SOURCE_DIR "/lessons";
        plan->transcripts = !plan->recording && plan->version == VERSION_4_2;
    }
    return !(plan->recording && (plan->lessons || plan->heartbeats || plan->transcripts));
}

/* A script that shows a difference is saved, to be played again. */
static void save_script(const Testcase *testcase, Text *report) {
    Text path = {0};
    Text text = {0};
    text_format(&path, "%s/%s.json", BUILD_DIR, path_name(testcase->script.name));
    json_print_file(testcase->json, &text);
    if (file_replace(text_string(&path), text.items, strlen(text.items), NULL)) {
        text_format(report, "  the script is in %s\n", text_string(&path));
    }
    array_free(&path);
    array_free(&text);
}

static ComparisonResult check_testcase(BrokerVhost target, const ConformanceCheck *check,
                                       Text *report) {
    const Plan *plan = check->context;
    if (plan->recording) {
        return record_script(target, check->subject, plan->release, report);
    }
    const ComparisonResult result = replay_script(target, check->subject, report);
    if (result == COMPARISON_DIFFERENT) {
        save_script(check->subject, report);
    }
    return result;
}

static void add_testcase_checks(Arena *arena, const Plan *plan, const Testcases *testcases,
                                ConformanceChecks *checks) {
    ARRAY_EACH (const Testcase, testcase, testcases) {
        ConformanceCheck check = {check_testcase, testcase, plan, .alone = testcase->disruptive};
        const Json *policies = json_get(testcase->json, "policies");
        if (policies) {
            const Json definitions = json_object(arena, policies, 1);
            check.definitions = arena_copy(arena, &definitions, sizeof definitions);
        }
        array_push(checks, check);
    }
}

static bool gather(const JsonReader *reader, const Plan *plan, Testcases *testcases,
                   LessonRuns *runs, ConformanceChecks *checks) {
    bool usable =
        !plan->lessons || lessons_add_checks(reader, plan->lessons, plan->version, runs, checks);
    ARRAY_EACH (char *const, path, &plan->scripts) {
        const char *ending = strrchr(*path, '.');
        if (ending && strcmp(ending, ".txt") == 0 && !plan->recording) {
            array_push(checks, transcript_check(*path));
        } else {
            usable &= testcases_load(reader, *path, plan->version, testcases);
        }
    }
    Paths transcripts = {0};
    usable &=
        !plan->transcripts || folder_list(reader->arena, SOURCE_DIR "/tests/server/transcripts",
                                          &transcripts, reader->problems);
    ARRAY_EACH (const char *const, path, &transcripts) {
        array_push(checks, transcript_check(*path));
    }
    for (uint32_t i = 0; i < plan->random; i++) {
        array_push(testcases, generate_testcase(reader, plan->version, plan->seed + i));
    }
    if (plan->heartbeats) {
        heartbeat_add_checks(checks);
    }
    add_testcase_checks(reader->arena, plan, testcases, checks);
    return usable;
}

static bool save_recording(const char *path, const ConformanceChecks *checks) {
    Text all = {0};
    ARRAY_EACH (const ConformanceCheck, check, checks) {
        text_add(&all, check->result == COMPARISON_SAME ? text_string(&check->report) : "");
    }
    Problems problems = {0};
    const bool written =
        file_replace(path, text_string(&all), strlen(text_string(&all)), &problems);
    if (!written) {
        (void)fprintf(stderr, "cannot write %s: %s\n", path, problems_first(&problems));
    }
    problems_free(&problems);
    array_free(&all);
    return written;
}

static int conclude(const Plan *plan, const ConformanceChecks *checks) {
    uint32_t counts[COMPARISON_COUNT] = {0};
    ARRAY_EACH (const ConformanceCheck, check, checks) {
        counts[check->result]++;
    }
    printf("RabbitMQ %s: %u %s, %u different, %u left out as unsteady, %u skipped\n", plan->release,
           counts[COMPARISON_SAME], plan->recording ? "recorded" : "the same",
           counts[COMPARISON_DIFFERENT], counts[COMPARISON_FLAKY], counts[COMPARISON_SKIPPED]);
    if (plan->recording && !save_recording(plan->recording, checks)) {
        return 2;
    }
    return counts[COMPARISON_DIFFERENT] > 0 || counts[COMPARISON_SAME] == 0;
}

static bool is_as_planned(const RabbitNode *server, const Plan *plan) {
    const bool planned = codec_is_release((Address){server->port, "/"}, plan->release);
    if (!planned) {
        (void)fprintf(stderr,
                      "this RabbitMQ is not %s; name its release, as in `./dev conformance 3.13`\n",
                      plan->release);
    }
    return planned;
}

static int run(const Plan *plan, ConformanceChecks *checks) {
    RabbitNode server;
    const bool ran = rabbit_start(&server, plan->lessons ? MINUTE / TICK_SPEEDUP : MINUTE) &&
                     is_as_planned(&server, plan) &&
                     checks_run(&server, checks, plan->jobs, !plan->recording);
    rabbit_destroy(&server);
    return ran ? conclude(plan, checks) : 2;
}

int main(int count, char **arguments) {
    if (strcmp(arguments[count - 1], "--help") == 0) {
        return fputs(USAGE, stdout) < 0;
    }
    Plan plan;
    if (!read_plan(count, arguments, &plan)) {
        (void)fputs(USAGE, stderr);
        return 2;
    }
    Arena arena = {0};
    Problems problems = {0};
    Testcases testcases = {0};
    LessonRuns runs = {0};
    ConformanceChecks checks = {0};
    const bool usable =
        gather(&(JsonReader){&arena, &problems, NULL}, &plan, &testcases, &runs, &checks);
    Text complaints = {0};
    problems_describe(&problems, &complaints);
    (void)fputs(usable ? "" : text_string(&complaints), stderr);
    const int status = usable ? run(&plan, &checks) : 2;

    ARRAY_EACH (ConformanceCheck, check, &checks) {
        array_free(&check->report);
    }
    array_free(&complaints);
    array_free(&checks);
    array_free(&testcases);
    lesson_runs_free(&runs);
    problems_free(&problems);
    arena_free(&arena);
    return status;
}
