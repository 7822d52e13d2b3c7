/* acklab wire: plays a protocol script on the broker model, and prints a line of JSON a step. */
#include "cli/commands.h"
#include "cli/output.h"
#include "wire/player.h"
#include "wire/script.h"

static void play(const WireScript *script) {
    ContentStore *contents = content_store_new();
    const BrokerConfig config = broker_defaults(script->version, contents);
    WirePlayer *player = wire_player_new(&config);
    Text line = {0};
    for (uint32_t i = 0; i < script->steps.count && !output_failed(); i++) {
        Arena arena = {0};
        const Json result = wire_player_step(player, &script->steps.items[i], &arena);
        text_clear(&line);
        json_print_line(&result, &line);
        print("%s\n", text_string(&line));
        arena_free(&arena);
    }
    array_free(&line);
    wire_player_free(player);
    content_store_free(contents);
}

ExitStatus command_wire(const Options *options) {
    Arena arena = {0};
    Problems problems = {0};
    const Reader reader = {.arena = &arena, .problems = &problems};
    const Json *json = json_load(&reader, options->operands.items[0]);
    WireScript script;
    const bool usable = json && wire_script_read(&reader, json, &script);
    print_problems(&problems);
    if (usable) {
        play(&script);
    }
    problems_free(&problems);
    arena_free(&arena);
    return usable ? EXIT_FINE : EXIT_BAD_INPUT;
}
