import { formatValue, readYamlFile, UsageError } from '@rehearsal/support';
import type { ResultData } from '../result-data';
import { RESULT_FORMAT, RESULT_SCHEMA } from './result-schema';

const VERSION = 1;

export function checkResultFile(file: string): string {
  if (typeof file === 'string' && /\.(json|svg)$/i.test(file)) return file;
  throw new UsageError(`A result is saved to a file ending in .json or .svg, not ${formatValue(file)}.`);
}

/** JSON writes NaN and an infinite bound as null. */
export function toStoredResult(result: ResultData): object {
  return { format: RESULT_FORMAT, version: VERSION, ...result };
}

function revive(key: string, value: unknown): unknown {
  if (value !== null) return value;
  if (key === 'low') return -Infinity;
  return key === 'high' ? Infinity : NaN;
}

export async function readResultFile(file: string): Promise<ResultData> {
  const format = { schema: RESULT_SCHEMA, kind: 'scalability result', version: VERSION };
  const { value } = await readYamlFile(file, format);
  return JSON.parse(JSON.stringify(value), revive) as ResultData;
}
