import { UNKNOWN_KEY } from '@rehearsal/core';
import type { ArrayShape, ObjectShape, Shape, StringShape } from '@rehearsal/shapes';
import { isDataObject, type PlainObject } from '@rehearsal/support';
import type { MessagePlan } from './field-plan';
import { groupOf } from './message-shape';
import {
  formatDuration,
  formatTimestamp,
  isDuration,
  isTimestamp,
  parseDuration,
  parseTimestamp,
  type Time,
} from './times';
import type { Reading, Writing } from './wire';

/** The plain value that stands for the fields of a well-known type. */
export interface PlainForm {
  readonly shape: Shape;
  readonly takesNull?: boolean;
  fromFields(fields: PlainObject, input: Reading): unknown;
  /** Undefined if there are none, once it has reported why. */
  toFields(value: unknown, output: Writing): PlainObject | undefined;
}

interface TimeNotation {
  readonly shape: StringShape;
  readonly expected: string;
  readonly range: string;
  readonly isValid: (time: Time) => boolean;
  readonly format: (time: Time) => string;
  readonly parse: (value: unknown) => Time | undefined;
}

function hasOnly(value: unknown, ...keys: string[]): value is PlainObject {
  return isDataObject(value) && Object.keys(value).every((key) => key === UNKNOWN_KEY || keys.includes(key));
}

/** What the text cannot say stays `{ seconds, nanos }`. */
function timeForm({ shape, expected, range, isValid, format, parse }: TimeNotation): PlainForm {
  const asDecoded = (value: unknown): unknown => {
    const time = typeof value === 'string' ? parse(value) : undefined;
    return time && isValid(time) ? format(time) : value;
  };
  const accepts = (value: unknown): boolean => {
    const time = parse(value);
    return time !== undefined && isValid(time);
  };
  return {
    shape: { ...shape, accepts, asDecoded, mend: asDecoded },
    fromFields(fields, input) {
      if (isValid(fields as Time)) return UNKNOWN_KEY in fields ? fields : format(fields as Time);
      input.mismatch(range, fields);
      return fields;
    },
    toFields(value, output) {
      const fields = hasOnly(value, 'seconds', 'nanos') ? value : parse(value);
      if (fields === undefined) return output.mismatch(expected, value);
      const time = { seconds: Number(fields.seconds ?? 0), nanos: Number(fields.nanos ?? 0) };
      if (!Number.isNaN(time.seconds + time.nanos) && !isValid(time)) output.mismatch(range, value);
      return fields;
    },
  };
}

const TIMESTAMP = timeForm({
  shape: { kind: 'string', format: 'date-time' },
  expected: "a Date, or a time such as '2030-01-31T12:00:00Z'",
  range: 'a time in the years 1 to 9999, with nanos from 0 to 999999999',
  isValid: isTimestamp,
  format: formatTimestamp,
  parse: parseTimestamp,
});

const DURATION = timeForm({
  shape: {
    kind: 'string',
    patterns: [/^-?\d{1,12}(\.\d{1,9})?s$/u],
    examples: ['1.5s', '5s', '30s', '0.25s'],
  },
  expected: "a duration such as '1.5s'",
  range: 'a duration of at most 10,000 years, with nanos of less than a second and of the same sign',
  isValid: isDuration,
  format: formatDuration,
  parse: parseDuration,
});

function wrapperForm({ fields: [field] }: MessagePlan): PlainForm {
  return {
    shape: field?.codec.shape ?? { kind: 'any' },
    fromFields: (fields) => (UNKNOWN_KEY in fields ? fields : fields.value),
    toFields: (value, output) =>
      value === undefined || value === null
        ? (field?.codec.check(value, output) as undefined)
        : hasOnly(value, 'value')
          ? value
          : { value },
  };
}

const JSON_OPTIONS: Shape[] = [
  { kind: 'null' },
  { kind: 'boolean' },
  { kind: 'number', integer: false, precision: 'small' },
  { kind: 'string' },
];
const JSON_VALUE: Shape = { kind: 'union', name: 'Value', options: JSON_OPTIONS };
const JSON_OBJECT: ObjectShape = {
  kind: 'object',
  name: 'Struct',
  content: groupOf([]),
  additional: JSON_VALUE,
};
const JSON_ARRAY: ArrayShape = { kind: 'array', name: 'ListValue', items: JSON_VALUE };
JSON_OPTIONS.push(JSON_OBJECT, JSON_ARRAY);

const VALUE: PlainForm = {
  shape: JSON_VALUE,
  takesNull: true,
  fromFields(fields, input) {
    const [kind = UNKNOWN_KEY] = Object.keys(fields);
    if (kind === UNKNOWN_KEY) input.report('is a Value of no kind');
    return kind === 'null_value' || kind === UNKNOWN_KEY ? null : fields[kind];
  },
  toFields(value, output) {
    if (value === null) return { null_value: 0 };
    if (typeof value === 'number') return { number_value: value };
    if (typeof value === 'string') return { string_value: value };
    if (typeof value === 'boolean') return { bool_value: value };
    if (Array.isArray(value)) return { list_value: value };
    return isDataObject(value)
      ? { struct_value: value }
      : output.mismatch('a value that JSON can hold', value);
  },
};

const STRUCT: PlainForm = {
  shape: JSON_OBJECT,
  fromFields: ({ fields }) => fields,
  toFields: (value, output) =>
    isDataObject(value) ? { fields: value } : output.mismatch('an object', value),
};

const LIST_VALUE: PlainForm = {
  shape: JSON_ARRAY,
  fromFields: ({ values }) => values,
  toFields: (value, output) =>
    Array.isArray(value) ? { values: value } : output.mismatch('an array', value),
};

const WRAPPED = ['Double', 'Float', 'Int64', 'UInt64', 'Int32', 'UInt32', 'Bool', 'String', 'Bytes'];

/** By the type's full name. */
export const PLAIN_FORMS: ReadonlyMap<string, (plan: () => MessagePlan) => PlainForm> = new Map(
  Object.entries<(plan: () => MessagePlan) => PlainForm>({
    Timestamp: () => TIMESTAMP,
    Duration: () => DURATION,
    Value: () => VALUE,
    Struct: () => STRUCT,
    ListValue: () => LIST_VALUE,
    ...Object.fromEntries(
      WRAPPED.map((name) => [`${name}Value`, (plan: () => MessagePlan) => wrapperForm(plan())]),
    ),
  }).map(([name, form]) => [`google.protobuf.${name}`, form]),
);
