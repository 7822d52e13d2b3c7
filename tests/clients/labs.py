"""usage: labs.py ACKLAB FOLDER [LANGUAGE...]

Tests that the starter of each lab fails for the lab's own reason, and that its solution passes."""
import sys, time
from pathlib import Path

from programs import ROOT, prepare, run

LANGUAGES = ['python', 'php', 'node', 'go', 'java']
SYMPTOMS = {
    'forgotten-ack': 'its handler ended without an ack',
    'poison-loop': 'requeue loop',
    'prefetch-starvation': 'consumers.spare.finished is 0',
    'ack-timeout': '406 (ack timeout)',
    'idempotent-retry': 'effects.charge.duplicated is 1'}


def test_lab(acklab, folder, lab, language):
    command = [acklab, 'lab', lab, '--language', language, '--once']
    started = time.monotonic()
    output = run(command, folder, statuses=[1]).stdout
    assert SYMPTOMS[lab] in output, output
    assert 'The handler of worker never ran' not in output, output
    failed = time.monotonic()
    run([*command, '--solution'], folder)
    print(f'{language} {lab}: the starter fails ({failed - started:.1f} s), '
          f'and the solution passes ({time.monotonic() - failed:.1f} s)', flush=True)


def main(acklab, folder, *languages):
    folder = prepare(folder)
    labs = sorted(path.stem for path in (ROOT / 'assets/labs').glob('*.json'))
    for language in languages or LANGUAGES:
        for lab in labs:
            test_lab(Path(acklab).resolve(), folder, lab, language)


if __name__ == '__main__':
    main(*sys.argv[1:])
