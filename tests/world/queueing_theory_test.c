/* With prefetch 1 and exponential times, a work queue is the M/M/c queue of the textbooks. */
#include <math.h>

#include "world/support/scenario_snippets.h"

/* The formatter cannot lay out JSON that is built from macros. */
/* clang-format off */

/* The mean time in the system, by Erlang's C formula, in units of the mean service time. */
static double mmc_latency(uint32_t servers, double load) {
    const double offered = servers * load;
    double blocking = 1;
    for (uint32_t busy = 1; busy <= servers; busy++) {
        blocking = offered * blocking / (busy + offered * blocking);
    }
    const double waits = blocking / (1 - load * (1 - blocking));
    return 1 + waits / (servers - offered);
}

static void assert_agrees(uint32_t servers, double load) {
    WorldFixture *fixture = fixture_new(
        SHOP_AND_WORKER(", 'count': 100000, 'every': {'mean': '%.0fus'}",
                        ", 'instances': %u, 'prefetch': 1,"
                        " 'handler': [{'work': {'mean': '1s'}}, 'ack']",
                        ", 'latency': '1us'"),
        SECOND / (servers * load),
        servers);
    world_run_until(fixture->world, NEVER);
    fixture_expect(fixture, "{'consumers.worker.finished': 100000}");
    const double ratio = fixture_metric(fixture, "consumers.worker.mean_latency_ms") / 1000 /
                         mmc_latency(servers, load);
    if (fabs(ratio - 1) > 0.03) {
        fail_msg("M/M/%u at load %g: the latency is %g of the formula's", servers, load, ratio);
    }
    fixture_free(fixture);
}

TEST(mean_latency_agrees_with_the_formula_within_three_percent) {
    assert_agrees(1, 0.5);
    assert_agrees(4, 0.7);
}

/* clang-format on */

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mean_latency_agrees_with_the_formula_within_three_percent),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
