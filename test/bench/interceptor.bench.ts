import { compare, cpuOf, printMemory } from './support/compare';
import { PEERS } from './support/peer-server';
import { buildProgram, Program } from './support/program';
import { chosenWorkloads } from './support/workload';

async function main(): Promise<void> {
  for (const workload of chosenWorkloads()) {
    const server = await Program.start(buildProgram('fixed-server'), workload);
    const file = buildProgram('interceptor');
    const programs = {
      recording: await Program.start(file, workload, server.url),
      decoding: await Program.start(file, workload, server.url, 'decode'),
      'http-proxy': await Program.start(buildProgram('bare-proxy'), workload, server.url),
      ...(PEERS && { mockttp: await Program.start(buildProgram('mockttp'), workload, server.url, PEERS) }),
    };
    await compare(`${workload.label}: CPU µs an exchange`, cpuOf(programs), [
      ['recording', 'http-proxy', 1.15],
      ['recording', 'mockttp', 1 / 3],
      ['decoding', 'http-proxy', 1.5],
    ]);
    printMemory(await programs.decoding.bytesPerMessage());
    for (const program of [...Object.values(programs), server]) await program.stop();
  }
}

void main();
