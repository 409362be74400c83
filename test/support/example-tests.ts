import { readdirSync } from 'node:fs';
import path from 'node:path';
import 'choreo-rehearsal/jest';

/**
 * Makes an example's own tests part of this file, to run with the environment that it has set.
 * @param files Default: all.
 */
export function runExampleTests(example: string, files?: readonly string[]): void {
  const folder = path.join(__dirname, '../../examples', example, 'tests');
  describe.each(files ?? readdirSync(folder).filter((name) => name.endsWith('.test.ts')))('%s', (name) => {
    jest.requireActual(path.join(folder, name));
  });
}
