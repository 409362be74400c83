import { compare, cpuOf, printMemory } from './support/compare';
import { buildProgram, Program } from './support/program';
import { chosenWorkloads } from './support/workload';

async function main(): Promise<void> {
  for (const workload of chosenWorkloads()) {
    const file = buildProgram('mock');
    const programs = {
      mock: await Program.start(file, workload),
      'with 1,000 stubs': await Program.start(file, workload, '1000'),
      'with a function': await Program.start(file, workload, '1', 'function'),
      soap: await Program.start(buildProgram('soap-server'), workload),
    };
    await compare(`${workload.label}: CPU µs a request`, cpuOf(programs), [
      ['mock', 'soap', 0.6],
      ['with a function', 'soap'],
      ['with 1,000 stubs', 'mock', 1.5],
    ]);
    printMemory(await programs.mock.bytesPerMessage());
    for (const program of Object.values(programs)) await program.stop();
  }
}

void main();
