"""Builds and runs the programs that acklab writes, with the libraries that ./dev has installed."""
import json, os, shutil, subprocess
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent


def prepare(folder):
    """Returns an empty folder for programs. Node.js finds its packages in the folder above it."""
    folder = Path(folder).resolve()
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    # Debian's libraries are for Debian's Python, and its Go libraries are not modules.
    os.environ.update(PATH='/usr/bin:' + os.environ['PATH'], GO111MODULE='off',
                      GOPATH='/usr/share/gocode', XDG_DATA_HOME=str(folder / 'data'))
    (folder / 'node_modules').symlink_to(HERE / 'node_modules')
    return folder


def client_file(language):
    return json.loads((ROOT / f'assets/clients/{language}.json').read_text())


def run(command, folder, statuses=(0,)):
    result = subprocess.run(list(map(str, command)), cwd=folder, capture_output=True, text=True,
                            errors='replace')
    if result.returncode not in statuses:
        raise AssertionError(f'{command} gave the status {result.returncode} in {folder}:\n'
                             f'{result.stdout[-4000:]}{result.stderr[-4000:]}')
    return result


def write_and_build(acklab, lesson, language, folder):
    """Returns the command that starts the program in that folder."""
    recipe = client_file(language)['program']
    run([acklab, 'code', lesson, '--language', language, '--out', folder], folder.parent)
    run(['sh', '-c', recipe.get('build', '')], folder)
    return ['sh', '-c', 'exec ' + recipe['command']]
