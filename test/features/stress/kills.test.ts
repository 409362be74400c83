import { statSync, truncateSync } from 'node:fs';
import path from 'node:path';
import { Trace } from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import { ask, choreographyOf, relay } from '../choreography/relays';
import { rehearsal, serving } from '../cli/rehearsal';
import { send } from '../../support/soap-rig';
import { PATIENTLY, priceRequest, StoreRig } from '../../support/store-rig';
import { sized } from './support/size';
import { echoingStore, inParallel, numberIn } from './support/store';

const rig = new StoreRig();
const KILLS = sized(20);
const WIDTH = 8;

test('a service that is killed in mid-conversation leaves a truthful trace, and is reached again', async () => {
  const services = [relay('shop', { env: { BANK: '${bank.url}' } }), relay('bank')];
  await using run = await choreographyOf(['shop', 'bank'], services).enact();
  const toBank = { from: 'shop', to: 'bank' };

  for (let round = 0; round < KILLS; round++) {
    await run.reset();
    const calls = Array.from({ length: WIDTH }, () => send(`${run.url('shop')}/call/BANK/hang`));
    await run.trace.waitFor({ ...toBank, outcome: 'delivered' }, { count: WIDTH, ...PATIENTLY });

    await run.service('bank').kill();

    expect((await Promise.all(calls)).map(({ status }) => status)).toEqual(Array(WIDTH).fill(502));
    await run.settled(PATIENTLY);
    expect(run.trace.filter(toBank).messages.map(({ outcome }) => outcome)).toEqual(
      Array(WIDTH).fill('failed'),
    );
    expect(run).not.toHaveMessage({ from: 'bank', kind: 'response' });
    await run.service('bank').restart();
    expect(await ask(run, 'shop', '/call/BANK/count')).toMatchObject({ count: 1 });
  }
});

/** Kills `rehearsal intercept` under load, and gives its file and the numbers that callers had replies for. */
async function killWhileRecording(after: number): Promise<{ file: string; answered: number[] }> {
  await using mock = await echoingStore().start();
  const file = path.join(path.dirname(rig.files({ any: '' })), 'cut.jsonl');
  const recorder = rig.stopping(await serving('intercept', mock.wsdlUrl, '--out', file, '--quiet'));
  const answered: number[] = [];
  await inParallel(after + 10 * WIDTH, WIDTH, async (number) => {
    if (answered.length >= after) return;
    const reply = await send(recorder.url, priceRequest(String(number))).catch(() => undefined);
    if (reply && answered.push(numberIn(reply.body)) === after) await recorder.stop('SIGKILL');
  });
  return { file, answered };
}

test.each(Array.from({ length: KILLS }, (_, round) => 20 + 23 * round))(
  'a trace file whose writer is killed after %i replies opens, and says that it was cut off',
  async (after) => {
    const { file, answered } = await killWhileRecording(after);

    const trace = await Trace.load(file);

    expect(trace.truncated).toBe(true);
    const replies = trace.filter({ kind: 'response' }).messages;
    const requests = trace.filter({ kind: 'request' }).messages;
    expect(requests.map(({ raw }) => numberIn(raw))).toEqual(expect.arrayContaining(answered));
    // A reply streams to its caller and is written when it is whole, so the kill can fall between the two.
    expect(replies.length).toBeGreaterThanOrEqual(answered.length - WIDTH);
    expect(replies.filter(({ raw, answers }) => numberIn(raw) !== numberIn(answers?.raw ?? ''))).toEqual([]);
    expect(() => expect(trace).not.toHaveMessage({ kind: 'fault' })).toThrow('The trace file was cut off');
  },
);

test('wherever in a line the kill falls, every whole message before it opens', async () => {
  const { file } = await killWhileRecording(5);
  const { stdout, stderr } = await rehearsal([
    'check',
    file,
    '--rules',
    'test/features/stored-formats/fixtures/rules-1.yaml',
  ]);
  expect(stdout + stderr).toContain('cut off');
  let known = (await Trace.load(file)).length;

  for (let size = statSync(file).size; size > 50; size -= 61) {
    truncateSync(file, size);
    const { length, truncated } = await Trace.load(file);
    expect([truncated, known - length]).toEqual([true, length < known ? 1 : 0]);
    known = length;
  }

  expect(known).toBe(0);
});
