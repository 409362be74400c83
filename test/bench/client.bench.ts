import { compare, cpuOf, printMemory } from './support/compare';
import { buildProgram, Program } from './support/program';
import { chosenWorkloads } from './support/workload';

async function main(): Promise<void> {
  for (const workload of chosenWorkloads()) {
    const server = await Program.start(buildProgram('fixed-server'), workload);
    const client = await Program.start(buildProgram('client'), workload, server.url);
    const soap = await Program.start(buildProgram('soap-client'), workload, server.url);
    await compare(`${workload.label}: CPU µs a call`, cpuOf({ client, soap }), [['client', 'soap', 0.25]]);
    printMemory(await client.bytesPerMessage());
    for (const program of [client, soap, server]) await program.stop();
  }
}

void main();
