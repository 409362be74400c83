import type { ImportReader, SourceDocument } from '@rehearsal/contract';
import type { Limits } from '@rehearsal/core';
import { sourceDocument } from '@rehearsal/documents';
import { ContractError } from '@rehearsal/support';

const google = (message: string): string => `syntax = "proto3"; package google.type; message ${message}`;

/** A registry has such files built in, so no schema lists them among its references. */
const UNLISTED = new Map([
  [
    'confluent/type/decimal.proto',
    'syntax = "proto3"; package confluent.type; message Decimal { bytes value = 1; uint32 precision = 2; int32 scale = 3; }',
  ],
  ['google/type/date.proto', google('Date { int32 year = 1; int32 month = 2; int32 day = 3; }')],
  ['google/type/decimal.proto', google('Decimal { string value = 1; }')],
  ['google/type/latlng.proto', google('LatLng { double latitude = 1; double longitude = 2; }')],
  [
    'google/type/money.proto',
    google('Money { string currency_code = 1; int64 units = 2; int32 nanos = 3; }'),
  ],
  [
    'google/type/timeofday.proto',
    google('TimeOfDay { int32 hours = 1; int32 minutes = 2; int32 seconds = 3; int32 nanos = 4; }'),
  ],
]);

/** Gives a registered schema its references, and never a file or a URL that it names. */
export function heldFiles(texts: ReadonlyMap<string, string>, limits: Limits): ImportReader {
  const documentOf = (name: string): SourceDocument | undefined => {
    const text = texts.get(name) ?? UNLISTED.get(name);
    return text === undefined ? undefined : sourceDocument(name, Buffer.from(text));
  };
  // A JSON Schema's reference may be relative to its `$id`.
  const fullName = (name: string): string =>
    texts.has(name)
      ? name
      : ([...texts.keys()].find((one) => `/${one}`.endsWith(name.replace(/^(\.?\/)?/, '/'))) ?? name);
  return {
    limits,
    fragment: undefined,
    findImport: (name) => Promise.resolve({ document: documentOf(name), searched: ['its references'] }),
    readImport(name, from) {
      const document = documentOf(fullName(name));
      if (document) return Promise.resolve(document);
      return Promise.reject(new ContractError(`"${name}" is not among the schema's references.`, from));
    },
  };
}
