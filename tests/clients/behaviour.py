"""usage: behaviour.py ACKLAB FOLDER [LANGUAGE|CASE...]

Runs the generated program of each client against the model broker, and compares what happens with
what happens to the simulated client. A fault comes 20 ms into a job of 800 ms, by a clock that stands
still while the program is busy. So the order of events does not depend on the machine."""
import json, sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from programs import client_file, prepare, run, write_and_build

# Each is a language, the settings of its client, and whether the handler must ack.
VARIANTS = {
    'python': ('python', {}, True),
    'php': ('php', {}, True),
    'go': ('go', {}, True),
    'java': ('java', {}, True),
    'node': ('node', {}, True),
    'celery': ('celery', {}, False),
    'celery-acks-late': ('celery', {'task_acks_late': True}, False),
    'nestjs': ('nestjs', {}, False),
    'nestjs-manual-ack': ('nestjs', {'noAck': False}, True)}
NEEDS_NUGET = {'csharp': ('csharp', {}, True)}  # it runs only if it is named

JOB = {'work': '800ms'}
FIRST_TIME = {'redelivered': False}
# Each is the middle of the handler, a fault, and more keys of the consumer.
CASES = {
    'exception': ([JOB, {'if': FIRST_TIME, 'then': ['throw']}], None, {}),
    'crash': ([JOB], 'crash', {}),
    'disconnect': ([JOB], 'disconnect', {}),
    'long-job': ([{'if': FIRST_TIME, 'then': [{'work': '6s'}]}], None, {'heartbeat': '1s'}),
    'graceful-stop': ([JOB], 'drain', {})}

COMPARED = {
    'queues': ['ready', 'unacked', 'consumers'],
    'consumers': ['delivered', 'redelivered', 'acked', 'unacked'],
    'effects': ['applied', 'duplicated', 'missing']}


def lesson(variant, case):
    """The effect "begin" shows which deliveries reach the handler, and "finish" which get through."""
    language, settings, acks = variant
    steps, fault, keys = CASES[case]
    consumer = {'name': 'worker', 'queue': 'jobs', 'client': client_file(language)['client']['name'],
                'restart_after': '1s', **({'settings': settings} if settings else {}), **keys,
                'handler': [{'effect': 'begin'}, *steps, {'effect': 'finish'}] + ['ack'] * acks}
    count = 1 if case == 'long-job' else 3
    publisher = {'name': 'app', 'routing_key': 'jobs', 'count': count, 'start': '100ms',
                 'body': {'task': 'handle', 'id': '{id}', 'args': ['']}}  # as Celery needs it
    faults = [{'when': {'effects.begin.applied': {'min': 1}}, 'held': '20ms', 'do': fault,
               'target': 'worker'}] if fault else []
    # A real run ends when no work is left, so a late message shows whether the client comes back.
    late = [{**publisher, 'name': 'late', 'count': 1, 'start': '4s'}] * (case == 'disconnect')
    return {'format': 1, 'scenario': {'queues': [{'name': 'jobs'}], 'publishers': [publisher, *late],
                                      'consumers': [consumer], 'faults': faults}}


def counts(output):
    metrics = json.loads(output)
    return {f'{kind}.{name}.{field}': values[field] for kind, fields in COMPARED.items()
            for name, values in metrics[kind].items() for field in fields}


def compare(acklab, folder, name, variant, case):
    path = folder / f'{name}-{case}.json'
    path.write_text(json.dumps(lesson(variant, case)))
    program = path.with_suffix('')
    command = write_and_build(acklab, path, variant[0], program)
    simulated = counts(run([acklab, 'run', path, '--json'], folder).stdout)
    recording = program / 'recording.json'
    real = counts(run([acklab, 'run', path, '--json', '--record', recording, '--', *command],
                      program).stdout)
    differences = [f'{key} is {real[key]}, and {simulated[key]} in the model'
                   for key in simulated if real[key] != simulated[key]]
    result = '; '.join([*differences, f'see {recording}']) if differences else 'as in the model'
    print(f'{name}, {case}: {result}', flush=True)
    return not differences


def main(acklab, folder, *names):
    folder = prepare(folder)
    known = {**VARIANTS, **NEEDS_NUGET}
    unknown = set(names) - set(known) - set(CASES)
    assert not unknown, f'{unknown} is neither a client nor a case'
    variants = {name: known[name] for name in names if name in known} or VARIANTS
    cases = [name for name in names if name in CASES] or CASES
    with ThreadPoolExecutor(5) as pool:  # the programs sleep most of the time
        results = [pool.submit(compare, Path(acklab).resolve(), folder, name, variant, case)
                   for name, variant in variants.items() for case in cases]
        return not all([result.result() for result in results])


if __name__ == '__main__':
    sys.exit(main(*sys.argv[1:]))
