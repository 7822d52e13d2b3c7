#include "tutor/runs/recording_file.h"

#include "platform/file.h"
#include "scenario/recording/recording.h"

/* Nobody knows what the program would do after another fault, so the page offers none. */
static const char PAGES[] =
    "[{\"title\": \"The run of a real program\", \"controls\": [\"playback\"], \"until\": \"end\","
    " \"text\": [\"This is a recording. It shows what a real program did, and what RabbitMQ "
    "answered. The program does not run now.\", \"Click the program or a message to see its "
    "details and its diagnosis.\"]}]";

const Json *recording_lesson_json(Arena *arena, const RecordedRun *run) {
    Json scenario = *run->scenario_json;
    json_set(arena, &scenario, "duration", json_time(arena, run->duration_us));
    const bool is_new = !json_get(run->scenario_json, "recording");
    JsonArray members = {0};
    json_add(&members, "format", json_number(1));
    json_add(&members, "title",
             json_string(is_new && strlen(run->title) < 60
                             ? arena_format(arena, "%s (a recording)", run->title)
                             : run->title));
    if (run->expect) {
        json_add(&members, "expect", *run->expect);
    }
    json_add(&members, "pages", *json_parse(QUIET_READER(arena), "a recording", PAGES));
    json_add(&members, "scenario", recording_add(arena, run->scenario, &scenario));
    return json_keep(arena, json_end_object(arena, &members));
}

bool recording_can_be_saved(const char *path, Problems *problems) {
    Arena arena = {0};
    Text start = {0};
    const char *obstacle = NULL;
    if (path_kind(path) == PATH_FOLDER) {
        obstacle = "it is a folder";
    } else if (path_kind(path_folder(&arena, path)) != PATH_FOLDER) {
        obstacle = "its folder does not exist";
    } else if (file_read(path, 1, &start, NULL) && start.count > 0 &&
               !json_get(json_get(json_load(QUIET_READER(&arena), path), "scenario"),
                         "recording")) {
        obstacle = "it exists, and is not a recording";
    }
    array_free(&start);
    arena_free(&arena);
    return !obstacle || problem_add(problems, "cannot write the recording %s: %s", path, obstacle);
}

bool recording_save(const char *path, const RecordedRun *run, Problems *problems) {
    if (!recording_can_be_saved(path, problems)) {
        return false;
    }
    Arena arena = {0};
    Text text = {0};
    Problems reason = {0};
    json_print_file(recording_lesson_json(&arena, run), &text);
    if (text.count > MAX_FILE_BYTES) {
        problem_add(&reason, "it would be larger than %d MB, the limit", MAX_FILE_BYTES >> 20);
    }
    const bool saved = reason.errors == 0 && file_replace(path, text.items, text.count, &reason);
    if (!saved) {
        problem_add(problems, "cannot write the recording %s: %s", path, problems_first(&reason));
    }
    problems_free(&reason);
    array_free(&text);
    arena_free(&arena);
    return saved;
}
