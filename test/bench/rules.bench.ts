import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { bind, rule, RuleMonitor, Trace, type Label, type MessageOutline } from 'choreo-rehearsal';

const ROUNDS = 5;
const OPEN_ORDERS = 50;

const about = (operation: string): Label => ({ operation, body: { orderId: bind('order') } });

const paidFirst = rule({
  name: 'what is ordered and shipped is paid in between',
  when: { points: { order: about('order'), ship: about('ship') }, order: [{ from: 'order', to: 'ship' }] },
  require: [
    {
      points: { paid: about('pay') },
      order: [
        { from: 'order', to: 'paid' },
        { from: 'paid', to: 'ship', without: about('refund') },
      ],
    },
  ],
});

/** Interleaved orders of four messages each. */
function outlines(length: number): MessageOutline[] {
  return Array.from({ length }, (_, place) => {
    const batch = Math.floor(place / (4 * OPEN_ORDERS));
    const operation = ['order', 'pay', 'pack', 'ship'][Math.floor(place / OPEN_ORDERS) % 4];
    const orderId = `o${batch * OPEN_ORDERS + (place % OPEN_ORDERS)}`;
    return { from: 'shop', to: 'partner', operation, body: { orderId, amount: place % 97 } };
  });
}

/** A small trace is done several times over, so that warming up weighs the same at each size. */
async function cpuTime(repeats: number, action: () => unknown): Promise<number> {
  globalThis.gc?.();
  const before = process.cpuUsage();
  for (let done = 0; done < repeats; done++) await action();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000 / repeats;
}

function check(trace: Trace): void {
  const { message } = paidFirst.check(trace);
  if (!message.includes(`satisfied (${trace.length / 4} matches`)) throw new Error(message);
}

/** The monitor is asked after every message, as if each came in a turn of its own. */
function monitor(recorded: Trace): void {
  const live = new Trace();
  const watcher = new RuleMonitor(live, paidFirst);
  for (const message of recorded) {
    live.recorder.record(message.toRecord());
    if (watcher.violations.length > 0) throw new Error(watcher.violations[0]?.message);
  }
  watcher.stop();
}

function median(times: number[]): number {
  return times.sort((one, other) => one - other)[times.length >> 1] ?? NaN;
}

async function main(folder: string): Promise<void> {
  const sizes = [10_000, 100_000].map((messages) => ({
    messages,
    file: path.join(folder, `${messages}.jsonl`),
    times: { load: [] as number[], check: [] as number[], monitor: [] as number[] },
  }));
  for (const { messages, file } of sizes) await Trace.from(outlines(messages)).save(file);
  for (let round = 0; round < ROUNDS; round++) {
    for (const { messages, file, times } of sizes) {
      const repeats = 100_000 / messages;
      let trace = Trace.from([]);
      times.load.push(await cpuTime(repeats, async () => (trace = await Trace.load(file))));
      times.check.push(await cpuTime(repeats, () => check(trace)));
      times.monitor.push(await cpuTime(repeats, () => monitor(trace)));
    }
  }
  console.log(
    `A three-point rule with a bound id. Milliseconds of CPU time, the median of ${ROUNDS} rounds.`,
  );
  const rows = (['load', 'check', 'monitor'] as const).map((step) => {
    const [small = NaN, large = NaN] = sizes.map(({ times }) => median(times[step]));
    return {
      step,
      '10,000 messages': Math.round(small),
      '100,000 messages': Math.round(large),
      ratio: Number((large / small).toFixed(1)),
    };
  });
  console.table(rows);
}

const folder = mkdtempSync(path.join(tmpdir(), 'rehearsal-rules-'));
void main(folder).finally(() => rmSync(folder, { recursive: true }));
