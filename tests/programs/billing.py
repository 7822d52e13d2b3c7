"""A Celery worker that knows nothing of acklab. It keeps its charges in its own SQLite table."""
import os
import sqlite3

from celery import Celery

app = Celery("billing", broker=os.environ["AMQP_URL"])
app.conf.task_default_queue = "payments"
app.conf.task_acks_late = True


@app.task(name="charge")
def charge(payment):
    with sqlite3.connect(os.environ["BILLING_DATABASE"]) as database:
        database.execute("INSERT OR IGNORE INTO charges VALUES (?)", (payment,))
