"""Declares its own topology, publishes three orders, and acks only the first. It prints what happens
to it, and ends with its connection. The argument is the port."""
import sys

import pika

connection = pika.BlockingConnection(pika.ConnectionParameters("127.0.0.1", int(sys.argv[1])))
channel = connection.channel()
channel.exchange_declare("events", "topic")
channel.queue_declare("orders", durable=True)
channel.queue_bind("orders", "events", "order.*")
channel.basic_qos(prefetch_count=2)


def on_message(channel, method, properties, body):
    if method.delivery_tag == 1:
        channel.basic_ack(1)


try:
    channel.basic_consume("orders", on_message)
    for number in range(3):
        channel.basic_publish("events", "order.new", f"body {number}")
    channel.start_consuming()
except pika.exceptions.AMQPError as error:
    print(type(error).__name__, error)
