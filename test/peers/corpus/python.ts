import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { PYTHON } from '../interop/programs';

/** Runs a script beside this file, which reads JSON and writes JSON. It throws if Python or a module is missing. */
export function python<Output>(script: string, input: unknown): Output {
  const options = {
    input: JSON.stringify(input),
    encoding: 'utf8',
    stdio: 'pipe',
    maxBuffer: 2 ** 28,
  } as const;
  return JSON.parse(execFileSync(PYTHON, [path.join(__dirname, 'asyncapi', script)], options)) as Output;
}
