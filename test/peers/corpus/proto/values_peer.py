"""Reads and writes messages with Python's protobuf, and gives them in the plain form of docs/reference/values.md."""
import ctypes
import decimal
import json
import random
import re
import sys
import tempfile
from importlib import resources

from google.protobuf import descriptor_pb2, descriptor_pool, json_format, message_factory
from google.protobuf.descriptor import FieldDescriptor as Field
from google.protobuf.message import DecodeError
from google.protobuf.unknown_fields import UnknownFieldSet
from grpc_tools import protoc

pool = descriptor_pool.DescriptorPool()
RANGES = {
    Field.CPPTYPE_INT32: (-(2**31), 2**31 - 1),
    Field.CPPTYPE_UINT32: (0, 2**32 - 1),
    Field.CPPTYPE_INT64: (-(2**63), 2**63 - 1),
    Field.CPPTYPE_UINT64: (0, 2**64 - 1),
}
JSON_TYPES = ("Struct", "Value", "ListValue")


class Incomparable(Exception):
    """An unknown field lies in a map's entry, which Python then sets aside, or in a well-known type, which we then spell out."""


def compile_file(root, name):
    with tempfile.NamedTemporaryFile() as out:
        built_in = resources.files("grpc_tools") / "_proto"
        names = [name, "google/protobuf/wrappers.proto", "google/protobuf/duration.proto"]
        if protoc.main(["protoc", f"-I{root}", f"-I{built_in}", "--include_imports", f"-o{out.name}", *names]):
            sys.exit(1)
        files = descriptor_pb2.FileDescriptorSet.FromString(out.read()).file
    for file in files:
        pool.Add(file)
    return pool.FindFileByName(name)


def known_name(descriptor):
    """The name of a well-known type whose plain value has no fields."""
    found = re.fullmatch(r"google\.protobuf\.(Any|Timestamp|Duration|Struct|\w*Value)", descriptor.full_name)
    return found and found[1]


def is_map(field):
    return field.message_type is not None and field.message_type.GetOptions().map_entry


def fields_of(descriptor):
    return [*descriptor.fields, *pool.FindAllExtensions(descriptor)]


def get(message, field):
    return message.Extensions[field] if field.is_extension else getattr(message, field.name)


def new(descriptor):
    return message_factory.GetMessageClass(descriptor)()


def shortest_float(value):
    candidates = (float(decimal.Context(digits, decimal.ROUND_HALF_UP).create_decimal(value)) for digits in range(6, 10))
    return next(one for one in candidates if ctypes.c_float(one).value == value)


def plain_single(field, value):
    if field.message_type:
        return plain(value)
    if field.enum_type:
        return next((one.name for one in field.enum_type.values if one.number == value), value)
    if field.type == Field.TYPE_BYTES:
        return {"$hex": value.hex()}
    if field.cpp_type in RANGES:
        return {"$integer": str(value)}
    if isinstance(value, float):
        is_shortened = field.type == Field.TYPE_FLOAT and value == value
        return {"$number": json.dumps(shortest_float(value) if is_shortened else value)}
    return value


def plain_any(message):
    if not message.type_url:
        return {}
    try:
        inner = new(pool.FindMessageTypeByName(message.TypeName()))
    except KeyError:
        return {"@type": message.type_url, "value": {"$hex": message.value.hex()}}
    inner.ParseFromString(message.value)
    return {"@type": message.type_url, **({"value": plain(inner)} if known_name(inner.DESCRIPTOR) else plain(inner))}


def plain(message):
    known = known_name(message.DESCRIPTOR)
    maps = [field.number for field in message.DESCRIPTOR.fields if is_map(field)]
    if any(known or field.field_number in maps for field in UnknownFieldSet(message)):
        raise Incomparable()
    if known == "Any":
        return plain_any(message)
    if known == "Duration":
        return re.sub(r"(\.\d*?)0+s", r"\1s", json_format.MessageToDict(message))
    if known == "Timestamp" or known in JSON_TYPES:
        return json_format.MessageToDict(message)
    if known:
        return plain_single(message.DESCRIPTOR.fields[0], message.value)
    present = {field.number: value for field, value in message.ListFields()}
    result = {}
    for field in fields_of(message.DESCRIPTOR):
        key = f"[{field.full_name}]" if field.is_extension else field.name
        value = get(message, field)
        if is_map(field):
            of_values = field.message_type.fields_by_name["value"]
            spell = lambda name: name if isinstance(name, str) else json.dumps(name)
            result[key] = {spell(name): plain_single(of_values, value[name]) for name in value}
        elif field.is_repeated:
            result[key] = [plain_single(field, one) for one in value]
        elif not field.has_presence or field.number in present:
            result[key] = plain_single(field, value)
    return result


def draw(field):
    if field.enum_type:
        return random.choice([one.number for one in field.enum_type.values] + [77] * (not field.enum_type.is_closed))
    if field.cpp_type in RANGES:
        least, most = RANGES[field.cpp_type]
        near = random.choice([1, -1]) * 2 ** random.randrange(65) + random.choice([-1, 0, 1])
        return random.choice([0, least, most, min(most, max(least, near)), random.randint(least, most)])
    if field.type == Field.TYPE_BOOL:
        return random.random() < 0.5
    if field.type == Field.TYPE_STRING:
        return random.choice(["", "tea", "\ufeffcafé", "\U0001f375\0\ufffd", "__proto__", "x" * 200])
    if field.type == Field.TYPE_BYTES:
        return random.randbytes(random.choice([0, 3, 130]))
    wide = random.uniform(-1, 1) * 10 ** random.randint(-30, 38)
    return random.choice([0.0, -0.0, 0.1, float("nan"), float("-inf"), wide, wide])


def fill_known(message, known, depth):
    nanos = random.choice([0, 5, 120_000_000, 999_999_000])
    if known == "Timestamp":
        message.seconds, message.nanos = random.randint(-62135596800, 253402300799), nanos
    elif known == "Duration":
        message.FromNanoseconds(random.choice([1, -1]) * (random.choice([0, 90, 315575999999]) * 10**9 + nanos))
    elif known == "Any":
        own = list(entry.message_types_by_name.values()) if depth < 3 else []
        inner = random.choice([pool.FindMessageTypeByName("google.protobuf.Duration"), *own])
        message.Pack(fill(new(inner), depth + 1))
    else:
        row = [None, True, 1.5, "", {"a": {}}, []]
        values = {"Struct": {"row": row, "none": None}, "ListValue": row, "Value": random.choice(row)}
        json_format.ParseDict(values[known], message)


def fill(message, depth=0):
    message.SetInParent()
    known = known_name(message.DESCRIPTOR)
    if known in ("Timestamp", "Duration", "Any", *JSON_TYPES):
        fill_known(message, known, depth)
        return message
    for field in fields_of(message.DESCRIPTOR):
        if not field.is_required and random.random() > (0.7 if depth < 2 else 0.1):
            continue
        target = get(message, field)
        for _ in range(random.randint(1, 3) if field.is_repeated else 1):
            if is_map(field):
                key, value = field.message_type.fields
                if value.message_type:
                    fill(target[draw(key)], depth + 1)
                else:
                    target[draw(key)] = draw(value)
            elif field.message_type:
                fill(target.add() if field.is_repeated else target, depth + 1)
            elif field.is_repeated:
                target.append(draw(field))
            elif field.is_extension:
                message.Extensions[field] = draw(field)
            else:
                setattr(message, field.name, draw(field))
    return message


def read(descriptor, data):
    message = new(descriptor)
    try:
        message.ParseFromString(data)
    except DecodeError:
        return {"hex": data.hex(), "isRefused": True}
    try:
        return {"hex": data.hex(), "value": json.loads(json.dumps(plain(message), allow_nan=False))}
    except Incomparable:
        return {"hex": data.hex(), "isIncomparable": True}
    except (DecodeError, json_format.Error, TypeError, ValueError):
        return {"hex": data.hex()}


def answer(job):
    method = pool.FindMethodByName(job["method"])
    descriptor = method.input_type if job["direction"] == "request" else method.output_type
    written = [fill(new(descriptor)).SerializeToString() for _ in range(job.get("write", 0))]
    return [read(descriptor, data) for data in [*map(bytes.fromhex, job.get("read", [])), *written]]


random.seed(1)
order = json.load(sys.stdin)
entry = compile_file(order["root"], order["file"])
methods = [method.full_name for service in entry.services_by_name.values() for method in service.methods]
json.dump({"methods": methods, "answers": [answer(job) for job in order["jobs"]]}, sys.stdout)
