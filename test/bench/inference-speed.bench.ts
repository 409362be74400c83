import { inferRelation } from 'choreo-rehearsal';
import { isRecovered, PLANTED, plantedPairs } from '../features/inference/planted';

// `npm run bench -- inference-speed planted` counts recoveries instead, at the default size. That takes minutes.
const SEEDS = 10;

async function speed(): Promise<void> {
  console.log('2 x 1,000 trees for 100 generations, in CPU time');
  for (const count of [500, 2000, 8000]) {
    const pairs = plantedPairs(PLANTED['a ceiling'], count, 1);
    const before = process.cpuUsage();
    const { evaluations } = await inferRelation({ pairs, output: 'wait', operator: '<=', generations: 100 });
    const { user, system } = process.cpuUsage(before);
    const [seconds, each] = [(user + system) / 1e6, (user + system) / 1e3 / count];
    console.log(
      `${count} pairs: ${seconds.toFixed(1)} s, ${each.toFixed(1)} ms a pair, ${evaluations} evaluations`,
    );
  }
}

async function recoveries(populationSize: number): Promise<void> {
  for (const [name, planted] of Object.entries(PLANTED)) {
    let recovered = 0;
    for (let seed = 1; seed <= SEEDS; seed++) {
      const given = { pairs: plantedPairs(planted, 400, seed), output: 'wait', operator: planted.operator };
      if (isRecovered(await inferRelation({ ...given, populationSize, seed }), planted)) recovered++;
    }
    console.log(`${name}: recovered in ${recovered} of ${SEEDS} seeds`);
  }
}

const [mode, populationSize = 1000] = process.argv.slice(2);
void (mode === 'planted' ? recoveries(Number(populationSize)) : speed());
