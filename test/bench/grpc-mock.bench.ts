import { compare, printMemory } from './support/compare';
import { messageNamed, MESSAGES } from './support/grpc-client-orders';
import { buildProgram, Program } from './support/program';
import { workloadNamed } from './support/workload';

async function main(): Promise<void> {
  for (const name of process.argv[2] === undefined ? Object.keys(MESSAGES) : [process.argv[2]]) {
    const workload = { ...workloadNamed('400 B'), batch: messageNamed(name).batch };
    // Each server is called by grpc-js, from a process whose time does not count.
    const serve = async (program: string): Promise<[server: Program, caller: Program]> => {
      const server = await Program.start(buildProgram(program), workload, name);
      const caller = await Program.start(buildProgram('grpc-js-client'), workload, name, server.url);
      server.load = () => caller.ask({ name: 'work' });
      return [server, caller];
    };
    const [ours, theirs] = [await serve('grpc-mock'), await serve('grpc-js-server')];
    const measures = { mock: () => ours[0].cpuPerCall(), 'grpc-js': () => theirs[0].cpuPerCall() };
    await compare(`A ${name} message: CPU µs a call`, measures, [['mock', 'grpc-js', 1]]);
    printMemory(await ours[0].bytesPerMessage());
    for (const program of [...ours, ...theirs]) await program.stop();
  }
}

void main();
