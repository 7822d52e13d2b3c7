/* How a program tells of its work: by a call to ACKLAB_EFFECTS, or by a line of its ledger. */
#include "program/program_run.h"
#include "scenario/name_index.h"

enum {
    HTTP_STATUS_NOT_FOUND = 404,
    HTTP_STATUS_BAD_METHOD = 405,
};

/* Fills in the effect and the message. Returns what is wrong with the two names, or NULL. */
static const char *read_names(Arena *arena, const ProgramRun *run, const char *effect,
                              const char *id, Input *out) {
    const Scenario *scenario = live_run_scenario(run->live);
    const NameEntry *named = name_index_find(scenario->names, NAME_KIND_EFFECT, effect);
    if (!named) {
        Suggestion suggestion = {.typed = effect};
        name_index_offer(scenario->names, NAME_KIND_EFFECT, &suggestion);
        return arena_format(arena, "the scenario has no effect \"%.80s\"%s", effect,
                            suggestion_hint(&suggestion).text);
    }
    out->effect = (EffectId){named->first};
    out->message = live_run_find_message(run->live, id);
    return id_valid(out->message)
               ? NULL
               : arena_format(arena, "no message has the id \"%.80s\"; use its message_id property",
                              id);
}

bool effects_read_call(ProgramRun *run, HttpRequest *request, Input *out) {
    Arena arena = {0};
    const char *path = http_request_path(request);
    char *effect = arena_string(&arena, path + strspn(path, "/"));
    char *slash = strchr(effect, '/');
    const char *mistake = "a call must be POST $ACKLAB_EFFECTS/EFFECT/ID";
    const bool is_post = http_request_is_post(request);
    if (slash && is_post) {
        *slash = '\0';
        mistake = read_names(&arena, run, effect, slash + 1, out);
    }
    const char *key = http_request_header(request, "Idempotency-Key");
    run->effect_calls++;
    if (mistake) {
        const int status = is_post ? HTTP_STATUS_NOT_FOUND : HTTP_STATUS_BAD_METHOD;
        program_run_warn(run, "a call to ACKLAB_EFFECTS got the status %d: %s", status, mistake);
        http_request_answer(request, status, arena_format(&arena, "%s\n", mistake));
    } else if (key && *key) {
        out->key = live_run_key_number(run->live, out->effect, key);
    }
    arena_free(&arena);
    return !mistake;
}

/* The words may also be separated as the sqlite3 and psql commands do it, with a "|". */
static const char *read_ledger_line(Arena *arena, const ProgramRun *run, char *line, Input *out) {
    static const char SEPARATORS[] = " \t|";
    char *end = line + strcspn(line, SEPARATORS);
    const char *id = end + strspn(end, SEPARATORS);
    if (!*id) {
        return "each line must be EFFECT ID, such as \"charge shop-1\"";
    }
    *end = '\0';
    return read_names(arena, run, line, id, out);
}

/* The ledger does not say which of several programs applied an effect, so each line
 * counts for the first program. */
void effects_read_ledger(ProgramRun *run, const char *text) {
    const ClientId first =
        client_of_target(run->context->scenario, run->context->settings->clients);
    Arena arena = {0};
    for (uint32_t number = 1; *text && run->trial->state != TRIAL_ERROR; number++) {
        text += strspn(text, " \t\r");
        const size_t full_length = strcspn(text, "\n");
        size_t length = full_length;
        while (length > 0 && strchr(" \t\r", text[length - 1])) {
            length--;
        }
        Input input = {.kind = INPUT_LEDGER_LINE, .client = first.index};
        char *line = arena_format(&arena, "%.*s", (int)length, text);
        const char *mistake = length > 0 ? read_ledger_line(&arena, run, line, &input) : NULL;
        if (mistake) {
            program_run_fail(run, "line %u of the output of --ledger: %s", number, mistake);
        } else if (length > 0) {
            live_run_add(run->live, input);
        }
        text += full_length + (text[full_length] == '\n');
    }
    arena_free(&arena);
}
