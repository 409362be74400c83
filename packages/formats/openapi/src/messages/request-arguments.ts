import { compareValues, ValidationError, type MessagePattern, type Violation } from '@rehearsal/core';
import { checkPartial } from '@rehearsal/shapes';
import {
  getField,
  isAsymmetricMatcher,
  isPlainObject,
  nearName,
  plural,
  UsageError,
  type PlainObject,
} from '@rehearsal/support';
import { LOCATIONS } from '../model/operation-model';
import type { ParameterCodec } from '../parameters/parameter-codec';
import { recordedBodyShape } from './event-types';
import type { RequestMessage } from './request-message';

const PARTS: readonly string[] = [...LOCATIONS, 'body'];

/** A lone plain object is the whole request. Other arguments are the path's parameters, and then the body. */
export function requestFrom({ model, parameters }: RequestMessage, args: readonly unknown[]): PlainObject {
  const [first] = args;
  if (args.length === 1 && isPlainObject(first) && !isAsymmetricMatcher(first)) return first;
  const names = parameters.path.codecs.map((codec) => codec.model.name);
  const places = model.isOpen || model.media.length > 0 ? [...names, 'body'] : names;
  if (args.length > places.length) {
    throw new UsageError(
      `${model.name} takes ${plural(places.length, 'argument')}${places.length > 0 ? ` (${places.join(', ')})` : ''}, ` +
        `not ${args.length}. Or give the whole request: { path, query, headers, body }.`,
    );
  }
  const path = Object.fromEntries(names.slice(0, args.length).map((name, index) => [name, args[index]]));
  return args.length > names.length ? { path, body: args[names.length] } : { path };
}

/** A request's fields that are none of its parts, each with where it probably belongs. */
export function strayParts({ model }: RequestMessage, input: PlainObject): Violation[] {
  return Object.keys(input)
    .filter((name) => !PARTS.includes(name))
    .map((name) => {
      const home = model.parameters.find((parameter) => parameter.name === name)?.location;
      const near = home ? undefined : nearName(name, PARTS);
      const advice = near ? `Did you mean "${near}"?` : `Does it belong under "${home ?? 'body'}"?`;
      return {
        path: name,
        message: `is no part of a request, which is { path, query, headers, body }. ${advice}`,
      };
    });
}

/** What no schema types is read as text. */
function asText(expected: unknown): unknown {
  if (Array.isArray(expected)) return expected.length === 1 ? asText(expected[0]) : expected.map(asText);
  return ['number', 'boolean', 'bigint'].includes(typeof expected) ? String(expected) : expected;
}

/** A message's headers are text, so a pattern for a typed one is tried on the text and on its value. */
function headerPattern(expected: unknown, codec: ParameterCodec): unknown {
  if (typeof expected === 'string' && codec.outline.types.has('string')) return expected;
  return (text: unknown) =>
    compareValues(expected, text) || (typeof text === 'string' && compareValues(expected, codec.read(text)));
}

function decidesForItself(expected: unknown): boolean {
  return typeof expected === 'function' || isAsymmetricMatcher(expected);
}

/** The pattern for headers that also has the `Cookie` header pass `fits`. */
function withCookieCheck(headers: unknown, fits: (text?: string) => boolean): object {
  if (decidesForItself(headers))
    return (all: unknown) => compareValues(headers, all) && compareValues({ cookie: fits }, all);
  const own = getField(headers, 'cookie');
  const cookie = (text?: string): boolean => (own === undefined || compareValues(own, text)) && fits(text);
  return { ...(headers as object), cookie };
}

/** Throws `ValidationError` for a pattern that no valid request could match. */
export function patternFrom(request: RequestMessage, args: readonly unknown[]): MessagePattern {
  const input = requestFrom(request, args);
  const violations = strayParts(request, input);
  const pattern: Record<string, unknown> = {};
  for (const location of LOCATIONS) {
    const given = getField(input, location);
    if (given === undefined) continue;
    const decides = decidesForItself(given);
    const fields = request.parameters[location]
      .given(decides ? {} : given, violations)
      .map(([name, value, codec]) => {
        if (codec === undefined || codec.outline.types.size === 0) return [name, asText(value)];
        if (location === 'headers') return [name, headerPattern(value, codec)];
        violations.push(...checkPartial(codec.shape(), value, codec.place));
        return [name, value];
      });
    const absent = isPlainObject(given)
      ? Object.entries(given).filter(([, value]) => value === undefined)
      : [];
    pattern[location] = decides ? given : Object.fromEntries([...absent, ...fields]);
  }
  if ('body' in input) {
    violations.push(...checkPartial(recordedBodyShape(request), input.body, 'body'));
    pattern.body = input.body;
  }
  if (violations.length > 0) throw new ValidationError(`The stub for ${request.model.name}`, violations);
  const { cookies, ...rest } = pattern;
  if (cookies === undefined) return rest;
  const fits = (text?: string): boolean => compareValues(cookies, request.readCookies(text));
  return { ...rest, headers: withCookieCheck(rest.headers, fits) };
}
