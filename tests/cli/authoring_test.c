/* What an author uses: `new`, `export`, the schema, and the examples in the docs. */
#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "platform/file.h"
#include "shell.h"
#include "json/parse.h"

/* Debian's python3-jsonschema: a validator that shares nothing with the reader. */
#define VALIDATE "/usr/bin/python3 -W ignore -m jsonschema"
#define SCHEMA BUILD_DIR "/share/acklab/lesson.schema.json"

TEST(a_new_lesson_passes_check_and_links_the_schema) {
    assert_status(shell("cd \"$SCRATCH\" && acklab new mine.json"), 0);
    const ShellResult checked = shell("acklab check \"$SCRATCH/mine.json\"");
    assert_status(checked, 0);
    assert_string_equal(checked.err, "");
    assert_contains(checked.out, "2 predictions, 1 challenge");
    assert_contains(shell("cat \"$SCRATCH/mine.json\"").out, "/share/acklab/lesson.schema.json\"");
    assert_status(shell(VALIDATE " -i \"$SCRATCH/mine.json\" '" SCHEMA "'"), 0);
}

TEST(new_never_overwrites) {
    scratch_file("taken.json", "precious");
    const ShellResult outcome = shell("acklab new \"$SCRATCH/taken.json\"");
    assert_status(outcome, 2);
    assert_contains(outcome.err, "already exists");
    assert_string_equal(shell("cat \"$SCRATCH/taken.json\"").out, "precious");
    assert_status(shell("cd \"$SCRATCH\" && ln -s target link.json && acklab new link.json"), 2);
    assert_int_equal(path_kind(scratch_path("target")), PATH_MISSING);
}

TEST(a_write_that_fails_leaves_nothing) {
    const ShellResult outcome = shell(
        "mkdir \"$SCRATCH/small\" && cd \"$SCRATCH/small\" && ulimit -f 1 && acklab new x.json");
    assert_status(outcome, 2);
    assert_contains(outcome.err, "x.json: error: cannot write the file: File too large");
    assert_string_equal(shell("ls -A \"$SCRATCH/small\"").out, "");
    assert_contains(shell("acklab new \"$SCRATCH/no/x.json\"").err, "No such file or directory");
}

TEST(an_export_imports_and_runs) {
    const ShellResult made = shell("cd \"$SCRATCH\" && acklab new shop.json --from '" SOURCE_DIR
                                   "/tests/scenario/definitions.json'");
    assert_status(made, 0);
    assert_contains(made.out, "Left out:\n  - the other vhosts: staging");
    assert_contains(made.out, "Traps:\n");
    assert_lacks(made.out, "SECRET");
    assert_lacks(shell("cat \"$SCRATCH/shop.json\"").out, "SECRET");
    const ShellResult run = shell("acklab run \"$SCRATCH/shop.json\" --json");
    assert_status(run, 0);
    assert_contains(run.out, "\"acked\":9");
    assert_contains(run.out, "\"dead_lettered_rejected\":1");
    assert_status(shell(VALIDATE " -i \"$SCRATCH/shop.json\" '" SCHEMA "'"), 0);
    assert_contains(shell("acklab export \"$SCRATCH/shop.json\" --vhost lab").out,
                    "\"vhost\": \"lab\"");
}

TEST(a_bad_export_writes_nothing) {
    const ShellResult outcome =
        shell("acklab new \"$SCRATCH/none.json\" --from lessons/poison-loop.json");
    assert_status(outcome, 2);
    assert_contains(outcome.err, "not a definitions export");
    assert_int_equal(path_kind(scratch_path("none.json")), PATH_MISSING);
}

TEST(the_schema_accepts_every_bundled_lesson) {
    assert_status(shell("acklab schema | cmp - '" SCHEMA "'"), 0);
    assert_status(shell(VALIDATE
                        " $(find lessons tests/scenarios -name '*.json' | sed 's/^/-i /') '" SCHEMA
                        "'"),
                  0);
}

#define SCENARIO(members) "{\"format\": 1, \"scenario\": {" members "}}"
#define STEP(step)                                                                                 \
    SCENARIO("\"queues\": [{\"name\": \"q\"}], \"consumers\": [{\"name\": \"c\", "                 \
             "\"queue\": \"q\", \"handler\": [" step "]}]")
#define PAGE(members) "{\"format\": 1, \"scenario\": {}, \"pages\": [{" members "}]}"

static const char *const MALFORMED[] = {
    "[]",
    "{\"format\": 1}",
    "{\"format\": 2, \"scenario\": {}}",
    "{\"format\": 1, \"scenario\": {}, \"titel\": \"x\"}",
    "{\"format\": 1, \"scenario\": {}, \"expect\": {\"events\": true}}",
    "{\"format\": 1, \"scenario\": {}, \"expect\": {\"events\": {\"least\": 1}}}",
    SCENARIO("\"duration\": 5"),
    SCENARIO("\"duration\": \"5\""),
    SCENARIO("\"duration\": \"5 minutes\""),
    SCENARIO("\"broker\": {\"version\": \"5.0\"}"),
    SCENARIO("\"queues\": {\"name\": \"q\"}"),
    SCENARIO("\"queues\": [{}]"),
    SCENARIO("\"queues\": [{\"name\": \"\"}]"),
    SCENARIO("\"queues\": [{\"name\": \"q\", \"type\": \"stream\"}]"),
    SCENARIO("\"queues\": [{\"name\": \"q\", \"arguments\": {\"x-message-ttl\": \"5s\"}}]"),
    SCENARIO("\"exchanges\": [{\"name\": \"x\", \"type\": \"tropic\"}]"),
    SCENARIO("\"policies\": [{\"name\": \"p\", \"definition\": {\"max-length\": -1}}]"),
    SCENARIO("\"publishers\": [{\"name\": \"p\", \"count\": 1.5}]"),
    SCENARIO("\"publishers\": [{\"name\": \"p\", \"priority\": 256}]"),
    SCENARIO("\"publishers\": [{\"name\": \"p\", \"labels\": {\"bad\": 2}}]"),
    SCENARIO("\"faults\": [{\"at\": \"1s\", \"do\": \"explode\"}]"),
    STEP("\"akc\""),
    STEP("\"nack\""),
    STEP("{\"reject\": {}}"),
    STEP("{\"if\": {\"chance\": 0.5}, \"then\": [{\"work\": 5}]}"),
    PAGE("\"text\": \"no title\""),
    PAGE("\"title\": \"t\", \"panels\": [\"graph\"]"),
    PAGE("\"title\": \"t\", \"question\": {\"kind\": \"essay\", \"ask\": \"?\"}"),
};

TEST(the_schema_and_the_reader_reject_what_is_malformed) {
    Text instances = {0};
    char name[32];
    for (size_t i = 0; i < COUNT_OF(MALFORMED); i++) {
        snprintf(name, sizeof name, "bad-%zu.json", i);
        const ShellResult outcome = shell("acklab run '%s'", scratch_file(name, MALFORMED[i]));
        assert_status(outcome, 2);
        assert_contains(outcome.err, ".json:1:");
        text_format(&instances, " -i %s", name);
    }
    const ShellResult validated =
        shell("cd \"$SCRATCH\" && " VALIDATE " -o pretty %s '" SCHEMA "'", text_string(&instances));
    for (size_t i = 0; i < COUNT_OF(MALFORMED); i++) {
        snprintf(name, sizeof name, "Error]===(bad-%zu.json)", i);
        assert_contains(validated.err, name);
    }
    array_free(&instances);
}

static uint32_t assert_described(const Json *json) {
    uint32_t described = 0;
    const Json *properties = json_get(json, "properties");
    for (uint32_t i = 0; properties && i < properties->children.count; i++, described++) {
        assert_true(strlen(json_get_text(&properties->children.items[i], "description")) > 5);
    }
    ARRAY_EACH (const Json, child, &json->children) {
        described += assert_described(child);
    }
    return described;
}

TEST(the_schema_explains_every_key) {
    Arena arena = {0};
    Problems problems = {0};
    const JsonReader reader = {.arena = &arena, .problems = &problems};
    assert_true(assert_described(json_load(&reader, SCHEMA)) > 200);
    arena_free(&arena);
}

/* The next block of that language in a page, as a string of its own; NULL after the last. */
static char *next_block(char **cursor, const char *opening) {
    char *start = strstr(*cursor, opening);
    char *end = start ? strstr(start + 1, "\n```\n") : NULL;
    if (!end) {
        return NULL;
    }
    end[1] = '\0';
    *cursor = end + 2;
    return start + strlen(opening);
}

/* A lesson passes `check`, and a wire script plays. Other blocks are at least JSON. */
static uint32_t try_json_blocks(const JsonReader *reader, const char *path, char *page) {
    uint32_t lessons = 0;
    for (const char *block; (block = next_block(&page, "\n```json\n"));) {
        const Json *json = json_parse(reader, path, block);
        if (!json) {
            fail_msg("%s: %s in:\n%s", path, reader->problems->list.items[0].message, block);
        }
        const char *file = scratch_file("example.json", block);
        if (json_get(json, "format")) {
            assert_status(shell("acklab check '%s'", file), 0);
            lessons++;
        } else if (json_get(json, "steps") && json_get(json, "broker")) {
            assert_status(shell("acklab wire '%s'", file), 0);
        }
    }
    return lessons;
}

TEST(every_example_in_the_docs_works) {
    Arena arena = {0};
    Problems problems = {0};
    const JsonReader reader = {.arena = &arena, .problems = &problems};
    Paths paths;
    assert_true(folder_list(&arena, "docs", &paths, NULL));
    uint32_t lessons = 0;
    for (uint32_t i = 0; i < paths.count; i++) {
        Text page = {0};
        if (strstr(paths.items[i], ".md") &&
            file_read(paths.items[i], UINT16_MAX * 16UL, &page, NULL)) {
            lessons += try_json_blocks(&reader, paths.items[i], page.items);
        }
        array_free(&page);
    }
    assert_true(lessons >= 3);
    arena_free(&arena);
}

/* In a session, a line after "$ " is run, and each line below it must be in its output. */
static void try_session(char *session) {
    ShellResult outcome = {.out = ""};
    char *rest = NULL;
    for (const char *line = strtok_r(session, "\n", &rest); line;
         line = strtok_r(NULL, "\n", &rest)) {
        if (strncmp(line, "$ ", 2) == 0) {
            outcome = shell("cd \"$SCRATCH/tutorial\" && { %s\n} 2>&1", line + 2);
        } else if (strcmp(line, "...") != 0) {
            assert_contains(outcome.out, line);
        }
    }
}

/* Each whole lesson on the page is saved as retry.json, for the sessions that follow it. */
TEST(the_tutorial_prints_what_it_says) {
    assert_status(shell("mkdir \"$SCRATCH/tutorial\" && cp tests/scenario/definitions.json "
                        "\"$SCRATCH/tutorial\""),
                  0);
    Text page = {0};
    assert_true(file_read("docs/authoring.md", UINT16_MAX, &page, NULL));
    uint32_t sessions = 0;
    char *cursor = page.items;
    for (char *block; (block = next_block(&cursor, "\n```"));) {
        if (strncmp(block, "json\n", 5) == 0 && strstr(block, "\"format\"")) {
            scratch_file("tutorial/retry.json", block + 5);
        } else if (strncmp(block, "console\n", 8) == 0) {
            try_session(block + 8);
            sessions++;
        }
    }
    assert_true(sessions >= 4);
    array_free(&page);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_new_lesson_passes_check_and_links_the_schema),
        cmocka_unit_test(new_never_overwrites),
        cmocka_unit_test(a_write_that_fails_leaves_nothing),
        cmocka_unit_test(an_export_imports_and_runs),
        cmocka_unit_test(a_bad_export_writes_nothing),
        cmocka_unit_test(the_schema_accepts_every_bundled_lesson),
        cmocka_unit_test(the_schema_and_the_reader_reject_what_is_malformed),
        cmocka_unit_test(the_schema_explains_every_key),
        cmocka_unit_test(every_example_in_the_docs_works),
        cmocka_unit_test(the_tutorial_prints_what_it_says),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
