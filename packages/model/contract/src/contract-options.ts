import type { Headers, Limits } from '@rehearsal/core';
import type { Auth, ConnectionOptions } from '@rehearsal/http';
import { checkDuration, formatValue, isPlainObject, UsageError } from '@rehearsal/support';

/** How a contract and its imports are read. Credentials go only to the contract's own origin. */
export interface ContractOptions extends ConnectionOptions {
  readonly auth?: Auth | undefined;
  readonly headers?: Headers | undefined;
  /** For each document that is fetched. Default: 30,000 ms. */
  readonly timeout?: number | undefined;
  readonly signal?: AbortSignal | undefined;
  readonly limits?: Partial<Limits> | undefined;
  /** Other origins that it may import from or be redirected to, such as `https://schemas.example.com`. */
  readonly allowImportsFrom?: readonly string[] | undefined;
  /** Local files or other URLs to read instead, by the URL that the contract imports. */
  readonly importMap?: Readonly<Record<string, string>> | undefined;
  /** The folders in which a `.proto` file's imports are looked for first, as by protoc's `-I`. */
  readonly importPaths?: readonly string[] | undefined;
}

export const CONTRACT_OPTION_NAMES = [
  'auth',
  'headers',
  'tls',
  'http2',
  'timeout',
  'signal',
  'limits',
  'allowImportsFrom',
  'importMap',
  'importPaths',
] as const satisfies (keyof ContractOptions)[];

function isText(given: unknown): boolean {
  return typeof given === 'string';
}

function isImportMap(given: unknown): boolean {
  return isPlainObject(given) && Object.values(given).every(isText);
}

/** Refuses a wrong value that would otherwise be ignored, or fail only once a document is fetched. */
export function checkContractOptions({
  timeout,
  signal,
  allowImportsFrom,
  importMap,
  importPaths,
}: ContractOptions): void {
  const refuse = (demand: string, given: unknown): never => {
    throw new UsageError(`${demand}, not ${formatValue(given)}.`);
  };
  if (timeout !== undefined) checkDuration('timeout', timeout);
  if (signal !== undefined && typeof signal?.throwIfAborted !== 'function')
    refuse('signal must be an AbortSignal, such as controller.signal', signal);
  if (allowImportsFrom !== undefined && !Array.isArray(allowImportsFrom))
    refuse('allowImportsFrom must be an array of origins', allowImportsFrom);
  if (importMap !== undefined && !isImportMap(importMap))
    refuse('importMap must be a plain object of paths or URLs', importMap);
  if (importPaths !== undefined && !(Array.isArray(importPaths) && importPaths.every(isText)))
    refuse('importPaths must be an array of folders', importPaths);
}
