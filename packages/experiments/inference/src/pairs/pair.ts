import { getField } from '@rehearsal/support';

export type Measurements = Readonly<Record<string, number>>;

/** One execution, as numbers. */
export interface MeasuredExecution {
  readonly input: Measurements;
  readonly output: Measurements;
}

export interface ExecutionPair {
  readonly source: MeasuredExecution;
  readonly followUp: MeasuredExecution;
}

export interface LabelledPair extends ExecutionPair {
  /** False if a fault changed the outputs. */
  readonly correct: boolean;
}

/** Where one number is in a pair. */
export interface Feature {
  readonly side: 'source' | 'followUp';
  readonly part: 'input' | 'output';
  readonly name: string;
}

export const PLAIN_NAME = /[\p{L}\p{N}_$@#]+(?:\.[\p{L}\p{N}_$@#]+)*/u;
const WHOLLY_PLAIN = new RegExp(`^${PLAIN_NAME.source}$`, 'u');

export function featureText({ side, part, name }: Feature): string {
  return `${side}.${part}${WHOLLY_PLAIN.test(name) ? `.${name}` : `[${JSON.stringify(name)}]`}`;
}

export function featureIn(pair: ExecutionPair, { side, part, name }: Feature): number | undefined {
  return getField(pair[side][part], name) as number | undefined;
}
