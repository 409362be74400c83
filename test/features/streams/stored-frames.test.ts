import path from 'node:path';
import { Trace } from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import { lineOf, readReport, runReported, useFolder } from '../report/reported-run';
import { eventsThrough, framesOf, socketThrough } from './peers';

const folder = useFolder();

const partsOf = ({ kind, from, to, operation, outcome, injected, headers, raw, body, stream }) => ({
  ...{ kind, from, to, operation, outcome, injected, raw },
  ...{ headers: { ...headers }, body: body.value, stream: stream.id },
});

async function reloaded({ trace }) {
  const file = path.join(folder, 'frames.jsonl');
  await trace.save(file);
  return { trace: await Trace.load(file) };
}

test("a WebSocket's frames are loaded as they were saved", async () => {
  const { interceptor, caller, service } = await socketThrough();
  interceptor.on({ body: 'lost' }).drop();
  caller.send('{"n":1}', 'lost', '', 'null', Buffer.of(0, 255), Buffer.from('bytes'));
  await service.first(5);
  const loaded = await reloaded(interceptor);
  expect(framesOf(loaded).map(partsOf)).toEqual(framesOf(interceptor).map(partsOf));
  expect(framesOf(loaded)[5].stream).toBe(loaded.trace.messages[0]);
});

test('server-sent events are loaded with their fields', async () => {
  const { interceptor, caller, service } = await eventsThrough();
  service.write('event: price\nid: 7\ndata: {"price":3}\n\n');
  await caller.first(1);
  const { trace } = await reloaded(interceptor);
  expect(trace).toHaveMessage({
    stream: { url: '/feed' },
    headers: { event: 'price', id: '7' },
    body: { price: 3 },
  });
});

test('the absence of a body cannot be told from a frame that was kept in part', async () => {
  const { interceptor, caller, service } = await socketThrough({ limits: { maxBodyBytes: 8 } });
  caller.send('{"first":1,"second":2}');
  await service.first(1);
  expect(() =>
    expect(interceptor.trace.snapshot()).not.toHaveMessage({ stream: {}, body: { second: 2 } }),
  ).toThrow(/beginning/);
});

test('the report draws each frame once, and marks the one that a failure speaks of', async () => {
  const file = path.join(folder, 'report.html');
  await runReported(['streams'], file);
  const entry = readReport(file).find(({ title }) => title === 'prices only rise');
  expect(entry.sequences[0].messages.map(lineOf)).toEqual([
    'screen -> ticker GET /prices',
    expect.stringMatching(/^ticker -> screen/),
    expect.stringMatching(/^ticker -> screen GET \/prices[^(]*$/),
    expect.stringMatching(/^ticker -> screen GET \/prices.*\(\w+\)$/),
  ]);
}, 240_000);
