"""usage: compare.py PRINT_CODE FOLDER

Runs the Python code of seeded consumers on a fake channel, with the deliveries that they had in the
model, and compares the calls that they make with the model's."""
import contextlib, json, random, subprocess, sys
from decimal import Decimal
from pathlib import Path
from types import SimpleNamespace as Object

from check import ROOT, TEXTS, fields, functions_of, steps


class Stop(BaseException):
    """The handler has hung or crashed."""


def lesson(seed):
    """One round of deliveries: the run ends before the broker's answers come back."""
    draw = random.Random(seed)
    consumer = {'name': 'w', 'queue': 'q', 'handler': steps(draw, 2), 'on_error': steps(draw, 1),
                **fields(draw, 'auto_ack arguments prefetch'), 'heartbeat': '0s'}
    if seed % 2:
        consumer['batch'] = fields(draw, 'size! flush_after')
    messages = {str(n): {'label': draw.choice(TEXTS), 'id': draw.choice('xyz'), 'priority': 1,
                         'headers': {name: n for name in draw.sample(TEXTS, 9)}} for n in range(1, 6)}
    text = json.dumps({'format': 1, 'scenario': {
        'latency': '10m', 'duration': '29m', 'queues': [{'name': 'q'}], 'consumers': [consumer],
        'publishers': [{'name': 'p', 'routing_key': 'q', 'count': 5, 'messages': messages,
                        'heartbeat': '0s'}]}})
    return text.replace('"chance": 0.5', f'"chance": {seed // 2 % 2}')


def calls_of(lines, deliveries):
    calls, timers, inbox, once, ids = [], {}, set(), set(), {}

    def call(op, **values):
        calls.append({'op': op, **values})

    def stop(op):
        call(op)
        raise Stop

    def is_new(table, key):
        return key not in table and not table.add(key)

    def settle(op):
        return lambda tag, multiple=False, requeue=False: call(
            op, tag=tag, multiple=multiple, requeue=requeue)

    def publish(exchange, key, body, props, mandatory=False):
        call('basic.publish', id=props['message_id'], exchange=exchange, routing_key=key,
             body=body if isinstance(body, str) else body.decode(), headers=props['headers'],
             persistent=props['delivery_mode'] == 2, expiration=props.get('expiration'),
             priority=props.get('priority'), mandatory=mandatory)

    ch = Object(basic_ack=settle('basic.ack'), basic_nack=settle('basic.nack'),
                basic_reject=settle('basic.reject'), basic_publish=publish,
                basic_qos=lambda prefetch_count: call('basic.qos', count=prefetch_count),
                basic_consume=lambda queue, _, auto_ack, arguments={}: call(
                    'basic.consume', queue=queue, auto_ack=auto_ack, arguments=arguments))
    names = dict(
        ch=ch, Decimal=Decimal, random=random, pika=Object(BasicProperties=dict),
        conn=Object(call_later=lambda _, run: timers.update(due=run),
                    remove_timeout=lambda _: timers.clear()),
        logging=Object(info=lambda text: call('log', text=text), exception=lambda _: None),
        os=Object(_exit=lambda _: stop('crash')), call_other_service=lambda: stop('hang'),
        db=Object(transaction=contextlib.nullcontext), insert_if_new=lambda *key: is_new(once, key),
        inbox=Object(add=inbox.add, has=inbox.__contains__, add_if_new=lambda key: is_new(inbox, key)),
        work=lambda _: call('work'), kind=lambda body: body.decode(), times_rejected=lambda _: 0,
        header=lambda props, name: props.headers.get(name, 0))
    for effect in {effect for _, effect in lines if effect}:
        [function] = functions_of([line for line in lines if line[1] == effect])
        names[function] = lambda body, idempotency_key=None, name=effect: (
            (idempotency_key is None or is_new(once, (name, idempotency_key)))
            and call('effect', name=name, id=ids[id(body)]))
    exec('\n'.join(text for text, _ in lines), names)
    bodies = [bytearray(each['body'].encode()) for each in deliveries]
    with contextlib.suppress(Stop):
        for each, body in zip(deliveries, bodies):
            ids[id(body)] = each['id']
            method = Object(delivery_tag=each['tag'], routing_key=each['routing_key'],
                            redelivered=each['redelivered'])
            names['on_message'](ch, method, Object(message_id=each['id'], headers=each['headers']), body)
        if timers:
            timers['due']()
    return calls


def main(print_code, folder):
    paths = [Path(folder) / f'run-{seed}.json' for seed in range(200)]
    for seed, path in enumerate(paths):
        path.write_text(lesson(seed))
    output = subprocess.check_output([print_code, ROOT / 'assets/clients', 'run', *paths])
    compared = 0
    for consumer in [json.loads(line) for line in output.split(b'\n') if line]:
        events = [{key: value for key, value in event.items() if key != 'at_us'}
                  for event in consumer['events']]
        expected = [event for event in events if event['op'] != 'basic.deliver']
        calls = calls_of(consumer['python'], [each for each in events if each['op'] == 'basic.deliver'])
        assert calls == expected, f'{consumer["from"]}\ncode:  {calls}\nmodel: {expected}'
        compared += len(calls)
    print(f'python: {len(paths)} runs, with {compared} calls as in the model')


if __name__ == '__main__':
    main(*sys.argv[1:])
