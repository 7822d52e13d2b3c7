/* What `run` and `explore` print about a run. */
#pragma once

#include "explain/events/event_text.h"
#include "history/replay/event_filter.h"

/* Every metric: as one line of JSON, or as a table for each kind of thing. */
void print_metrics_json(const World *world);
void print_metric_tables(const World *world);

/* What is stuck or going wrong, and then the fate of every message. */
void print_diagnosis_and_fates(const World *world, Condition goal);

/* The buffers for printing event after event. A zeroed one is ready; free it with trace_free. */
typedef struct {
    EventText sentence;
    Text message;
    Text line;
    HashIndex rules_stated; /* see event_text_has_new_reason */
} TracePrinter;

void trace_print_line(TracePrinter *trace, const World *world, RecordSlice records);
void trace_print_json(TracePrinter *trace, const World *world, RecordSlice records);
void trace_free(TracePrinter *trace);
