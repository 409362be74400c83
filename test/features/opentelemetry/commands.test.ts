import { rehearsal } from '../cli/rehearsal';
import { save } from '../conformance/support/bpmn';
import { call, otlp } from './spans';

const rules = (rule: string): string[] => ['--rules', save(`version: 1\nrules:\n  - { name: one, ${rule} }`)];

async function endsOf(...commands: string[][]): Promise<unknown[]> {
  const ends = await Promise.all(commands.map((words) => rehearsal(words)));
  return ends.map(({ code, stdout, stderr }) => [code, stdout + stderr]);
}

const ending = (code: number, text: string): unknown[] => [code, expect.stringContaining(text)];

test("flags give a cluster's services their roles and operations", async () => {
  const file = save(otlp(call('shop-api>shelter GET /pets/7', [0, 9])));
  const [byRole, byName] = [rules('never: { from: shop }'), rules('never: { operation: getPet }')];

  expect(
    await endsOf(
      ['check', file, ...byRole],
      ['check', file, ...byRole, '--service', 'shop-api=shop'],
      ['check', file, ...byName],
      ['check', file, ...byName, '--openapi', 'shelter=docs/samples/shelter.yaml'],
      ['report', file, '--mermaid', '--route', 'shelter=GET /pets/{name}'],
      ['report', save('{"format":"rehearsal-trace","version":1}\n'), '--tester', 'shop'],
    ),
  ).toEqual([
    ending(2, 'that is --service NAME=ROLE'),
    ending(1, '0 of 1 rule passed'),
    ending(2, 'that is --openapi ROLE=FILE'),
    ending(1, '0 of 1 rule passed'),
    ending(0, 'GET /pets/#123;name#125;'),
    ending(2, '--tester is for spans'),
  ]);
}, 30_000);

test('the whole conversations of a recording with gaps can be checked, each by itself', async () => {
  const paid = [...call('shop>bank POST /charges', [0, 9]), ...call('shop>depot POST /parcels', [10, 19])];
  const cut = call('shop>depot POST /parcels', [20, 29], { trace: 'cut', parent: 'missing' });
  const unpaid = call('shop>depot POST /parcels', [30, 39], { trace: 'unpaid' });
  const same = 'conversation: { $bind: c }';
  const rule = rules(`precedes: [{ to: bank, ${same} }, { to: depot, ${same} }]`);
  const whole = [...rule, '--whole-conversations'];

  expect(
    await endsOf(
      ['check', save(otlp([...paid, ...cut])), ...rule],
      ['check', save(otlp([...paid, ...cut])), ...whole],
      ['check', save(otlp([...paid, ...cut, ...unpaid])), ...whole],
      ['check', save(otlp(cut)), ...whole, '--allow-vacuous'],
    ),
  ).toEqual([
    ending(1, 'add --whole-conversations'),
    ending(0, 'Left out 1 of 2 conversations'),
    ending(1, '0 of 1 rule passed'),
    ending(1, 'no messages'),
  ]);
}, 30_000);

test('a diagram of a file that was cut off says so', async () => {
  const file = save(`${otlp(call('shop>bank GET /x', [0, 9]))}\n{"resourceSpans":[`);

  expect(await endsOf(['report', file, '--mermaid'])).toEqual([ending(0, 'was cut off')]);
}, 30_000);
