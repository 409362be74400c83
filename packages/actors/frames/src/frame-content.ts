import { isUtf8 } from 'node:buffer';
import { Item, type Content, type Limits } from '@rehearsal/core';
import { parseJson, writeJson } from '@rehearsal/json-schema';
import { formatValue, ProtocolError, searchableText, UsageError } from '@rehearsal/support';
import type { Frame } from './framing';

const NOT_UTF8 = 'is not valid UTF-8, the encoding of all text in a stream';

/** A frame that was kept in part may stop inside a character. */
function isGarbled({ payload, isBinary, isPartial }: Frame): boolean {
  return !isBinary && !isPartial && !isUtf8(payload);
}

/** One byte of a binary protocol may well be a digit, so bytes count as JSON only if they hold an object or a list. */
function mayBeJson({ payload, isBinary, isPartial }: Frame): boolean {
  return !isPartial && (!isBinary || ((payload[0] === 0x7b || payload[0] === 0x5b) && isUtf8(payload)));
}

function decode(frame: Frame, limits: Limits): { value: unknown; text?: string; isJson?: true } {
  const { payload, isBinary } = frame;
  if (mayBeJson(frame)) {
    const text = payload.toString();
    try {
      return { value: parseJson(text, limits), text, isJson: true };
    } catch {
      // A frame need not be JSON.
    }
  }
  if (isBinary) return { value: Buffer.from(payload) };
  const text = payload.toString();
  return { value: text, text };
}

/** A frame's body is JSON where it parses, and else text or bytes. */
export function readFrame(frame: Frame, limits: Limits): Content {
  const { payload, garbledHeaders = [] } = frame;
  const violations = garbledHeaders.map((name) => ({ path: `headers.${name}`, message: NOT_UTF8 }));
  // Any value would be a guess. The message keeps its bytes.
  if (isGarbled(frame))
    return {
      text: searchableText(payload),
      violations: [...violations, { path: 'body', message: NOT_UTF8 }],
    };
  const { value, text } = decode(frame, limits);
  return { body: Item.fromValue(value), text, violations };
}

/** Text and bytes go as they are, an XML item as XML, and anything else as JSON. */
export function frameOf(value: unknown, original?: string): Frame {
  if (value === undefined || typeof value === 'function' || typeof value === 'symbol') {
    throw new UsageError(`A frame is text, bytes or a value for JSON, not ${formatValue(value)}.`);
  }
  if (value instanceof Item) return frameOf(value.element ? value.toXml() : value.value, original);
  if (!ArrayBuffer.isView(value)) {
    return {
      payload: Buffer.from(typeof value === 'string' ? value : writeJson(value, original)),
      isBinary: false,
    };
  }
  return {
    payload: Buffer.from(new Uint8Array(value.buffer, value.byteOffset, value.byteLength)),
    isBinary: true,
  };
}

/** The frame with its body changed, in the form that it had as far as the new body allows. */
export function alterFrame(frame: Frame, limits: Limits, change: (body: unknown) => unknown): Frame {
  if (isGarbled(frame)) throw new ProtocolError(`The frame ${NOT_UTF8}.`);
  const { value, text, isJson } = decode(frame, limits);
  const changed = change(value);
  const staysQuoted = isJson && typeof value === 'string' && typeof changed === 'string';
  const { payload, isBinary } = frameOf(staysQuoted ? writeJson(changed, text) : changed, isJson && text);
  return { payload, isBinary: isBinary || frame.isBinary, headers: frame.headers };
}
