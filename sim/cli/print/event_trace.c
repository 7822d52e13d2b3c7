#include <inttypes.h>

#include "cli/output.h"
#include "cli/print/run_report.h"
#include "json/json.h"

static const EventRecord *describe_event(TracePrinter *trace, const World *world,
                                         RecordSlice records) {
    event_text_build(&trace->sentence, world, records.items, records.count);
    return records.items;
}

void trace_print_line(TracePrinter *trace, const World *world, RecordSlice records) {
    const EventRecord *lead = describe_event(trace, world, records);
    const bool has_new_reason = event_text_has_new_reason(&trace->sentence, &trace->rules_stated);
    print_one_line("%6" PRIu64 " %5" PRId64 ".%03d s  %s.%s%s", lead->event, lead->at_us / SECOND,
                   (int)(lead->at_us % SECOND / MILLISECOND), text_string(&trace->sentence.what),
                   has_new_reason ? " " : "",
                   has_new_reason ? text_string(&trace->sentence.why) : "");
}

static const char *kind_of(const EventRecord *lead) {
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
    case RECORD_BROKER_TIMER:
    case RECORD_BROKER_STOPPED:
    case RECORD_BROKER_STARTED:
    case RECORD_BROKER_LOST_CLIENT:
        return "broker";
    default:
        return "client";
    }
}

/* The method, the step or the fault; NULL for the other kinds. */
static const char *name_of(const EventRecord *lead) {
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

/* A member that has nothing to say is left out. */
static void add_member(Text *line, const char *key, const char *text) {
    if (text && *text) {
        const Json value = json_string(text);
        text_add(line, key);
        json_print_line(&value, line);
    }
}

/* Written piece by piece: building an object for each of millions of events takes far longer. */
void trace_print_json(TracePrinter *trace, const World *world, RecordSlice records) {
    const Scenario *scenario = world_scenario(world);
    const EventRecord *lead = describe_event(trace, world, records);
    Text *line = &trace->line;
    text_clear(&trace->message);
    if (id_valid(lead->message)) {
        scenario_message_name(scenario, lead->message, &trace->message);
    }
    text_clear(line);
    text_format(line,
                "{\"event\":%" PRIu64 ",\"time_ms\":%" PRId64 ".%03d,\"cause\":%" PRIu64
                ",\"kind\":\"%s\"",
                lead->event, lead->at_us / MILLISECOND, (int)(lead->at_us % MILLISECOND),
                lead->cause, kind_of(lead));
    add_member(line, ",\"name\":", name_of(lead));
    add_member(line,
               ",\"client\":", id_valid(lead->client) ? client_name(scenario, lead->client) : NULL);
    add_member(line, ",\"message\":", text_string(&trace->message));
    add_member(line, ",\"text\":", text_string(&trace->sentence.what));
    add_member(line, ",\"why\":", text_string(&trace->sentence.why));
    text_add(line, "}\n");
    print_text(text_string(line));
}

void trace_free(TracePrinter *trace) {
    event_text_free(&trace->sentence);
    array_free(&trace->message);
    array_free(&trace->line);
    hash_index_free(&trace->rules_stated);
}
