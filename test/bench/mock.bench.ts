import { compare, cpuOf, printMemory } from './support/compare';
import { PEERS, PeerServer } from './support/peer-server';
import { buildProgram, Program } from './support/program';
import { chosenWorkloads } from './support/workload';

async function main(): Promise<void> {
  for (const workload of chosenWorkloads()) {
    const file = buildProgram('mock');
    const programs = {
      mock: await Program.start(file, workload),
      'with 1,000 stubs': await Program.start(file, workload, '1000'),
      'with a function': await Program.start(file, workload, '1', 'function'),
      'node:http, fixed reply': await Program.start(buildProgram('fixed-server'), workload),
      soap: await Program.start(buildProgram('soap-server'), workload),
      ...(PEERS && {
        WireMock: await (await PeerServer.wireMock(workload)).warmUp(),
        mountebank: await PeerServer.mountebank(workload),
      }),
    };
    await compare(`${workload.label}: CPU µs a request`, cpuOf(programs), [
      ['mock', 'soap', 0.6],
      ['mock', 'WireMock', 1 / 3],
      ['mock', 'mountebank', 1 / 3],
      ['with a function', 'soap'],
      ['with 1,000 stubs', 'mock', 1.5],
    ]);
    printMemory(await programs.mock.bytesPerMessage());
    for (const program of Object.values(programs)) await program.stop();
  }
}

void main();
