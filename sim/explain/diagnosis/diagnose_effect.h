/* The lines of a run's diagnosis that are about effects. Messages with the same cause share one. */
#pragma once

#include "explain/diagnosis/run_diagnosis.h"

typedef ARRAY(ClientId) ClientIds;

/* Appends a line, and takes its advice away if an earlier line has the same. */
void diagnosis_add_line(RunDiagnosis *diagnosis, DiagnosisLine line);

/* Appends the lines for the messages from `first` up to `end`, and the clients that they name. */
void diagnosis_add_effects(RunDiagnosis *diagnosis, const World *world, MessageId first,
                           MessageId end, uint32_t most_messages, ClientIds *named);

/* Adds a line if any message had the effect out of order. */
void diagnosis_add_order(RunDiagnosis *diagnosis, const World *world, EffectId effect);
