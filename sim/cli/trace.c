#include <inttypes.h>

#include "base/memory.h"
#include "base/random.h"
#include "cli/output.h"
#include "cli/report.h"
#include "json/json.h"

static const Record *tell(Trace *trace, const World *world, RecordSlice records) {
    sentence_tell(&trace->sentence, world, records.items, records.count);
    return records.items;
}

static bool says_something_new(Trace *trace) {
    const Sentence *sentence = &trace->sentence;
    if (!sentence->general) {
        return sentence->why.count > 0;
    }
    Probe probe = {.hash = hash_bytes(0, sentence->why.items, sentence->why.count)};
    if (lookup_next(&trace->rules_stated, &probe)) {
        return false;
    }
    lookup_add(&trace->rules_stated, probe.hash, 0);
    return true;
}

void trace_print_line(Trace *trace, const World *world, RecordSlice records) {
    const Record *lead = tell(trace, world, records);
    Text *line = &trace->line;
    text_clear(line);
    text_format(line, "%6" PRIu64 " %5" PRId64 ".%03d s  ", lead->event, lead->at_us / SECOND,
                (int)(lead->at_us % SECOND / MILLISECOND));
    text_add(line, text_string(&trace->sentence.what));
    if (says_something_new(trace)) {
        text_add(line, ". ");
        text_add(line, text_string(&trace->sentence.why));
    }
    text_add(line, "\n");
    print_text(text_string(line));
}

static const char *kind_of(const Record *lead) {
    switch (lead->kind) {
    case RECORD_CLIENT_SENT:
        return "send";
    case RECORD_BROKER_RECEIVED:
        return "broker_receive";
    case RECORD_CLIENT_RECEIVED:
        return "client_receive";
    case RECORD_STEP:
        return "step";
    case RECORD_FAULT:
        return "fault";
    case RECORD_FAULT_ENDED:
        return "fault_end";
    case RECORD_WORK_DONE:
        return "work_done";
    case RECORD_BROKER_SENT:
    case RECORD_NOTICE:
    case RECORD_BROKER_WOKE:
    case RECORD_BROKER_STOPPED:
    case RECORD_BROKER_STARTED:
    case RECORD_BROKER_LOST_CLIENT:
        return "broker";
    default:
        return "client";
    }
}

/* The method, the step or the fault; NULL for the other kinds. */
static const char *name_of(const Record *lead) {
    switch (lead->kind) {
    case RECORD_CLIENT_SENT:
    case RECORD_BROKER_RECEIVED:
    case RECORD_CLIENT_RECEIVED:
        return method_name(lead->frame.method);
    case RECORD_STEP:
        return lead->step.step ? step_kind_name(lead->step.step->kind) : NULL;
    case RECORD_FAULT:
    case RECORD_FAULT_ENDED:
        return fault_kind_name(lead->fault->kind);
    default:
        return NULL;
    }
}

void trace_print_json(Trace *trace, const World *world, RecordSlice records) {
    const Scenario *scenario = world_scenario(world);
    const Record *lead = tell(trace, world, records);
    text_clear(&trace->message);
    if (id_valid(lead->message)) {
        scenario_message_name(scenario, lead->message, &trace->message);
    }
    const char *const texts[][2] = {
        {"kind", kind_of(lead)},
        {"name", name_of(lead)},
        {"client", id_valid(lead->client) ? client_name(scenario, lead->client) : NULL},
        {"message", text_string(&trace->message)},
        {"text", text_string(&trace->sentence.what)},
        {"why", text_string(&trace->sentence.why)},
    };
    Json members[3 + COUNT_OF(texts)] = {
        json_keyed("event", json_number((double)lead->event)),
        json_keyed("time_ms", json_number((double)lead->at_us / MILLISECOND)),
        json_keyed("cause", json_number((double)lead->cause)),
    };
    uint32_t count = 3;
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        if (texts[i][1] && *texts[i][1]) {
            members[count++] = json_keyed(texts[i][0], json_string(texts[i][1]));
        }
    }
    text_clear(&trace->line);
    json_print_line(&(Json){.kind = JSON_OBJECT, .children = {members, count}}, &trace->line);
    text_add(&trace->line, "\n");
    print_text(text_string(&trace->line));
}

void trace_free(Trace *trace) {
    sentence_free(&trace->sentence);
    array_free(&trace->message);
    array_free(&trace->line);
    array_free(&trace->rules_stated.cells);
}
