import type { DescOneof } from '@bufbuild/protobuf';
import { UNKNOWN_KEY } from '@rehearsal/core';
import { setField, type PlainObject } from '@rehearsal/support';
import { wireTypeOf, type FieldPlan, type MessagePlan } from './field-plan';
import type { ScalarCodec, ValueCodec } from './value-codec';
import { WIRE_TYPE_NAMES, type Reading } from './wire';

function wrongWireType(tag: number, expected: number): string {
  return `must come as ${WIRE_TYPE_NAMES[expected & 7]}, but came as ${WIRE_TYPE_NAMES[tag & 7]}`;
}

function readScalar(codec: ScalarCodec, input: Reading): unknown {
  const value = codec.read(input);
  input.checkEnd();
  return value;
}

function readOne(codec: ValueCodec, tag: number, input: Reading): unknown {
  if (codec.kind === 'scalar') return readScalar(codec, input);
  const spans: number[] = [];
  input.skip(tag, spans);
  return codec.read(input, spans);
}

function readList(field: FieldPlan, tag: number, list: unknown[], input: Reading): void {
  const { reader, steps, end } = input;
  if (tag === field.tag) {
    steps.push(list.length);
    list.push(readOne(field.codec, tag, input));
  } else {
    input.end = input.sized();
    const last = steps.push(0) - 1;
    while (reader.pos < input.end) {
      steps[last] = list.length;
      list.push(readScalar(field.codec as ScalarCodec, input));
    }
    input.end = end;
  }
  steps.pop();
}

/** The value is read last, since its path needs the key, which may come after it. */
function readEntry(field: FieldPlan, map: PlainObject, input: Reading): void {
  const { reader, end } = input;
  const { codec } = field;
  const keyCodec = field.keyCodec as ScalarCodec;
  const [keyTag, valueTag] = [8 + keyCodec.wireType, 16 + wireTypeOf(codec)];
  const spans: number[] = [];
  let key = keyCodec.zero;
  let valueAt: number | undefined;
  input.end = input.sized();
  while (reader.pos < input.end) {
    const tag = input.tag();
    if (tag === keyTag) {
      key = readScalar(keyCodec, input);
      continue;
    }
    if (tag === valueTag) valueAt = reader.pos;
    else if (tag < 16) input.report(`has a key that ${wrongWireType(tag, keyTag)}`);
    else if (tag < 24) input.report(`has a value that ${wrongWireType(tag, valueTag)}`);
    input.skip(tag, tag === valueTag ? spans : undefined);
  }
  const name = String(key);
  input.steps.push(name);
  reader.pos = valueAt ?? reader.pos;
  if (codec.kind === 'message') setField(map, name, codec.read(input, spans));
  else setField(map, name, valueAt === undefined ? codec.zero : codec.read(input));
  input.steps.pop();
  reader.pos = input.end;
  input.end = end;
}

/** A single message is only located here, and read when all its parts are known. */
function readField(field: FieldPlan, tag: number, found: unknown[], input: Reading): void {
  const { index, form, codec } = field;
  if (form === 'list') readList(field, tag, (found[index] ??= []) as unknown[], input);
  else if (form === 'map') readEntry(field, (found[index] ??= {}) as PlainObject, input);
  else if (codec.kind === 'scalar') found[index] = readScalar(codec, input);
  else input.skip(tag, (found[index] ??= []) as number[]);
}

function absentValue({ form, codec, step }: FieldPlan, input: Reading): unknown {
  if (form === 'implicit') return (codec as ScalarCodec).zero;
  if (form === 'list') return [];
  if (form === 'map') return {};
  return form === 'required' ? input.report('is required, but missing', step) : undefined;
}

function assemble(plan: MessagePlan, found: readonly unknown[], input: Reading): PlainObject {
  const message: PlainObject = {};
  for (const field of plan.fields) {
    const { codec, form } = field;
    let value = found[field.index];
    if (value === undefined) value = absentValue(field, input);
    else if (codec.kind === 'message' && form !== 'list' && form !== 'map') {
      input.steps.push(field.step);
      value = codec.read(input, value as number[]);
      input.steps.pop();
    }
    if (value !== undefined) setField(message, field.key, value);
  }
  return message;
}

/** Leaves the reader where it was. */
export function readMessage(plan: MessagePlan, input: Reading, spans: readonly number[]): PlainObject {
  const { reader, steps, end } = input;
  const { pos } = reader;
  const found = new Array<unknown>(plan.fields.length);
  let chosen: Map<DescOneof, number> | undefined;
  let unknown: number[] | undefined;
  input.descend();
  for (let part = 0; part < spans.length; part += 2) {
    reader.pos = spans[part] as number;
    input.end = spans[part + 1] as number;
    while (reader.pos < input.end) {
      const start = reader.pos;
      const tag = input.tag();
      const field = plan.byNumber.get(tag >>> 3);
      if (field === undefined || (tag !== field.tag && tag !== field.packedTag)) {
        if (field) input.report(wrongWireType(tag, field.tag), field.step);
        input.skip(tag);
        if (unknown?.at(-1) === start) unknown[unknown.length - 1] = reader.pos;
        else (unknown ??= []).push(start, reader.pos);
        continue;
      }
      if (field.oneof) {
        const earlier = (chosen ??= new Map()).get(field.oneof) as number | undefined;
        if (earlier !== undefined && earlier !== field.index) found[earlier] = undefined;
        chosen.set(field.oneof, field.index);
      }
      steps.push(field.step);
      readField(field, tag, found, input);
      steps.pop();
    }
  }
  const message = assemble(plan, found, input);
  if (unknown) message[UNKNOWN_KEY] = joined(input.bytes, unknown);
  input.depth--;
  input.end = end;
  reader.pos = pos;
  return message;
}

function joined(bytes: Buffer, spans: readonly number[]): Buffer {
  const parts: Buffer[] = [];
  for (let part = 0; part < spans.length; part += 2) parts.push(bytes.subarray(spans[part], spans[part + 1]));
  return Buffer.concat(parts);
}
