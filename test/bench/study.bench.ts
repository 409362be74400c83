import { parseArgs } from 'node:util';
import { matrixStudy } from './studies/matrix/matrix-study';
import type { Study } from './studies/study';
import { falseAlarmStudy, systemsStudy } from './studies/systems/systems-study';

// `npm run bench:study` runs every study. `-- matrix` runs one, and `-- --seen` leaves the held-back mutants alone.
const STUDIES: Record<string, Study> = {
  systems: systemsStudy,
  'false-alarms': falseAlarmStudy,
  matrix: matrixStudy,
};

async function main(): Promise<void> {
  const { positionals, values } = parseArgs({
    allowPositionals: true,
    options: { seen: { type: 'boolean', default: false } },
  });
  for (const name of positionals.length > 0 ? positionals : Object.keys(STUDIES)) {
    const study = STUDIES[name];
    if (study === undefined)
      throw new Error(`There is no study "${name}". Choose from: ${Object.keys(STUDIES).join(', ')}.`);
    await study({ seenOnly: values.seen });
  }
}

void main();
