/* acklab wire: plays a script on the broker model, and prints one line of JSON for each step. */
#include "broker/inspect.h"
#include "cli/commands/commands.h"
#include "cli/output.h"
#include "wire/script.h"
#include "wire/script_player.h"

/* Returns false after reporting a limit that was reached. */
static bool play(const WireScript *script) {
    ContentStore *contents = content_store_new();
    const BrokerConfig config = broker_defaults(script->version, contents);
    WirePlayer *player = wire_player_new(&config);
    bool within_limits = true;
    for (uint32_t i = 0; i < script->steps.count && within_limits && !output_failed(); i++) {
        Arena arena = {0};
        const Json result = wire_player_step(player, &script->steps.items[i], &arena);
        within_limits = !broker_hit_dead_letter_limit(wire_player_broker(player));
        if (within_limits) {
            print_json_line(&result);
        } else {
            print_failure("step %u causes more than %s dead letters, which is the limit for one "
                          "step; look for a cycle that multiplies them",
                          i + 1, count_describe(MAX_CHAINED_DEATHS).text);
        }
        arena_free(&arena);
    }
    wire_player_free(player);
    content_store_free(contents);
    return within_limits;
}

ExitStatus command_wire(const CliOptions *options) {
    Problems problems = {0};
    const JsonReader reader = {.arena = options->arena, .problems = &problems};
    const Json *json = json_load(&reader, options->operands.items[0]);
    WireScript script;
    const bool usable = json && wire_script_read(&reader, json, &script);
    print_and_free_problems(&problems);
    return usable && play(&script) ? EXIT_OK : EXIT_BAD_INPUT;
}
