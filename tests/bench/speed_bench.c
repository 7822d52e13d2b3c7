/* `acklab run` against SimPy, on one workload. ACKLAB_SIMPY_MODEL names another script to compare
 * with; it takes the number of messages as its argument. */
#include <math.h>

#include "bench/bench.h"

enum {
    ACKLAB_MESSAGES = 3000000, /* the file's `expect` makes sure of it */
    SIMPY_MESSAGES = 300000,
    ROUNDS = 3,
};

int main(void) {
    const char *model = getenv("ACKLAB_SIMPY_MODEL");
    const char *const acklab[] = {ACKLAB, "run", "tests/bench/work-queue.json", NULL};
    Text count = {0};
    text_format(&count, "%d", SIMPY_MESSAGES);
    const char *const simpy[] = {"/usr/bin/python3", model ? model : "tests/bench/work_queue.py",
                                 text_string(&count), NULL};
    /* They take turns, so that other load on the machine slows both. */
    double acklab_rate = 0;
    double simpy_rate = 0;
    for (int round = 0; round < ROUNDS; round++) {
        acklab_rate =
            fmax(acklab_rate, ACKLAB_MESSAGES * 1e3 / bench_command_once(acklab, NULL).cpu_ms);
        simpy_rate =
            fmax(simpy_rate, SIMPY_MESSAGES * 1e3 / bench_command_once(simpy, NULL).cpu_ms);
    }
    bench_heading("The work queue, in messages per CPU-second");
    bench_figure("acklab run", acklab_rate, "", "");
    bench_figure("SimPy", simpy_rate, "", "");
    bench_figure("acklab over SimPy", acklab_rate / simpy_rate, "times", "at least 90");
    array_free(&count);
    return 0;
}
