#include "program/source_folder.h"

#include "platform/child_process.h"
#include "platform/event_loop.h"
#include "platform/file.h"
#include "json/field_tables.h"

#define BUILD_POLL_US (10 * MILLISECOND)
#define SAVE_POLL_US (150 * MILLISECOND)
#define SOURCE_ENDINGS ".py .php .go .cs .java .js .mjs .cjs .ts .rb .rs .kt .ex .c .cpp .sh"
#define GENERATED_FOLDERS "build bin obj lib target vendor node_modules venv __pycache__"

enum {
    MAX_DEPTH = 5,
    MAX_PATHS = 5000,
};

bool source_build(const char *const *command, Text *output, Problems *problems) {
    Supervisor *supervisor = supervisor_new(problems);
    EventLoop *loop = supervisor ? event_loop_new(problems) : NULL;
    const char *const no_variables[] = {NULL};
    Child *child =
        loop ? child_start(supervisor, &(ChildOptions){command, no_variables, false}, problems)
             : NULL;
    int status = 1;
    for (bool exited = !child; !exited;) {
        event_loop_run_once(loop, BUILD_POLL_US);
        exited = child_has_exited(child, &status);
        child_read(child, output, output);
    }
    child_free(child);
    event_loop_free(loop);
    supervisor_free(supervisor);
    return status == 0;
}

static uint64_t stamp_below(const char *folder, uint32_t depth, uint32_t *paths_seen) {
    Arena arena = {0};
    Paths paths = {0};
    uint64_t stamp = 0;
    folder_list(&arena, folder, &paths, NULL);
    for (uint32_t i = 0; i < paths.count && ++*paths_seen < MAX_PATHS; i++) {
        const char *name = path_name(paths.items[i]);
        const char *ending = strrchr(name, '.');
        if (ending && word_list_find(SOURCE_ENDINGS, ending)) {
            stamp += file_stamp(paths.items[i]);
        } else if (depth < MAX_DEPTH && !word_list_find(GENERATED_FOLDERS, name) &&
                   path_kind(paths.items[i]) == PATH_FOLDER) {
            stamp += stamp_below(paths.items[i], depth + 1, paths_seen);
        }
    }
    arena_free(&arena);
    return stamp;
}

uint64_t source_stamp(const char *folder) {
    return stamp_below(folder, 0, &(uint32_t){0});
}

/* An editor may save in several steps. */
bool source_wait_for_save(const char *folder, uint64_t stamp, Problems *problems) {
    EventLoop *loop = event_loop_new(problems);
    if (!loop) {
        return false;
    }
    uint64_t before = stamp;
    for (uint64_t now = source_stamp(folder); now == stamp || now != before;
         now = source_stamp(folder)) {
        before = now;
        event_loop_run_once(loop, SAVE_POLL_US);
    }
    event_loop_free(loop);
    return true;
}
