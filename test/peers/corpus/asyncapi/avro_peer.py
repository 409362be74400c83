"""With "read", decodes Avro. With "make", invents values and encodes them."""
import datetime
import decimal
import io
import json
import random
import struct
import sys
import uuid

import avro.io
import avro.schema

EPOCH = datetime.datetime(1970, 1, 1, tzinfo=datetime.timezone.utc)
MILLISECOND = datetime.timedelta(milliseconds=1)
decimal.getcontext().prec = 60


def plain(value):
    """Every number is text, so that none is rounded on its way."""
    if isinstance(value, dict):
        return {key: plain(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return [plain(inner) for inner in value]
    if isinstance(value, bytes):
        return "bytes " + value.hex()
    if isinstance(value, datetime.datetime):
        return plain((value - EPOCH) // MILLISECOND)
    if isinstance(value, datetime.date):
        return plain((value - EPOCH.date()).days)
    if isinstance(value, datetime.time):
        return plain(datetime.datetime.combine(EPOCH.date(), value, EPOCH.tzinfo))
    if isinstance(value, decimal.Decimal):
        return "number " + format(value.normalize(), "f")
    if isinstance(value, (int, float)) and not isinstance(value, bool):
        return f"number {value}"
    return value


def invent(schema, chance, depth=0):
    logical = getattr(schema, "logical_type", None)
    kind = logical or schema.type
    between = lambda bits: chance.choice([-(2**bits), 2**bits - 1, 0, -1, chance.randrange(-(2**bits), 2**bits)])
    some = lambda: range(chance.randrange(3))
    inner = lambda other: invent(other, chance, depth + 1)
    if kind == "decimal":
        most = 10 ** chance.randint(1, schema.precision)
        return decimal.Decimal(chance.randrange(1, most) * chance.choice([1, -1])).scaleb(-schema.scale)
    return {
        "null": lambda: None,
        "boolean": lambda: chance.random() < 0.5,
        "int": lambda: between(31),
        "long": lambda: between(63),
        "float": lambda: struct.unpack("f", struct.pack("f", chance.uniform(-1e6, 1e6)))[0],
        "double": lambda: chance.uniform(-1e9, 1e9),
        "string": lambda: "".join(chance.choices("aé€😀\0\"", k=chance.randrange(90))),
        "uuid": lambda: str(uuid.UUID(int=chance.getrandbits(128), version=4)),
        "bytes": lambda: chance.randbytes(chance.randrange(9)),
        "fixed": lambda: chance.randbytes(schema.size),
        "enum": lambda: chance.choice(schema.symbols),
        "date": lambda: EPOCH.date() + datetime.timedelta(days=chance.randint(-9999, 99999)),
        "time-millis": lambda: (EPOCH + chance.randrange(86_400_000) * MILLISECOND).time(),
        "timestamp-millis": lambda: EPOCH + chance.randrange(2**41) * MILLISECOND,
        "array": lambda: [inner(schema.items) for _ in some()],
        "map": lambda: {chance.choice(["a", "é", "__proto__", "constructor"]): inner(schema.values) for _ in some()},
        "union": lambda: inner(chance.choice(schema.schemas) if depth < 5 else schema.schemas[0]),
        "record": lambda: {field.name: inner(field.type) for field in schema.fields},
    }[kind]()


def write(schema, value):
    output = io.BytesIO()
    avro.io.DatumWriter(schema).write(value, avro.io.BinaryEncoder(output))
    return output.getvalue().hex()


def read(schema, text):
    source = io.BytesIO(bytes.fromhex(text))
    value = avro.io.DatumReader(schema).read(avro.io.BinaryDecoder(source))
    assert source.read() == b"", "bytes are left over"
    return value


task = json.load(sys.stdin)
with open(task["schema"], encoding="utf-8") as file:
    parsed = avro.schema.parse(file.read())
if "make" in task:
    values = [invent(parsed, random.Random(seed)) for seed in range(task["make"])]
    json.dump([{"hex": write(parsed, value), "value": plain(value)} for value in values], sys.stdout)
else:
    json.dump([plain(read(parsed, text)) for text in task["read"]], sys.stdout)
