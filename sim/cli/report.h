/* What `run` and `explore` print about a run. */
#pragma once

#include "explain/sentence.h"
#include "history/landmark.h"

/* Every metric: as one line of JSON, or as a table for each kind of thing. */
void print_metrics_json(const World *world);
void print_metric_tables(const World *world);

/* What is stuck or going wrong, and then the fate of every message. */
void print_diagnosis_and_fates(const World *world);

/* The buffers for printing event after event. A zeroed one is ready; free it with trace_free. */
typedef struct {
    Sentence sentence;
    Text message;
    Text line;
    Lookup rules_stated; /* see sentence_has_news */
} Trace;

void trace_print_line(Trace *trace, const World *world, RecordSlice records);
void trace_print_json(Trace *trace, const World *world, RecordSlice records);
void trace_free(Trace *trace);
