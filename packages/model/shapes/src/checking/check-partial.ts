import { types } from 'node:util';
import { compareValues, Item, type Violation } from '@rehearsal/core';
import {
  formatValue,
  getField,
  isAsymmetricMatcher,
  isDataObject,
  isDecimalString,
  joinPath,
  nearName,
  suggest,
} from '@rehearsal/support';
import { fieldsByName, fieldsIn } from '../content-model';
import { describeKind, listValues, optionsOf } from '../describe-shape';
import type { Field, Group, ObjectShape, Shape } from '../shape';
import { fitsKey, fitsKind } from './fits';

function decidesForItself(value: unknown): boolean {
  return (
    value === undefined ||
    typeof value === 'function' ||
    value instanceof Item ||
    types.isRegExp(value) ||
    isAsymmetricMatcher(value)
  );
}

/** Unlike `fitsKind`, it ignores facets and takes every form that a pattern may give a value. */
function hasKind(shape: Shape, value: unknown): boolean {
  switch (shape.kind) {
    case 'union':
      return true;
    case 'string':
      return (
        typeof value === 'string' || (types.isDate(value) && /date|time|^g[YMD]/.test(shape.format ?? ''))
      );
    case 'number':
      if (typeof value === 'number') return !shape.integer || Number.isInteger(value);
      return typeof value === 'bigint' || isDecimalString(value);
    case 'binary':
      return types.isUint8Array(value);
    case 'array':
      return Array.isArray(value);
    case 'object':
      return isDataObject(value);
    default:
      return fitsKind(shape, value);
  }
}

function checkField(fields: readonly Field[], given: unknown, path: string): Violation[] {
  const shape: Shape = { kind: 'union', options: fields.map((field) => field.shape) };
  const check = (value: unknown, at: string): Violation[] =>
    checkPartial(fields.length === 1 ? (fields[0] as Field).shape : shape, value, at);
  const whenAbsent = fields[0]?.whenAbsent;
  if (given === undefined && whenAbsent !== undefined)
    return [{ path, message: `is never absent: left out, it is ${formatValue(whenAbsent)}` }];
  if (!fields[0]?.repeated || decidesForItself(given)) return check(given, path);
  if (Array.isArray(given)) return given.flatMap((entry, index) => check(entry, joinPath(path, index)));
  return [{ path, message: `may repeat, so it is always an array; write [${formatValue(given, 60)}]` }];
}

function notAField(shape: ObjectShape, name: string): string {
  const known = fieldsIn(shape.content).filter((field) => !field.synthetic);
  const meant = known.find(({ alias }) => alias === name)?.name;
  return `is not a field. ${suggest(
    meant ?? name,
    known.map((field) => field.name),
  )}`;
}

/** Two fields of which a value has one at most. */
function checkRivals(shape: ObjectShape, partial: object, path: string): Violation[] {
  if (shape.content.maxOccurs > 1) return [];
  const isDemanded = (member: Field | Group): member is Field =>
    member.kind === 'field' &&
    !member.repeated &&
    fieldsByName(shape).get(member.name)?.length === 1 &&
    !decidesForItself(getField(partial, member.name));
  return shape.content.members.flatMap((group) => {
    if (group.kind !== 'choice' || group.maxOccurs > 1) return [];
    const [first, second] = group.members.filter(isDemanded);
    if (first === undefined || second === undefined) return [];
    return [{ path: joinPath(path, second.name), message: `is never there beside "${first.name}"` }];
  });
}

function checkObject(shape: ObjectShape, partial: object, path: string): Violation[] {
  const declared = fieldsByName(shape);
  const misfits = Object.entries(partial).flatMap(([name, given]) => {
    const fields = declared.get(name);
    const at = joinPath(path, name);
    if (fields) return checkField(fields, given, at);
    if (name === shape.reserved) return checkPartial({ kind: 'binary' }, given, at);
    if (shape.keys && !fitsKey(shape.keys, name))
      return [{ path: at, message: `can be no key here, where each is ${describeKind(shape.keys)}` }];
    if (shape.additional) return checkPartial(shape.additional, given, at);
    return [{ path: at, message: notAField(shape, name) }];
  });
  return [...misfits, ...checkRivals(shape, partial, path)];
}

function checkEnumeration(values: readonly unknown[], given: unknown, path: string): Violation[] {
  if (values.some((allowed) => compareValues(given, allowed))) return [];
  const words = values.filter((value) => typeof value === 'string');
  const near = typeof given === 'string' ? nearName(given, words) : undefined;
  const hint = near === undefined ? '' : `. Did you mean "${near}"?`;
  return [{ path, message: `expected one of ${listValues(values)}, not ${formatValue(given, 60)}${hint}` }];
}

export interface RankedOption {
  readonly option: Shape;
  readonly violations: Violation[];
}

/** The options of the same kind as `partial`, with the one that it most likely means first. */
export function rankOptions(shape: Shape, partial: unknown, path = ''): RankedOption[] {
  const knownKeys = (option: Shape): number => {
    if (option.kind !== 'object') return 0;
    const declared = fieldsByName(option);
    return Object.keys(partial as object).filter((name) => declared.has(name)).length;
  };
  return optionsOf(shape)
    .filter((option) => hasKind(option, partial))
    .map((option) => ({ option, violations: checkPartial(option, partial, path), known: knownKeys(option) }))
    .sort((a, b) => a.violations.length - b.violations.length || b.known - a.known);
}

/** Why a pattern could never match a value of this shape. Missing fields are fine, and so is any matcher. */
export function checkPartial(shape: Shape, partial: unknown, path = ''): Violation[] {
  if (decidesForItself(partial)) return [];
  const decoded = shape.asDecoded?.(partial);
  if (decoded !== undefined && !Object.is(decoded, partial) && !compareValues(partial, decoded)) {
    const message = `is never received as ${formatValue(partial, 100)}; write ${formatValue(decoded, 100)}`;
    return [{ path, message }];
  }
  const [best] = shape.kind === 'union' ? rankOptions(shape, partial, path) : [];
  if (shape.kind === 'union' ? best === undefined : !hasKind(shape, partial)) {
    const hasText = shape.kind === 'object' && fieldsByName(shape).has('#text');
    const hint = hasText ? `; its text is the field '#text'` : '';
    return [{ path, message: `expected ${describeKind(shape)}, not ${formatValue(partial, 60)}${hint}` }];
  }
  if (shape.values) return checkEnumeration(shape.values, partial, path);
  if (shape.kind === 'object')
    return checkObject(shape.narrow?.(partial as object) ?? shape, partial as object, path);
  if (shape.kind !== 'array') return best?.violations ?? [];
  return (partial as unknown[]).flatMap((entry, index) =>
    checkPartial(shape.prefix?.[index] ?? shape.items, entry, joinPath(path, index)),
  );
}
