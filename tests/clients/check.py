"""usage: check.py PRINT_CODE FOLDER [LESSON...]

Compiles the client code of the bundled lessons, of seeded awkward scenarios and of the given lessons
in all six languages. The files stay in FOLDER. ACKLAB_SEEDS is how many scenarios are made."""
import json, os, random, re, subprocess, sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
TEXTS = ['a b', 'a-b', 'A_b', '9', '💳', 'ж', '"', "'", '\\', '$x', '{$x}', '*/', '?>', '\\u000a', '\\u',
         'a\nb\r', '\u2028', '\u0085\ufeff\x01', '__proto__', '<<end>>', '# // %s', 'long' * 60]
WORDS = sorted({word for path in (ROOT / 'assets/clients').glob('*.json')
                for word in re.findall(r'[A-Za-z_]+', path.read_text())})
METHODS = {
    'exchange.declare': 'exchange durable passive auto_delete internal arguments',
    'exchange.bind': 'source! destination! routing_key arguments', 'queue.purge': 'queue!',
    'queue.declare': 'queue! durable passive exclusive auto_delete arguments', 'queue.delete': 'queue!',
    'queue.bind': 'queue! exchange routing_key arguments', 'basic.qos': 'prefetch_size global',
    'basic.publish': 'exchange routing_key mandatory body persistent priority headers',
    'basic.consume': 'queue! consumer_tag no_ack exclusive arguments', 'basic.get': 'queue! no_ack',
    'basic.cancel': 'consumer_tag!', 'basic.ack': 'delivery_tag! multiple', 'wait': 'ms!',
    'basic.nack': 'delivery_tag! multiple requeue', 'basic.reject': 'delivery_tag! requeue',
    'basic.recover': 'requeue', 'confirm.select': '', 'channel.close': '', 'connection.drop': ''}
FLAGS = ('durable passive auto_delete internal exclusive global mandatory persistent no_ack multiple '
         'requeue redelivered recorded claim auto_ack work_blocks_heartbeats once idempotency_key confirm').split()


def field(draw, key):
    """A random value for a key of the scenario format."""
    text = draw.choice(TEXTS)
    if key in FLAGS:
        return draw.random() < 0.5
    if key in ('arguments', 'headers'):
        values = [text, 1, -2**40, 0.25, True, None, [], {}, [None], [1, {text: 2**40}]]
        return {name: draw.choice(values) for name in draw.sample(TEXTS, draw.randint(1, 3))}
    if key in ('prefetch_size', 'delivery_tag', 'deaths', 'ms'):
        return draw.choice([2, 2**32 - 1])
    return {'priority': 3, 'concurrency': 2, 'prefetch': 5, 'chance': 0.5, 'expiration': '5s',
            'header': {'name': text, 'min': -2**40}, 'stale_acks': 'send', 'reconnect_after': '1s',
            'handler_timeout': '2s', 'heartbeat': '1s', 'size': 3, 'flush_after': '1.5s', 'age': '2.5s',
            'outbox': 'relay', 'attempts': 3, 'wait': '1.5s', 'factor': 1.5}.get(key, text)


def fields(draw, keys):
    """A key with a "!" is always there."""
    return {key.strip('!'): field(draw, key.strip('!')) for key in keys.split()
            if '!' in key or draw.random() < 0.5}


def steps(draw, depth):
    kinds = ['ack', 'record', 'throw', 'return', 'hang', 'crash', 'close_channel', {'work': '2s'},
             {'pause': '2s'}] + [
        {kind: fields(draw, keys)} for kind, keys in [
            ('ack', 'multiple'), ('nack', 'requeue! multiple'), ('reject', 'requeue!'),
            ('effect', 'name! once outbox'), ('effect', 'name! idempotency_key'),
            ('publish', 'exchange routing_key increment label persistent mandatory priority '
                        'expiration headers confirm')]] * 2 + [fields(draw, 'log!')]
    if depth:
        kinds += [{'if': fields(draw, 'label redelivered recorded claim chance deaths header age'),
                   'then': steps(draw, depth - 1), 'else': steps(draw, depth - 1)}] * 4
        kinds += [{'retry': {**fields(draw, 'attempts! wait factor'), 'steps': steps(draw, depth - 1)}}] * 3
    return draw.sample(kinds, draw.randint(0, 5))


def awkward_consumer(seed):
    draw = random.Random(seed)
    consumer = fields(draw, 'prefetch auto_ack arguments concurrency stale_acks reconnect_after '
                            'handler_timeout heartbeat work_blocks_heartbeats connection')
    consumer.update(queue=draw.sample(TEXTS, draw.randint(1, 2)), handler=steps(draw, 2),
                    on_error=steps(draw, 1))
    if seed % 3 == 0:
        consumer['batch'] = fields(draw, 'size! flush_after')
    if seed % 2 == 0:
        consumer['setup'] = [{'op': op, **fields(draw, METHODS[op])}
                             for op in draw.sample(sorted(METHODS), 6)]
    return consumer


def write_lessons(folder):
    consumers = [awkward_consumer(seed) for seed in range(int(os.environ.get('ACKLAB_SEEDS', 60)))]
    consumers.append({'queue': '9', 'handler': [{'log': 'é' * 40000}]})
    consumers += [{'queue': '9', 'handler': [{'effect': name} for name in TEXTS + WORDS[i::2]]}
                  for i in range(2)]
    for i, consumer in enumerate(consumers):
        path = folder / f'awkward-{i}.json'
        path.write_text(json.dumps({'format': 1, 'scenario': {
            'queues': [{'name': name} for name in TEXTS], 'publishers': [{'name': 'relay', 'outbox': True}],
            'consumers': [{'name': 'w', **consumer}]}}))
        yield path


def functions_of(lines):
    """The function of each effect. No two effects may share one."""
    call = re.compile(r'\s*(?:// +)?(?:await |App::)?(\w+)\((?:body|\$?msg|d\.Body|ea\.Body|d\.getBody\(\))\)')
    pairs = {(effect, call.match(text)[1]) for text, effect in lines if effect and call.match(text)}
    effects = {effect for _, effect in lines if effect}
    functions = {function for _, function in pairs}
    assert len(effects) == len(functions) == len(pairs), pairs
    return functions


def tool_commands(name):
    """What compiles the file with that name."""
    dotnet = Path(os.environ['DOTNET_ROOT'])
    references = [f'-r:{path}' for path in dotnet.glob('packs/Microsoft.NETCore.App.Ref/*/ref/*/*.dll')]
    return {
        'python': [sys.executable, '-W', 'error', '-m', 'py_compile', name],
        'php': ['php', '-l', name],
        'go': ['env', 'GO111MODULE=off', 'GOPATH=/usr/share/gocode', 'go', 'build', '-gcflags=-N -l', name],
        'csharp': [dotnet / 'dotnet', next(dotnet.glob('sdk/*/Roslyn/bincore/csc.dll')), '-nologo',
                   '-warn:0', '-target:library', *references, HERE / 'RabbitMQ.cs', name],
        'java': ['javac', '-encoding', 'UTF-8', '-cp', '/usr/share/java/amqp-client.jar', name],
        'node': ['node', '--check', name]}


# The file's name, a function around one consumer, and a function for one effect.
FORMS = {
    'python': ('all.py', 'def case%d():\n%s\n', ''),
    'php': ('all.php', 'function case%d($ch) {\n%s\n}\n', ''),
    'go': ('all.go', 'func Case%d() {\n%s\n}\n', 'func %s([]byte, ...string) {}\n'),
    'csharp': ('all.cs', 'async Task Case%d() {\n%s\n}\n', 'async Task %s(ReadOnlyMemory<byte> b, string idempotencyKey = "") {}\n'),
    'java': ('All.java', 'void Case%d() throws Exception {\n%s\n}\n', 'void %s(byte[] b, String... key) {}\n'),
    'node': ('all.mjs', 'async function Case%d() {\n%s\n}\n', 'function %s() {}\n')}


def compile_language(folder, language, consumers):
    name, case, effect = FORMS[language]
    codes = {'\n'.join(' ' + text for text, _ in each[language]): each[language] for each in consumers}
    functions = set().union(*map(functions_of, codes.values()))
    source = ''.join(case % pair for pair in enumerate(codes))
    source += ''.join(effect % function for function in sorted(functions) if effect)
    frame = HERE / f'frame{Path(name).suffix}'
    (folder / name).write_text(frame.read_text().replace('// CODE', source) if frame.exists() else source)
    fine = subprocess.run(tool_commands(name)[language], cwd=folder).returncode == 0
    print(f'{language}: {len(codes)} consumers, {"ok" if fine else "FAILED"}', flush=True)
    return fine


def main(print_code, folder, *more):
    folder = Path(folder).resolve()
    folder.mkdir(exist_ok=True)
    lessons = [*sorted((ROOT / 'lessons').rglob('*.json')), *write_lessons(folder), *more]
    output = subprocess.check_output([print_code, ROOT / 'assets/clients', 'code', *lessons])
    consumers = [json.loads(line) for line in output.split(b'\n') if line]
    return not all([compile_language(folder, language, consumers) for language in FORMS])


if __name__ == '__main__':
    sys.exit(main(*sys.argv[1:]))
