"""A consumer with one of several designs. The first argument names the design."""
import os
import pathlib
import sys
import time
import urllib.error
import urllib.request

import pika

DESIGN = sys.argv[1]
FOLDER = pathlib.Path(os.environ["ACKLAB_DIR"])


def charge(payment, key=None):
    request = urllib.request.Request(
        f"{os.environ['ACKLAB_EFFECTS']}/charge/{payment}",
        method="POST",
        headers={"Idempotency-Key": key} if key else {},
    )
    urllib.request.urlopen(request).close()
    print("charged", payment)


def ack_first(payment, ack):
    ack()
    charge(payment, key=payment)


def auto_ack(payment, ack):
    charge(payment, key=payment)


def no_idempotency(payment, ack):
    charge(payment)
    ack()


def record_after(payment, ack):
    if not (FOLDER / payment).exists():
        charge(payment)
        (FOLDER / payment).touch()
    ack()


def record_before(payment, ack):
    if not (FOLDER / payment).exists():
        (FOLDER / payment).touch()
        charge(payment)
    ack()


def swallow_errors(payment, ack):
    try:
        charge(payment, key=payment)
    except urllib.error.URLError:
        pass
    ack()


def idempotency_key(payment, ack):
    charge(payment, key=payment)
    ack()


def late_ack(payment, ack):
    charge(payment, key=payment)
    time.sleep(0.3)
    ack()


def wrong_once(payment, ack):
    """Only the first run skips the work. The second argument is a file that outlives a run."""
    mark = pathlib.Path(sys.argv[2])
    if mark.exists():
        charge(payment, key=payment)
    mark.touch()
    ack()


def nacks_errors(payment, ack):
    try:
        idempotency_key(payment, ack)
    except urllib.error.URLError:
        time.sleep(0.05)
        channel.basic_nack(delivery_tag=0, multiple=True)


def own_ledger(payment, ack):
    """It writes a few microseconds after its ack."""
    with open(FOLDER / "ledger", "ab", buffering=0) as ledger:
        ack()
        ledger.write(f"charge {payment}\n".encode())


def wrong_effect(payment, ack):
    urllib.request.urlopen(f"{os.environ['ACKLAB_EFFECTS']}/chrage/{payment}", b"")


def guesses_url(payment, ack):
    """It knows the port of the effects, but not the rest of their URL."""
    os.environ["ACKLAB_EFFECTS"] = os.environ["ACKLAB_EFFECTS"].rpartition("/")[0]
    swallow_errors(payment, ack)


def on_message(channel, method, properties, body):
    print("received", properties.message_id, properties.content_type, body.decode())
    globals()[DESIGN](properties.message_id, lambda: channel.basic_ack(method.delivery_tag))


connection = pika.BlockingConnection(pika.URLParameters(os.environ["AMQP_URL"]))
channel = connection.channel()
channel.basic_qos(prefetch_count=1)
queue = "no-such-queue" if DESIGN == "wrong_queue" else "payments"
channel.basic_consume(queue, on_message, auto_ack=DESIGN == "auto_ack")
channel.start_consuming()
