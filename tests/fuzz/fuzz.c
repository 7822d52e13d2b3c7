#include "fuzz.h"

#include <stdio.h>
#include <unistd.h>

#include "cli/command_table.h"
#include "platform/file.h"
#include "world/world.h"

enum {
    SHORT_RUN_EVENTS = 3000,
    SHORT_RUN_CLIENTS = 300,
    SHORT_RUN_MESSAGES = 100000,
};

const char *fuzz_file(const char *name, const void *data, size_t size_bytes) {
    static Arena arena;
    arena_free(&arena);
    const char *home = arena_format(&arena, BUILD_DIR "/work/%ld", (long)getpid());
    const char *folder = arena_format(&arena, "%s/acklab", home);
    Paths old = {0};
    if (setenv("XDG_DATA_HOME", home, 1) != 0 || !folder_create(folder, NULL) ||
        !folder_list(&arena, folder, &old, NULL)) {
        abort();
    }
    for (uint32_t i = 0; i < old.count; i++) {
        remove(old.items[i]);
    }
    const char *path = arena_format(&arena, "%s/%s", folder, name);
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(data, 1, size_bytes, file) != size_bytes || fclose(file) != 0) {
        abort();
    }
    return path;
}

ExitStatus fuzz_run(const char *const *arguments) {
    int count = 0;
    while (arguments[count]) {
        count++;
    }
    return command_line_run(count, (char *const *)arguments);
}

bool fuzz_is_short(const Scenario *scenario) {
    if (scenario->publishers.count + scenario->instances.count > SHORT_RUN_CLIENTS) {
        return false;
    }
    ContentStore *contents = content_store_new();
    World *world = world_new(scenario, contents);
    while (world_events(world) < SHORT_RUN_EVENTS &&
           world_next_us(world) <= scenario->duration_us) {
        world_step(world, NULL);
    }
    const bool ended = world_events(world) < SHORT_RUN_EVENTS;
    world_free(world);
    content_store_free(contents);
    return ended && scenario->message_count <= SHORT_RUN_MESSAGES;
}
