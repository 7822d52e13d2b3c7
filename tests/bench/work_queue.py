"""The workload of work-queue.json as a SimPy model. Usage: work_queue.py MESSAGES

It has only what the workload needs: a queue, a prefetch window for each worker, and latency on
deliveries and acks.
"""
import random
import sys

import simpy

MEAN_GAP_S = 0.277778
MEAN_WORK_S = 1.0
LATENCY_S = 0.01
PREFETCH = 10
WORKERS = 4


class Worker:
    def __init__(self, env, jobs):
        self.env = env
        self.jobs = jobs
        self.window = simpy.Container(env, capacity=PREFETCH, init=PREFETCH)
        self.buffer = simpy.Store(env)
        self.finished = 0
        env.process(self.subscribe())
        env.process(self.handle())

    def subscribe(self):
        take_slot, take_job, timeout = self.window.get, self.jobs.get, self.env.timeout
        while True:
            yield take_slot(1)
            job = yield take_job()
            timeout(LATENCY_S, job).callbacks.append(self.delivery_arrives)

    def delivery_arrives(self, delivery):
        self.buffer.put(delivery.value)

    def handle(self):
        take_delivery, timeout = self.buffer.get, self.env.timeout
        while True:
            yield take_delivery()
            yield timeout(random.expovariate(1 / MEAN_WORK_S))
            self.finished += 1
            timeout(LATENCY_S).callbacks.append(self.ack_arrives)

    def ack_arrives(self, _ack):
        self.window.put(1)


def shop(env, jobs, messages):
    for job in range(messages):
        yield jobs.put(job)
        yield env.timeout(random.expovariate(1 / MEAN_GAP_S))


def main(messages):
    random.seed(1)
    env = simpy.Environment()
    jobs = simpy.Store(env)
    workers = [Worker(env, jobs) for _ in range(WORKERS)]
    env.process(shop(env, jobs, messages))
    env.run()
    assert sum(worker.finished for worker in workers) == messages


main(int(sys.argv[1]))
