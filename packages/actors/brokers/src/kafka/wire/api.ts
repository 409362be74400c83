import type { Field, Version } from './fields';

/** One kind of request with its response, in the versions whose layout we know. */
export interface Api<Request = unknown, Response = unknown> {
  readonly name: string;
  readonly key: number;
  readonly versions: readonly [oldest: number, newest: number];
  readonly flexibleSince: number;
  readonly request: Field<Request>;
  readonly response: Field<Response>;
}

export type RequestOf<Of> = Of extends Api<infer Request, unknown> ? Request : never;
export type ResponseOf<Of> = Of extends Api<unknown, infer Response> ? Response : never;

export function api<Request, Response>(layout: Api<Request, Response>): Api<Request, Response> {
  return layout;
}

export function versionOf({ flexibleSince }: Api, number: number): Version {
  return { number, isFlexible: number >= flexibleSince };
}
