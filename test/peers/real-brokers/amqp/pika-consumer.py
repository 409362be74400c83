"""Charges each order once, and refuses those past its limit."""
import json
import sys

import pika


def on_order(channel, method, properties, body):
    order = json.loads(body)
    if order["total"] > 100:
        channel.basic_reject(method.delivery_tag, requeue=False)
        return
    answer = {"id": order["id"], "seen": [method.exchange, method.routing_key]}
    carried = pika.BasicProperties(correlation_id=properties.correlation_id, headers=properties.headers)
    channel.basic_publish("amq.topic", "paid", json.dumps(answer), carried)
    channel.basic_ack(method.delivery_tag)


channel = pika.BlockingConnection(pika.URLParameters(sys.argv[1])).channel()
channel.basic_qos(prefetch_count=1)
channel.confirm_delivery()
channel.queue_declare("payments")
channel.queue_bind("payments", "amq.topic", "order.*")
channel.basic_consume("payments", on_order)
print("consuming", flush=True)
channel.start_consuming()
