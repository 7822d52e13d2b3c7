/* The part of a client's diagnosis that is only for a publisher. */
#pragma once

#include "explain/diagnosis/shared_checks.h"

/* For a publisher that has a working channel. */
void diagnose_publisher(const DiagnosisContext *context, PublisherId id);

/* For one that is down: says what has failed, and what it has left undone. */
void diagnosis_add_unsent_work(const DiagnosisContext *context, PublisherId id);

/* Whether it still has a message to send, or waits for a confirm. */
bool publisher_has_work(const DiagnosisContext *context, PublisherId id);
