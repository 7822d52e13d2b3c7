/* Whatever imports must load, run, and export as something that imports again. */
#include "fuzz.h"
#include "scenario/definitions/definitions.h"
#include "scenario/reader/read.h"

static void require(bool holds) {
    if (!holds) {
        abort();
    }
}

static void try_import(const JsonReader *reader, const ImportResult *import) {
    Text text = {0};
    json_print_file(import->lesson, &text);
    const Json *json = json_get(json_parse(reader, "lesson", text_string(&text)), "scenario");
    array_free(&text);
    require(json != NULL);
    const Scenario *scenario = scenario_read(reader, json);
    require(scenario != NULL);
    fuzz_is_short(scenario);
    ImportResult again;
    require(definitions_import(reader, definitions_export(reader, json, "/"), (ImportChoice){0},
                               &again));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size_bytes) {
    Arena arena = {0};
    Problems problems = {0};
    const JsonReader reader = {.arena = &arena, .problems = &problems};
    const Json *definitions = json_load(&reader, fuzz_file("export.json", data, size_bytes));
    ImportResult import;
    if (definitions && definitions_import(&reader, definitions, (ImportChoice){0}, &import)) {
        try_import(&reader, &import);
    }
    problems_free(&problems);
    arena_free(&arena);
    return 0;
}
