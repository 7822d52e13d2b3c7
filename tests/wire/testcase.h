/* A wire script as the tests and the conformance program play it. Beyond what `acklab wire` takes
 * it may have `policies`, as in a definitions export, and steps that no client can send:
 * "broker.restart", "broker.crash", "alarm.on" and "alarm.off". */
#pragma once

#include "broker/broker.h"
#include "wire/script.h"

typedef enum {
    DISRUPTION_NONE,
    DISRUPTION_RESTART,
    DISRUPTION_CRASH,
    DISRUPTION_ALARM_ON,
    DISRUPTION_ALARM_OFF,
} Disruption;

/* All of it is in the reader's arena. */
typedef struct {
    const Json *json;
    WireScript script;             /* a disruption is a wait of zero here */
    const Disruption *disruptions; /* one for each step */
    AppliedPolicies policies;
    bool disruptive; /* some step is a disruption */
} Testcase;

typedef ARRAY(Testcase) Testcases;

/* `version` replaces the script's own "broker", unless it is VERSION_COUNT. These return false
 * after reporting an error. A file has one script or, if it is named `.jsonl`, one a line. */
bool testcase_read(const JsonReader *reader, const Json *json, Version version, Testcase *out);
bool testcases_load(const JsonReader *reader, const char *path, Version version, Testcases *out);

/* The results of the steps on the model, as a list in the arena that borrows from the store. After
 * each step it declares every queue passively, which is how a real broker's queues are counted. */
Json testcase_play(const Testcase *testcase, Micros tick_us, ContentStore *contents, Arena *arena);

/* The first step at which `played` lacks something of `reference`; NO_INDEX if there is none. Both
 * are lists of objects with `frames` and `queues`; a played queue may have more fields. */
uint32_t first_difference(const Json *reference, const Json *played);

/* Appends that step, and its results on the real broker and on the model. */
void difference_describe(const Testcase *testcase, uint32_t step, const Json *real,
                         const Json *model, Text *out);

/* If the lists of frames differ, appends the first that does, and returns true. NULL is empty. */
bool frames_describe(const char *channel, const Json *real, const Json *model, Text *out);
