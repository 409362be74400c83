"""The Client of program.ts, in pika. Each line of input is a call, and each line of output its result."""
import base64
import contextlib
import datetime
import decimal
import json
import re
import socket
import sys

import pika
from pika import exceptions


def typed(table):
    kind, value = table.get("!"), table.get("value")
    if kind == "bytes":
        return bytes.fromhex(value)
    if kind == "timestamp":
        return datetime.datetime.utcfromtimestamp(value)
    if kind == "decimal":
        return decimal.Decimal(value["digits"]).scaleb(-value["places"])
    return table


def describe(method, properties, body):
    return {"fields": vars(method), "properties": vars(properties), "body": base64.b64encode(body).decode()}


def publish(channel, message):
    names = {re.sub("[A-Z]", lambda c: "_" + c[0].lower(), k): v for k, v in message["properties"].items()}
    size = max(message.get("size", 0), len(message["label"]))
    body = (message["label"] + " 0123456789" * (size // 10))[:size].encode()
    properties = pika.BasicProperties(**names)
    try:
        channel.basic_publish(message["exchange"], message["key"], body, properties, message.get("mandatory", False))
        return "sent"
    except (exceptions.UnroutableError, exceptions.NackError) as error:
        return [type(error).__name__] + [describe(one.method, one.properties, one.body) for one in error.messages]


class Client:
    def connect(self, urls):
        self.urls, self.connections, self.channels, self.modes, self.noted = urls, {}, {}, {}, []
        for role in urls:
            self.dial(role)

    def perform(self, action):
        on, result = action["on"], None
        try:
            result = getattr(self, "do_" + action["do"])(self.channels[on], action)
            self.channels[on].exchange_declare("amq.direct", passive=True)
        except exceptions.ChannelClosedByBroker as error:
            self.noted.append({"on": on, "kind": "error", "code": error.reply_code, "message": error.reply_text})
            self.open(on, self.modes[on])
        return vars(result.method) if isinstance(result, pika.frame.Method) else result

    def notices(self):
        for connection in self.connections.values():
            # The first call may only hand out what an earlier one read.
            connection.process_data_events(0)
            connection.process_data_events(0)
        noted, self.noted = self.noted, []
        return noted

    def disconnect(self):
        for role in list(self.connections):
            with contextlib.suppress(exceptions.AMQPError):
                self.hang_up(role)

    def dial(self, role):
        self.connections[role] = pika.BlockingConnection(pika.URLParameters(self.urls[role]))
        for on in (role + "1", role + "2"):
            self.open(on, self.modes.get(on, "plain"))

    def hang_up(self, role):
        for on in (role + "1", role + "2"):
            self.forget_consumers(self.channels[on])
        self.connections.pop(role).close()

    @staticmethod
    def forget_consumers(channel):
        """pika would cancel them one by one before it closes, and that is another program."""
        channel._consumer_infos.clear()
        channel._impl._consumers.clear()

    def open(self, on, mode):
        channel = self.connections[on[0]].channel()
        channel.add_on_return_callback(lambda _, *message: self.note(on, "return", *message))
        channel.add_on_cancel_callback(lambda _: self.noted.append({"on": on, "kind": "cancelled"}))
        if mode == "confirm":
            channel.confirm_delivery()
        if mode == "tx":
            channel.tx_select()
        self.channels[on], self.modes[on] = channel, mode

    def note(self, on, kind, *message):
        self.noted.append({"on": on, "kind": kind, **describe(*message)})

    def do_exchange(self, channel, action):
        return channel.exchange_declare(action["name"], action["type"], durable=True, arguments=action["args"])

    def do_queue(self, channel, action):
        name = "" if action["queue"].startswith("amq.gen-") else action["queue"]
        exclusive = action.get("exclusive", False)
        return channel.queue_declare(name, durable=not exclusive, exclusive=exclusive, arguments=action["args"])

    def do_bind(self, channel, action):
        method = getattr(channel, ("exchange_" if action.get("toExchange") else "queue_") + action["do"])
        return method(action["target"], action["source"], action["key"], action.get("args"))

    do_unbind = do_bind

    def do_inspect(self, channel, action):
        return channel.queue_declare(action["queue"], passive=True)

    def do_purge(self, channel, action):
        return channel.queue_purge(action["queue"])

    def do_delete(self, channel, action):
        return channel.queue_delete(action["queue"])

    def do_publish(self, channel, action):
        return [publish(channel, message) for message in action["messages"]]

    def do_get(self, channel, action):
        message = channel.basic_get(action["queue"], action["noAck"])
        return message[0] and describe(*message)

    def do_consume(self, channel, action):
        channel.basic_qos(prefetch_count=action["prefetch"])
        return channel.basic_consume(
            action["queue"],
            lambda _, *message: self.note(action["on"], "delivery", *message),
            auto_ack=action["noAck"],
            consumer_tag=action["consumer"],
            arguments=action.get("args"),
        )

    def do_cancel(self, channel, action):
        return channel.basic_cancel(action["consumer"])

    def do_ack(self, channel, action):
        channel.basic_ack(action["tag"], action["multiple"])

    def do_nack(self, channel, action):
        channel.basic_nack(action["tag"], action["multiple"], action["requeue"])

    def do_reject(self, channel, action):
        channel.basic_reject(action["tag"], action["requeue"])

    def do_recover(self, channel, _):
        channel.basic_recover(requeue=True)

    def do_commit(self, channel, _):
        return channel.tx_commit()

    def do_rollback(self, channel, _):
        return channel.tx_rollback()

    def do_reopen(self, channel, action):
        self.forget_consumers(channel)
        channel.close()
        self.open(action["on"], action["mode"])

    def do_reconnect(self, _, action):
        role = action["on"][0]
        if action["abruptly"]:
            self.connections[role]._impl._transport._sock.shutdown(socket.SHUT_RDWR)
        with contextlib.suppress(*([exceptions.AMQPError] if action["abruptly"] else [])):
            self.hang_up(role)
        self.dial(role)


client = Client()
for line in sys.stdin:
    name, *arguments = json.loads(line, object_hook=typed)
    print(json.dumps(getattr(client, name)(*arguments), default=repr), flush=True)
