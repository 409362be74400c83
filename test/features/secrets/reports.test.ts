import path from 'node:path';
import { loadModel, messageMutants, never, Trace, writeReport } from 'choreo-rehearsal';
import { readReport, useFolder } from '../report/reported-run';

const SECRET = 'hush@example.com';
const folder = useFolder();

const trace = Trace.from(
  [
    { from: 'supermarket', to: 'shipper', operation: 'setDeliveryData', body: { email: SECRET } },
    { from: 'supermarket', to: 'shipper', operation: `GET /users/${SECRET}` },
  ],
  { redact: ['email'], correlate: 'email' },
);
const model = loadModel('examples/future-market/future-market.bpmn');

test("a model's verdict does not name a conversation by its secret", async () => {
  const result = (await model).check(trace);
  for (const shown of [String(result), JSON.stringify(result)]) {
    expect(shown).toMatch(/\[redacted\]-[\da-f]{16}/);
    expect(shown).not.toContain('hush');
  }
});

test("a report has none in its messages, its conversations, or a rule's name and picture", async () => {
  const file = path.join(folder, 'report.html');
  await writeReport(file, {
    traces: { run: trace },
    model: await model,
    rules: [never({ body: { email: SECRET } })],
  });
  const [entry] = readReport(file);
  expect(entry).toMatchObject({ rules: [{ name: 'never (email: "[redacted]")', verdict: 'violated' }] });
  expect(JSON.stringify(entry)).not.toContain('hush');
});

test('a mutant takes a secret in a path or a topic for an id', () => {
  const sent = Trace.from([
    { from: 'shop', to: 'vault', operation: 'GET /boxes/hushabye', headers: { 'x-api-key': 'hushabye' } },
    { from: 'shop', kind: 'event', operation: 'boxes.hushabye.opened' },
  ]);
  const mutants = messageMutants(sent);
  expect(mutants.map(({ id }) => id)).toContain('shop -> vault GET /boxes/{id}: omit');
  expect(JSON.stringify(mutants)).not.toContain('hush');
});

test('a rule cannot bind a text that was stored with a part hidden', async () => {
  const file = path.join(folder, 'trace.jsonl');
  await Trace.from([{ body: { link: '/in?token=a' } }, { body: { link: '/in?token=b' } }]).save(file);
  const stored = await Trace.load(file);
  expect(() => never({ body: { link: { $bind: 'link' } } }).check(stored)).toThrow(
    'body.link of message #1 was redacted when the trace was saved',
  );
});
