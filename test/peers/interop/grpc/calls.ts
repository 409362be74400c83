/** Messages are in protobuf's JSON, and binary metadata in base64. */
export interface Call {
  /** Such as `grpc.health.v1.Health/Check`. */
  readonly method: string;
  /** If both sides stream, each but the first is sent once the one before has its reply. */
  readonly messages: readonly object[];
  readonly metadata?: Readonly<Record<string, string>>;
  readonly timeout?: number;
  /** After the first reply. */
  readonly cancels?: boolean;
  readonly compresses?: boolean;
}

export interface Status {
  readonly code: number;
  readonly message: string;
  readonly details: readonly unknown[];
}

/** What the caller saw. */
export interface Outcome {
  readonly headers: object;
  readonly messages: readonly object[];
  readonly status: Status;
  readonly trailers: object;
}

export type Caller = (url: string, call: Call) => Promise<Outcome>;

/** Gives one of our values as protobuf's JSON has it. */
export function asJson(value: unknown): unknown {
  if (Buffer.isBuffer(value)) return value.toString('base64');
  if (Array.isArray(value)) return value.map(asJson);
  if (typeof value !== 'object' || value === null) return value;
  const jsonName = (name: string) => name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());
  return Object.fromEntries(Object.entries(value).map(([name, field]) => [jsonName(name), asJson(field)]));
}

export function payloadOf(size: number): { payload: { body: string } } {
  return { payload: { body: Buffer.alloc(size).toString('base64') } };
}
