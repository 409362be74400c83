import type { Headers } from '@rehearsal/core';
import { headerOf } from '../wire';

const UNITS: Readonly<Record<string, number>> = { H: 3_600_000, M: 60_000, S: 1000, m: 1, u: 1e-3, n: 1e-6 };
/** The header has room for eight digits. */
const MOST = 99_999_999;

/** How many milliseconds a caller will wait, if it says so. */
export function grpcTimeoutOf(headers: Headers): number | undefined {
  const [, amount, unit = ''] = /^(\d{1,9})([HMSmun])$/.exec(headerOf(headers, 'grpc-timeout') ?? '') ?? [];
  return amount === undefined ? undefined : Number(amount) * (UNITS[unit] as number);
}

export function grpcTimeoutHeader(timeout: number): string {
  return timeout <= MOST ? `${Math.ceil(timeout)}m` : `${Math.min(Math.ceil(timeout / 1000), MOST)}S`;
}
