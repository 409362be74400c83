import { parseJson } from '@rehearsal/json-schema';
import { messageOf } from '@rehearsal/support';
import { unreadable, type Payload, type ReadPayload, type WirePayload } from './payload';

/** A schema registry's prefix: a zero byte, and the id of the writer's schema. */
export interface Framing {
  readonly idLength: 4 | 8;
  /** The one to write. */
  readonly id: number;
}

function asJson(payload: Buffer): WirePayload {
  try {
    return { payload, value: parseJson(payload.toString()) };
  } catch (error) {
    return { payload, value: payload, problem: messageOf(error) };
  }
}

/** What follows a schema id. It `isDecoded` if it could be read at all. */
export function readBytes(inner: Payload, bytes: Buffer): ReadPayload {
  const read = inner.read(inner.encoding === 'JSON' ? asJson(bytes) : { payload: bytes, value: bytes });
  return read.value === bytes ? read : { ...read, isDecoded: true };
}

/** Where no registry has read the payload, every id is taken to stand for the contract's schema. */
export function framed(inner: Payload, framing: Framing | undefined): Payload {
  if (framing === undefined) return inner;
  const length = 1 + framing.idLength;
  const prefix = Buffer.alloc(length);
  prefix.writeUInt32BE(framing.id, length - 4);
  const hasPrefix = (bytes: Buffer): boolean => bytes.length >= length && bytes[0] === 0;
  return {
    encoding: `${inner.encoding} after a schema id of ${framing.idLength} bytes`,
    avro: inner.avro,
    protobuf: inner.protobuf,
    shape: () => inner.shape(),
    readerShape: () => inner.readerShape?.() ?? inner.shape(),
    bodyShapes: () => inner.bodyShapes(),
    validate: (value) => inner.validate(value),
    complete: inner.complete?.bind(inner),
    read({ payload, value }) {
      if (!hasPrefix(payload))
        return unreadable(
          value,
          `The payload does not start with a zero byte and a schema id of ${framing.idLength} bytes.`,
        );
      const rest = payload.subarray(length);
      const read = readBytes(inner, rest);
      return read.value === rest ? { ...read, value } : read;
    },
    write: (value, original) =>
      Buffer.concat(
        original && hasPrefix(original)
          ? [original.subarray(0, length), inner.write(value, original.subarray(length))]
          : [prefix, inner.write(value)],
      ),
  };
}
