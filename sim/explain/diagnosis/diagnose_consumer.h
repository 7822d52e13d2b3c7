/* The part of a client's diagnosis that is only for a consumer: its subscriptions and handlers. */
#pragma once

#include "explain/diagnosis/shared_checks.h"

/* For a consumer that has a working channel. */
void diagnose_consumer(const DiagnosisContext *context, ConsumerId id, const ClientView *client);
