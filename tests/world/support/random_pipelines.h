/* Seeded random pipelines: services that forward to each other through chains, branches and
 * fanouts. Service N consumes the queue qN. Some park what fails, for a reader whose effect is
 * "review". */
#pragma once

#include "world/support/fixture.h"

typedef enum {
    PIPELINE_HEALTHY,
    PIPELINE_WITH_FAILURES, /* the same handlers and messages, with exceptions, full queues and
                               faults */
} PipelineHealth;

/* The caller owns the result. */
WorldFixture *random_pipeline_fixture(uint64_t seed, PipelineHealth health);
