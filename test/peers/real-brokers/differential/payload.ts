import { createHash } from 'node:crypto';

/** A label, padded to a size. Publishes with one label have identical payloads. */
export interface Labelled {
  readonly label: string;
  readonly size?: number;
}

export function payloadOf({ label, size = 0 }: Labelled): Buffer {
  return Buffer.from(label.padEnd(size, ' 0123456789'));
}

export function labelOf(payload: Buffer): string {
  return payload.toString('latin1', 0, 20).split(' ')[0]!;
}

export function digestOf(payload: Buffer): string {
  return `${labelOf(payload)} ${payload.length} ${createHash('sha256').update(payload).digest('hex').slice(0, 8)}`;
}
