#include "scene/playback/pacing.h"

#include <math.h>

#include "base/min_max.h"
#include "base/random.h"
#include "explain/events/event_text.h"

#define HOP_S 0.6
#define CHANGE_S 0.35
#define LONGEST_WAIT_S 3.0

/* Events of one kind look alike on the stage, whichever message they are about. */
static uint32_t kind_of(RecordSlice event) {
    uint64_t hash = 0;
    for (const EventRecord *record = event.items; record < event.items + MIN(event.count, 2);
         record++) {
        hash = hash_mix(hash, record->kind);
        if (record->kind <= RECORD_FRAME_LOST) {
            const Frame *frame = &record->frame;
            const bool again = frame->method == METHOD_BASIC_DELIVER && frame->delivery.redelivered;
            hash = hash_mix(hash_mix(hash, frame->method), again);
        } else if (record->kind == RECORD_NOTICE) {
            hash = hash_mix(hash_mix(hash, record->notice.kind), record->notice.reason);
        } else if (record->kind == RECORD_STEP) {
            hash = hash_mix(hash_mix(hash, record->step.step->kind), record->step.outcome);
        }
    }
    return (uint32_t)(hash % PACER_KINDS);
}

static bool is_upset(RecordSlice event) {
    ARRAY_EACH (const EventRecord, record, &event) {
        if (record->kind == RECORD_FAULT || record->kind == RECORD_CLIENT_CRASHED ||
            record_is_notice(record, NOTICE_TIMED_OUT)) {
            return true;
        }
    }
    return false;
}

void pacer_note(Pacer *pacer, RecordSlice event) {
    const uint32_t kind = kind_of(event);
    const uint32_t seen = pacer->seen[kind] + 1;
    /* After an upset, what was routine is worth watching again. */
    if (seen <= SHOWN_SLOWLY && is_upset(event)) {
        *pacer = (Pacer){0};
    }
    pacer->seen[kind] = seen;
    pacer->rounds = MAX(pacer->rounds, seen);
}

static bool is_arrival(RecordSlice event) {
    const RecordKind kind = event.count ? event.items[0].kind : RECORD_FAULT;
    return kind == RECORD_BROKER_RECEIVED || kind == RECORD_CLIENT_RECEIVED ||
           kind == RECORD_BROKER_LOST_CLIENT;
}

/* A message that moves in its queue and then goes out; or an effect, which travels and lands. */
static bool has_two_phases(RecordSlice event) {
    bool moved = false;
    ARRAY_EACH (const EventRecord, record, &event) {
        if ((moved && record_is_notice(record, NOTICE_DELIVERED)) ||
            (record->kind == RECORD_STEP && record->step.step->kind == STEP_EFFECT)) {
            return true;
        }
        moved |= record->kind == RECORD_NOTICE;
    }
    return false;
}

Pace pacer_pace(const Pacer *pacer, const World *world, Micros wait_us, RecordSlice next) {
    const Micros hop_us = world_scenario(world)->latency_us;
    const double wait_s = (double)wait_us / (double)SECOND;
    const bool visible = next.count && event_visible(next.items, next.count);
    Pace pace = {0};
    if (wait_us <= hop_us && (is_arrival(next) || wait_us < hop_us)) {
        pace.wall_s = HOP_S * (double)wait_us / (double)hop_us;
    } else {
        pace.wall_s = wait_s < 1 ? wait_s : fmin(1 + 0.35 * log2(wait_s), LONGEST_WAIT_S);
        pace.skipping_idle = wait_s > 2 * pace.wall_s;
    }
    pace.change_s = visible ? CHANGE_S * (has_two_phases(next) ? 2 : 1) : 0;

    /* The sum over all repeats converges, so that even an endless loop is over in seconds. */
    const uint32_t seen = next.count ? pacer->seen[kind_of(next)] : 0;
    if (seen >= SHOWN_SLOWLY) {
        const double speedup = 1 + pow((seen - SHOWN_SLOWLY + 1) / 1.5, 1.5);
        pace.wall_s /= speedup;
        pace.change_s /= speedup;
        pace.repeating = true;
    }
    return pace;
}
