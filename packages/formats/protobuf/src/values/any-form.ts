import { UNKNOWN_KEY } from '@rehearsal/core';
import type { ObjectShape, Shape } from '@rehearsal/shapes';
import { getField, isDataObject, LimitError, suggest, type PlainObject } from '@rehearsal/support';
import { groupOf, requiredField } from './message-shape';
import { BYTES, STRING } from './scalars';
import type { MessageCodec } from './value-codec';
import type { PlainForm } from './well-known';
import { reasonOf } from './whole-message';
import { Reading, wire, Writing } from './wire';
import { unwrapped } from './write-message';

const TYPE_KEY = '@type';
const USUAL_PREFIX = 'type.googleapis.com/';

/** The message types that an `Any` may hold. */
export interface Packable {
  /** `isBare`: its plain value has no fields of its own, and so goes under the key `value`. */
  find(name: string): { readonly codec: MessageCodec; readonly isBare: boolean } | undefined;
  names(): string[];
  readonly maxDepth: number;
}

function urlOf(type: unknown): unknown {
  return typeof type === 'string' && type !== '' && !type.includes('/') ? USUAL_PREFIX + type : type;
}

function nameIn(url: string): string {
  return url.slice(url.lastIndexOf('/') + 1);
}

/** An empty `Any` has none. */
const TYPE_FIELD = { ...requiredField(TYPE_KEY, { kind: 'string', asDecoded: urlOf }), minOccurs: 0 };

/** Every reader knows this type, which is not so of any in the contract. */
const PACKED_STRING: ObjectShape = {
  kind: 'object',
  content: groupOf([
    requiredField(TYPE_KEY, { kind: 'string', values: [`${USUAL_PREFIX}google.protobuf.StringValue`] }),
    requiredField('value', STRING.shape),
  ]),
};

function anyShape(types: Packable): ObjectShape {
  return {
    kind: 'object',
    name: 'Any',
    content: groupOf([
      TYPE_FIELD,
      { ...requiredField('value', { kind: 'any' }), minOccurs: 0, synthetic: true },
    ]),
    additional: { kind: 'any' },
    reserved: UNKNOWN_KEY,
    usual: PACKED_STRING,
    narrow(value) {
      const url = getField(value, TYPE_KEY);
      const type = typeof url === 'string' ? types.find(nameIn(url)) : undefined;
      if (type === undefined) return undefined;
      const shape: Shape = type.codec.shape;
      const rest = type.isBare ? requiredField('value', shape) : (shape as ObjectShape).content;
      return { kind: 'object', content: groupOf([TYPE_FIELD, rest]), reserved: UNKNOWN_KEY };
    },
  };
}

function unpack(types: Packable, url: string, bytes: Buffer, outer: Reading): PlainObject {
  const type = types.find(nameIn(url));
  if (type === undefined) return url === '' && bytes.length === 0 ? {} : { [TYPE_KEY]: url, value: bytes };
  const input = new Reading(bytes, outer.violations, types.maxDepth);
  input.steps.push(...outer.steps, type.isBare ? 'value' : undefined);
  input.depth = outer.depth + 1;
  try {
    const value = type.codec.read(input, [0, bytes.length]);
    return type.isBare ? { [TYPE_KEY]: url, value } : { [TYPE_KEY]: url, ...(value as PlainObject) };
  } catch (error) {
    if (error instanceof LimitError) throw error;
    // Only a reader that opens it would fail, so the message around it stands.
    input.report(reasonOf(error));
    return { [TYPE_KEY]: url, [UNKNOWN_KEY]: bytes };
  }
}

function pack(types: Packable, url: string, fields: PlainObject, outer: Writing): unknown {
  const name = nameIn(url);
  const type = types.find(name);
  const others = Object.keys(fields).filter((key) => key !== 'value' && fields[key] !== undefined);
  if (type === undefined && (others.length > 0 || fields.value === undefined)) {
    const hint = suggest(name, types.names());
    return outer.report(`is no type of the contract, so give its bytes as "value". ${hint}`, TYPE_KEY);
  }
  const output = new Writing(new (wire().BinaryWriter)(), outer.violations, types.maxDepth);
  const isBare = type?.isBare ?? true;
  output.steps.push(...outer.steps, isBare ? 'value' : undefined);
  output.depth = outer.depth + 1;
  if (type === undefined) return BYTES.check(fields.value, output);
  if (isBare && fields.value === undefined && UNKNOWN_KEY in fields) return fields[UNKNOWN_KEY];
  if (isBare)
    for (const key of others) outer.report(`is not a field here. A ${name} goes under "value".`, key);
  const checked = type.codec.check(isBare ? unwrapped(fields.value) : fields, output);
  if (checked !== undefined) type.codec.write(checked, output);
  return output.writer.finish();
}

export function anyForm(types: Packable): PlainForm {
  return {
    shape: anyShape(types),
    fromFields: (fields, input) => unpack(types, fields.type_url as string, fields.value as Buffer, input),
    toFields(value, output) {
      if (!isDataObject(value)) return output.mismatch(`an object with "${TYPE_KEY}"`, value);
      const { [TYPE_KEY]: given, ...fields } = value;
      const url = urlOf(unwrapped(given));
      if (typeof url === 'string') return { type_url: url, value: pack(types, url, fields, output) };
      if (Object.keys(value).length === 0) return {};
      return output.report('is required, and must name the type of the other fields', TYPE_KEY);
    },
  };
}
