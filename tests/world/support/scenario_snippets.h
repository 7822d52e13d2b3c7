/* Pieces of scenario text that many tests share: a shop that publishes to `jobs`, and a worker that
 * consumes from it. Each takes further keys, which begin with a comma, or "" for none.
 *
 *     SHOP_AND_WORKER(", 'count': 3",              the shop's further keys
 *                     ", 'prefetch': 1" CHARGES,   the worker's
 *                     ", 'duration': '5s'")        the scenario's
 */
#pragma once

#include "world/support/fixture.h"

#define JOBS(more) "'queues': [{'name': 'jobs'" more "}, {'name': 'parked'}]"
#define SHOP(more) "'publishers': [{'name': 'shop', 'routing_key': 'jobs'" more "}]"
#define WORKER(more) "'consumers': [{'name': 'worker', 'queue': 'jobs'" more "}]"

/* A whole scenario. `more` has its further keys. */
#define SHOP_ALONE(shop, more) "{" JOBS("") ", " SHOP(shop) more "}"
/* NOLINTNEXTLINE(bugprone-macro-parentheses): string literals are joined */
#define SHOP_AND_WORKER(shop, worker, more) SHOP_ALONE(shop, ", " WORKER(worker) more)

/* For `more`. */
#define FAULT(keys) ", 'faults': [{" keys "}]"

/* For JOBS: what it dead-letters goes to `parked`. */
#define PARKING(arguments)                                                                         \
    ", 'arguments': {'x-dead-letter-exchange': '', 'x-dead-letter-routing-key': "                  \
    "'parked'" arguments "}"

/* For WORKER. */
#define CHARGES ", 'handler': [{'work': '1s'}, {'effect': 'charge'}, 'ack']"
