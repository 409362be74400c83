import path from 'node:path';
import { startMosquitto, startRabbitMq } from '../peers/real-brokers/setup/real-broker';
import { compare, type Measures, type Ratio } from './support/compare';
import { connectClients } from './support/event-clients';
import { buildProgram, Program } from './support/program';
import { workloadNamed } from './support/workload';

const BATCH = 2000;

// `npm run bench -- events <folder>` sets this build beside the one in another checkout.
const [other] = process.argv.slice(2);
const builds = Object.entries({ this: '.', ...(other && { other }) });
const contenders = ['recording', 'schemas'].flatMap((depth) =>
  builds.map(([build, checkout]) => ({
    name: `${depth}, ${build}`,
    depth,
    checkout: path.resolve(checkout),
  })),
);
const ratios = ['recording', 'schemas'].map((depth): Ratio => [`${depth}, this`, `${depth}, other`, 1.2]);

/** Each contender has a URL of its own, since those that shared one would wait for their turn. */
async function measure(title: string, urls: string[]): Promise<void> {
  const file = buildProgram('broker');
  const measures: Measures = {};
  const endings: (() => Promise<unknown>)[] = [];
  try {
    for (const [place, { name, depth, checkout }] of contenders.entries()) {
      // Every program is given a SOAP workload, which this one ignores.
      const program = await Program.start(file, workloadNamed('400 B'), checkout, urls[place] ?? '', depth);
      endings.unshift(() => program.stop());
      const clients = await connectClients(...(program.url.split(' ') as [string, string]));
      endings.unshift(clients.close);
      measures[name] = async () => {
        const before = await program.ask({ name: 'cpu' });
        await clients.exchange(BATCH);
        const after = await program.ask({ name: 'work' });
        await program.ask({ name: 'check', calls: BATCH });
        return (after - before) / BATCH;
      };
    }
    await compare(`${title}: CPU µs an event`, measures, ratios);
  } finally {
    for (const end of endings) await end();
  }
}

async function main(): Promise<void> {
  await measure('The embedded broker', []);

  const mosquittos = [];
  try {
    while (mosquittos.length < contenders.length) mosquittos.push(await startMosquitto());
    await measure(
      'Mosquitto',
      mosquittos.map(({ url }) => url),
    );
  } finally {
    for (const mosquitto of mosquittos) await mosquitto.kill();
  }

  const hosts = contenders.map((_, place) => `contender-${place}`);
  const rabbitMq = await startRabbitMq(3, hosts);
  await measure(
    'RabbitMQ',
    hosts.map((host) => `${rabbitMq.url}/${host}`),
  ).finally(rabbitMq.kill);
}

void main();
