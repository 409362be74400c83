import { types } from 'node:util';
import { Item, UNKNOWN_KEY } from '@rehearsal/core';
import { isDataObject, suggest, type PlainObject } from '@rehearsal/support';
import { wireTypeOf, type FieldPlan, type MessagePlan } from './field-plan';
import { BYTES } from './scalars';
import type { ScalarCodec, ValueCodec } from './value-codec';
import { START_GROUP, type Writing } from './wire';
import { STRAY_NUMBER, writeMisfit } from './write-misfit';

export function unwrapped(value: unknown): unknown {
  return value instanceof Item ? value.value : value;
}

/** Minus zero is not the default, and so is written. */
function isZero(checked: unknown): boolean {
  if (typeof checked === 'object') return (checked as Uint8Array).length === 0;
  return checked === '' || checked === false || Object.is(checked, 0);
}

function writeChecked(codec: ValueCodec, tag: number, checked: unknown, output: Writing): void {
  const { writer } = output;
  writer.uint32(tag);
  if (codec.kind === 'scalar') return codec.write(checked, output);
  const isGroup = (tag & 7) === START_GROUP;
  if (!isGroup) writer.fork();
  codec.write(checked, output);
  if (isGroup) writer.uint32(tag + 1);
  else writer.join();
}

function refuse(field: FieldPlan, expected: string, value: unknown, output: Writing): void {
  output.mismatch(expected, value);
  writeMisfit(field.desc.number, value, output);
}

function writeList(field: FieldPlan, list: unknown, output: Writing): void {
  if (!Array.isArray(list)) return refuse(field, 'an array', list, output);
  if (list.length === 0) return;
  const { codec, writesPacked } = field;
  const { writer, steps } = output;
  if (writesPacked) writer.uint32(field.packedTag as number).fork();
  const last = steps.push(0) - 1;
  let misfits: unknown[] | undefined;
  for (let index = 0; index < list.length; index++) {
    steps[last] = index;
    const value = unwrapped(list[index]);
    const checked = codec.check(value, output);
    if (checked === undefined) (misfits ??= []).push(value);
    else if (writesPacked) codec.write(checked, output);
    else writeChecked(codec, field.tag, checked, output);
  }
  steps.pop();
  if (writesPacked) writer.join();
  misfits?.forEach((value) => writeMisfit(field.desc.number, value, output));
}

/** The value that the key of an object stands for; the key itself if it stands for none. */
function keyValue({ shape }: ScalarCodec, key: unknown): unknown {
  if (shape.kind === 'boolean') return key === 'true' ? true : key === 'false' ? false : key;
  if (shape.kind !== 'number' || typeof key !== 'string' || !/^(0|-?[1-9]\d{0,40})$/.test(key)) return key;
  return Number.isSafeInteger(Number(key)) ? Number(key) : BigInt(key);
}

function checkKey(keyCodec: ScalarCodec, key: unknown, output: Writing): unknown {
  const { violations } = output;
  const before = violations.length;
  const checked = keyCodec.check(keyValue(keyCodec, key), output);
  const violation = violations[before];
  if (violation) violations[before] = { ...violation, message: `is a key that ${violation.message}` };
  return checked;
}

function writeMap(field: FieldPlan, map: unknown, output: Writing): void {
  if (!isDataObject(map) && !types.isMap(map)) return refuse(field, 'an object', map, output);
  const { codec } = field;
  const keyCodec = field.keyCodec as ScalarCodec;
  for (const [name, given] of types.isMap(map) ? map : Object.entries(map)) {
    if (given === undefined) continue;
    output.steps.push(String(name));
    const key = checkKey(keyCodec, name, output);
    const value = codec.check(unwrapped(given), output);
    output.writer.uint32(field.tag).fork();
    if (key === undefined) writeMisfit(1, name, output);
    else writeChecked(keyCodec, 8 + keyCodec.wireType, key, output);
    if (value === undefined) writeMisfit(2, unwrapped(given), output);
    else writeChecked(codec, 16 + wireTypeOf(codec), value, output);
    output.writer.join();
    output.steps.pop();
  }
}

function writeField(field: FieldPlan, value: unknown, output: Writing): void {
  const { form, codec } = field;
  if (form === 'list') return writeList(field, value, output);
  if (form === 'map') return writeMap(field, value, output);
  const checked = codec.check(value, output);
  if (checked === undefined) writeMisfit(field.desc.number, value, output);
  else if (form !== 'implicit' || !isZero(checked)) writeChecked(codec, field.tag, checked, output);
}

function notAField(plan: MessagePlan, key: string): string {
  const members = plan.fields.filter(({ oneof }) => oneof?.name === key).map((field) => field.key);
  if (members.length > 0)
    return `is not a field here, but a oneof. Give one of its fields: ${members.join(', ')}.`;
  const keys = plan.fields.map((field) => field.key);
  return `is not a field here.${keys.length > 0 ? ` ${suggest(key, keys)}` : ''}`;
}

function isAbsent({ codec, form }: FieldPlan, value: unknown): boolean {
  if (value !== null) return value === undefined;
  return form === 'list' || form === 'map' || codec.kind === 'scalar' || !codec.takesNull;
}

/** The value that is given for each field, by its index. */
function sortOut(plan: MessagePlan, message: PlainObject, output: Writing): unknown[] {
  const given = new Array<unknown>(plan.fields.length);
  let chosen: FieldPlan[] | undefined;
  for (const key of Object.keys(message)) {
    const field = plan.byKey.get(key);
    const value = unwrapped(message[key]);
    if (field === undefined) {
      if (value === undefined || key === UNKNOWN_KEY) continue;
      output.report(notAField(plan, key), key);
      writeMisfit(STRAY_NUMBER, value, output);
      continue;
    }
    if (isAbsent(field, value)) continue;
    const { oneof, index } = field;
    if (given[index] !== undefined) {
      output.report(`is given twice, also as "${field.desc.jsonName}"`, field.key);
    } else if (oneof) {
      const rival = (chosen ??= []).find((other) => other.oneof === oneof);
      if (rival)
        output.report(`cannot be set beside "${rival.key}": both are of the oneof "${oneof.name}"`, key);
      else chosen.push(field);
    }
    given[index] = value;
  }
  return given;
}

export function writeMessage(plan: MessagePlan, message: PlainObject, output: Writing): void {
  const { steps } = output;
  output.descend();
  const given = sortOut(plan, message, output);
  for (const field of plan.inWireOrder) {
    const value = given[field.index];
    if (value !== undefined) {
      steps.push(field.step);
      writeField(field, value, output);
      steps.pop();
    } else if (field.form === 'required') output.report('is required, but missing', field.step);
  }
  if (message[UNKNOWN_KEY] !== undefined) {
    steps.push(UNKNOWN_KEY);
    const bytes = BYTES.check(message[UNKNOWN_KEY], output);
    if (bytes) output.writer.raw(bytes);
    steps.pop();
  }
  output.depth--;
}
