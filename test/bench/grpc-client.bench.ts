import { compare, cpuOf, printMemory } from './support/compare';
import { messageNamed, MESSAGES } from './support/grpc-client-orders';
import { buildProgram, Program } from './support/program';
import { workloadNamed } from './support/workload';

async function main(): Promise<void> {
  for (const name of process.argv[2] === undefined ? Object.keys(MESSAGES) : [process.argv[2]]) {
    const workload = { ...workloadNamed('400 B'), batch: messageNamed(name).batch };
    const server = await Program.start(buildProgram('grpc-echo-server'), workload);
    const client = await Program.start(buildProgram('grpc-client'), workload, name, server.url);
    const peer = await Program.start(buildProgram('grpc-js-client'), workload, name, server.url);
    const measures = cpuOf({ client, 'grpc-js': peer });
    await compare(`A ${name} message: CPU µs a call`, measures, [['client', 'grpc-js', 1]]);
    printMemory(await client.bytesPerMessage());
    for (const program of [client, peer, server]) await program.stop();
  }
}

void main();
