import assert from 'node:assert';
import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { Broker } from 'choreo-rehearsal';
import { Kafka, logLevel } from 'kafkajs';
import { java } from '../peers/kafka/setup/installation';
import { startKafka } from '../peers/kafka/setup/start-kafka';
import { median } from './support/compare';
import { buildProgram } from './support/program';

const RECORDS = Number(process.env.BENCH_RECORDS ?? 1_000_000);
const ROUNDS = Number(process.env.BENCH_ROUNDS ?? 3);
const PLACES = path.resolve('.rehearsal/bench/kafka-places');
const ROLES = ['shop', 'till', 'bank'];

const hostOf = (url: string): string => new URL(url).host;
const verdict = (isMet: boolean): string => (isMet ? 'met' : 'MISSED');

async function numbersFrom([program, ...args]: string[]): Promise<number[]> {
  const { stdout } = await promisify(execFile)(program!, args, { timeout: 600_000 });
  return stdout.trim().split(' ').map(Number);
}

let topicCount = 0;

/** Milliseconds from the first send to the commit of the last record, on a new topic of three partitions. */
async function exchange(client: string[], kafka: string, urls: string[]): Promise<number> {
  const topic = `orders-${topicCount++}`;
  const admin = new Kafka({ brokers: [hostOf(kafka)], logLevel: logLevel.NOTHING }).admin();
  await admin.createTopics({ topics: [{ topic, numPartitions: 3 }] });
  const [time] = await numbersFrom([...client, topic, String(RECORDS), PLACES, ...urls.map(hostOf)]);
  await admin.disconnect();
  return time!;
}

/** Holds the trace against what the consumer saw: even ids came from the shop, and odd ones from the till. */
function checkTrace({ trace }: Broker): void {
  const places = readFileSync(PLACES);
  const seen = new Uint8Array(RECORDS);
  assert.equal(trace.length, RECORDS);
  for (const { key, from, partition, offset, raw, deliveries } of trace.messages) {
    const id = Number(key);
    assert.equal(seen[id]!++, 0, `The record ${id} is there twice.`);
    assert.equal(
      [
        from,
        partition,
        offset,
        JSON.parse(raw.toString()).id,
        ...deliveries.map((one) => `${one.to} ${one.outcome}`),
      ].join(),
      [
        ROLES[id % 2],
        places.readInt32BE(id * 8),
        places.readInt32BE(id * 8 + 4),
        id,
        'bank acknowledged',
      ].join(),
    );
  }
}

async function throughTap(client: string[], kafka: string): Promise<number> {
  await using broker = await new Broker(kafka, { timeout: 60_000 }).start();
  const time = await exchange(client, kafka, await Promise.all(ROLES.map((role) => broker.urlFor(role))));
  await broker.trace.settled({ timeout: 60_000 });
  broker.verify();
  checkTrace(broker);
  return time;
}

async function measureThroughput(): Promise<void> {
  const clients = {
    kafkajs: [process.execPath, buildProgram('kafka-load')],
    'the Java client': java('Load', []),
  };
  await using kafka = await startKafka({ jvmFlags: [] });
  const direct = ROLES.map(() => kafka.url);
  for (const [name, client] of Object.entries(clients)) {
    await exchange(client, kafka.url, direct);
    const rounds: [direct: number, tapped: number][] = [];
    while (rounds.length < ROUNDS) {
      gc?.();
      rounds.push([await exchange(client, kafka.url, direct), await throughTap(client, kafka.url)]);
    }
    const rate = (side: 0 | 1): string =>
      ((RECORDS / median(rounds.map((one) => one[side]))) * 1000).toFixed(0);
    const shares = rounds.map(([plain, tapped]) => plain / tapped);
    console.log(`${RECORDS} records with ${name}, none lost or misattributed in ${ROUNDS} rounds`);
    console.log(`  records a second: ${rate(0)} directly, ${rate(1)} through the tap`);
    console.log(
      `  tap / direct = ${median(shares).toFixed(2)} (${shares.map((one) => one.toFixed(2)).join(', ')}); at least 0.50: ${verdict(median(shares) >= 0.5)}\n`,
    );
  }
}

async function measureFirstRecord(): Promise<void> {
  const program = [process.execPath, buildProgram('kafka-first-record')];
  const rounds: number[][] = [];
  while (rounds.length < ROUNDS) {
    const start = performance.now();
    await using kafka = await startKafka();
    const started = performance.now() - start;
    const [wait] = await numbersFrom([...program, hostOf(kafka.url)]);
    await kafka.kill();
    rounds.push([started + wait!, ...(await numbersFrom(program))]);
  }
  const [real, embedded, startUp] = [0, 1, 2].map((column) => median(rounds.map((one) => one[column]!))) as [
    number,
    number,
    number,
  ];
  console.log(`From the start to a group's first record, median of ${ROUNDS} rounds`);
  console.log(`  Apache Kafka: ${real.toFixed(0)} ms; embedded: ${embedded.toFixed(0)} ms`);
  console.log(
    `  embedded / real = ${(embedded / real).toFixed(3)}; under 0.10: ${verdict(embedded < real / 10)}`,
  );
  console.log(
    `  the embedded broker's start(): ${startUp.toFixed(0)} ms; under 100: ${verdict(startUp < 100)}\n`,
  );
}

void measureFirstRecord().then(measureThroughput);
