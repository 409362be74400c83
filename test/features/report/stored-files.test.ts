import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { loadModel, never, precedes, Trace, writeReport } from 'choreo-rehearsal';
import { rehearsal } from '../cli/rehearsal';
import { lineOf, readReport, useFolder } from './reported-run';

const MODEL = 'examples/future-market/future-market.bpmn';
const TRACE = 'test/features/stored-formats/fixtures/trace-1.jsonl';
const folder = useFolder();
const out = path.join(folder, 'report.html');

test('the command reports a trace against a model, a scalability result and a mutation result', async () => {
  const trace = path.join(folder, 'run.jsonl');
  await Trace.from([{ from: 'supermarket', to: 'shipper', operation: 'setDeliveryData' }]).save(trace);
  const results = [
    'test/features/stored-formats/fixtures/scalability-1.json',
    'test/features/report/fixtures/mutation.json',
  ];

  const ended = await rehearsal(['report', trace, ...results, '--model', MODEL, '--out', out]);

  expect(ended).toEqual({ code: 0, stdout: `${out}\n`, stderr: '' });
  const [run, scaling, mutation] = readReport(out);
  expect(run).toMatchObject({ status: 'failed', models: [{ verdict: 'deviates' }] });
  expect(run!.sequences![0]!.messages.map(lineOf)).toEqual([
    'supermarket -> shipper setDeliveryData (failed)',
  ]);
  expect(scaling).toMatchObject({ title: 'Price list', status: 'failed', remark: 'degrades' });
  expect(mutation!.mutation).toMatchObject({ score: '66.6%', counts: { survived: 1 } });
});

test('--mermaid prints a diagram', async () => {
  const { stdout } = await rehearsal(['report', TRACE, '--mermaid']);

  expect(stdout).toMatch(/^sequenceDiagram\n[^]*participant p2 as store \(mock\)\n[^]*p1->>p2: getPrice\n/);
});

test.each([
  [['nothing.jsonl'], /nothing\.jsonl: no such file/],
  [[MODEL], /not a trace.*--model/],
  [[TRACE, '--out', TRACE], /ending in \.html/],
  [['test/features/report/fixtures/mutation.json', '--model', MODEL], /need a trace/],
])('report %j is bad input', async (words, wording) => {
  expect(await rehearsal(['report', ...words])).toEqual({
    code: 2,
    stdout: '',
    stderr: expect.stringMatching(wording),
  });
});

test('a trace file that was cut off says so', async () => {
  const cut = path.join(folder, 'cut.jsonl');
  writeFileSync(cut, `${readFileSync(TRACE, 'utf8').split('\n').slice(0, 3).join('\n')}\n`);

  await writeReport(out, { traces: { cut: await Trace.load(cut) } });

  expect(readReport(out)).toMatchObject([
    { remark: '2 messages', failures: [expect.stringContaining('cut off')] },
  ]);
});

test('of a long trace, the ends and the marked message are kept', async () => {
  const trace = Trace.from(Array.from({ length: 100 }, (_, index) => ({ operation: `step${index + 1}` })));

  await writeReport(out, { traces: { trace }, rules: never({ operation: 'step50' }), maxMessages: 4 });

  const { messages, leftOut } = readReport(out)[0]!.sequences![0]!;
  expect([messages.map(({ id }) => id), leftOut]).toEqual([[1, 2, 50, 99, 100], 95]);
});

test('a vacuous rule neither lets a trace pass nor crowds out a violation', async () => {
  const traces = { trace: Trace.from([{ operation: 'ship' }]) };
  const vacuous = Array.from({ length: 50 }, (_, index) => precedes(true, { operation: `step${index}` }));

  await writeReport(out, { traces, rules: [never({ operation: 'refund' }), vacuous[0]!] });
  expect(readReport(out)[0]!.status).toBe('info');

  await writeReport(out, { traces, rules: [...vacuous, never({ operation: 'ship' })] });
  expect(readReport(out)[0]).toMatchObject({ status: 'failed' });
});

test('coverage is the union of what the traces reached', async () => {
  const model = await loadModel(MODEL);
  const traces = Object.fromEntries([1, 2, 3, 4].map((seed) => [`seed ${seed}`, model.sample({ seed })]));

  await writeReport(out, { traces, model });

  const { reached, parts } = readReport(out).find(({ group }) => group === 'Model coverage')!.models![0]!;
  const missed = parts.filter(({ id }) => !reached.includes(id)).map(({ id }) => id);
  expect(missed).toEqual(model.coverage().missed.map(({ id }) => id));
  expect(missed.length).toBeLessThan(model.check(model.sample({ seed: 1 })).coverage.missed.length);
});

test.each([
  [{}, /nothing to show/],
  [{ traces: Trace.from([]) }, /traces by name/],
  [{ results: [1] }, /needs results/],
  [{ model: MODEL }, /a model from loadModel/],
])('writeReport refuses %j', async (content, wording) => {
  await expect(writeReport(out, content as never)).rejects.toThrow(wording);
});
