import type { PlainObject } from '@rehearsal/support';

interface Annotated {
  /** Its key in the form in which avsc takes a union's value; for a named type, the full name. */
  readonly branch: string;
  /** The former names by which a reader also knows it. */
  readonly aliases?: readonly string[] | undefined;
  readonly doc?: string | undefined;
  /** The schema as it was written, if it has a `logicalType`. */
  readonly logical?: PlainObject | undefined;
}

export interface AvroField {
  readonly name: string;
  readonly type: AvroType;
  readonly doc: string | undefined;
  readonly hasDefault: boolean;
}

/** An Avro schema with its names resolved. Records may form cycles. */
export type AvroType = Annotated &
  (
    | { readonly kind: 'null' | 'boolean' | 'int' | 'long' | 'float' | 'double' | 'string' | 'bytes' }
    | { readonly kind: 'fixed'; readonly size: number }
    | { readonly kind: 'enum'; readonly symbols: readonly string[] }
    | { readonly kind: 'array' | 'map'; readonly inner: AvroType }
    | { readonly kind: 'union'; readonly options: readonly AvroType[] }
    | { readonly kind: 'record'; readonly fields: readonly AvroField[] }
  );

export interface AvroSchema {
  readonly type: AvroType;
  /** Takes a value in avsc's form. */
  toBuffer(value: unknown): Buffer;
}
