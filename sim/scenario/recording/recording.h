/* The "recording" key of a scenario: an InputLog as JSON. It is data like the rest of the file, and
 * names no command. */
#pragma once

#include "scenario/recording/input_log.h"
#include "json/field_tables.h"

enum {
    MAX_RECORDED_INPUTS = 50000,
    MAX_RECORDED_BODY_BYTES = 256, /* of a longer body, only the size is recorded */
};

extern const JsonType RECORDING_TYPE; /* for the schema */

/* Reads the recording of a scenario that is otherwise complete. `json` is the whole scenario. The
 * result is in the reader's arena; it is NULL after an error, or if there is no recording. */
const InputLog *recording_read(const JsonReader *reader, const Scenario *scenario,
                               const Json *json);

/* Returns `json` with a recording of the scenario's inputs. `json` must have every fault that the
 * run had. A recording ends early if there are more than MAX_RECORDED_INPUTS. */
Json recording_add(Arena *arena, const Scenario *scenario, const Json *json);

/* What the reader and the writer share. */

/* One input as the file has it. */
typedef struct {
    Input input;
    const Json *client;
    const Json *fault;
    const char *effect;
    uint32_t message;
    uint32_t channel;
    uint32_t status;
    Method method;
    MethodArguments request;
    Settlement settlement;
    uint32_t reply_code;
    const char *reply_text;
    bool mandatory;
    Content content;
    const char *texts[TEXT_PROPERTY_COUNT];
    SLICE(const char *) extra_keys;
} RecordedInput;

extern const JsonType RECORDED_INPUT_TYPE;

/* A recording is true only for the scenario in which it was made. */
const char *recording_checksum(Arena *arena, const Json *scenario);
