"""Publishes one payment. With the argument "confirm", it waits for the confirm before it notes
that the payment has been sent."""
import os
import pathlib
import sys

import pika

sent = pathlib.Path(os.environ["ACKLAB_DIR"], "sent")
connection = pika.BlockingConnection(pika.URLParameters(os.environ["AMQP_URL"]))
channel = connection.channel()
if sys.argv[1] == "confirm":
    channel.confirm_delivery()
if not sent.exists():
    channel.basic_publish(
        "", "payments", b"{}", pika.BasicProperties(message_id="order-17", delivery_mode=2)
    )
    sent.touch()
connection.close()
