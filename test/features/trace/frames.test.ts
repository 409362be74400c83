import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { toMermaid, Trace } from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';

const folder = mkdtempSync(path.join(tmpdir(), 'frames-'));
afterAll(() => rmSync(folder, { recursive: true }));

const story = Trace.from([
  { from: 'shop', to: 'feed', operation: 'GET /prices', headers: { authorization: 'Bearer open-sesame-1' } },
  { kind: 'response', status: 200, trailers: { 'X-Count': '2', 'x-api-key': 'trailing-secret-2' } },
  { from: 'shop', to: 'chat', operation: 'GET /rooms/7' },
  { kind: 'response', status: 101 },
  { stream: 1, headers: { event: 'tick', id: '1' }, body: { price: 3 } },
  { stream: 3, from: 'shop', body: 'hello open-sesame-1 trailing-secret-2' },
  { stream: 3, body: { token: 'framed-secret-3' } },
  { kind: 'event', from: 'shop', to: 'audit', operation: 'priced' },
]);
const [prices, pricesHead, room] = story.messages;

const idsOf = (trace: Trace): number[] => trace.messages.map(({ id }) => id);

async function savedAndLoaded(trace: Trace): Promise<Trace> {
  await trace.save(path.join(folder, 'trace.jsonl'));
  return Trace.load(path.join(folder, 'trace.jsonl'));
}

test('a frame has the operation of its stream, and goes between its ends', () => {
  expect(story.messages.slice(4, 7)).toMatchObject([
    { kind: 'event', stream: prices, operation: 'GET /prices', from: 'feed', to: 'shop', deliveries: [] },
    { stream: room, template: 'GET /rooms/{id}', from: 'shop', to: 'chat' },
    { stream: room, from: 'chat', to: 'shop' },
  ]);
});

describe.each([
  ['a trace', () => story],
  ['its snapshot', () => story.snapshot()],
  ['its file', () => savedAndLoaded(story)],
])('in %s', (_, open) => {
  test.each([
    ['any frame', { stream: {} }, [5, 6, 7]],
    ['no frame', { kind: 'event', stream: undefined }, [8]],
    ['a request', { stream: room }, [6, 7]],
    ['the head of its reply', { stream: pricesHead }, [5]],
    ['a pattern for the request', { stream: { operation: 'GET /rooms/{id}' }, from: 'chat' }, [7]],
    ['a matcher', { stream: expect.anything(), to: 'shop' }, [5, 7]],
    ['the operation alone', { operation: 'GET /prices' }, [1, 5]],
    ["an event's name", { headers: { Event: 'tick' }, body: { price: 3 } }, [5]],
    ['trailers', { kind: 'response', trailers: { 'X-COUNT': '2' } }, [2]],
  ] as const)('a pattern chooses by %s', async (_, pattern, ids) => {
    expect(idsOf((await open()).filter(pattern))).toEqual(ids);
  });
});

test('a frame is printed with its stream, and secrets from anywhere stay hidden', () => {
  expect(String(story).split('\n').slice(4, 7)).toEqual([
    '#5 feed -> shop GET /prices frame "tick" of #1 { price: 3 }',
    '#6 shop -> chat GET /rooms/7 frame of #3 "hello [redacted] [redacted]"',
    '#7 chat -> shop GET /rooms/7 frame of #3 { token: "[redacted]" }',
  ]);
  expect(pricesHead!.toJSON().trailers).toEqual({ 'x-count': '2', 'x-api-key': '[redacted]' });
});

test('frames that are saved without their requests keep their streams apart, and hide their secrets', async () => {
  const loaded = await savedAndLoaded(story.filter({ stream: {} }));
  const [tick, hello, token] = loaded.messages;

  expect(idsOf(loaded.filter({ stream: { to: 'chat' } }))).toEqual([6, 7]);
  expect(hello!.stream).toBe(token!.stream);
  expect(String(tick)).toContain('frame "tick" of an earlier stream');
  expect(readFileSync(path.join(folder, 'trace.jsonl'), 'utf8')).not.toMatch(/sesame|-secret-/);
  expect((await savedAndLoaded(loaded)).messages[0]!.stream).toMatchObject({ id: 1, to: 'feed' });
});

test('a file whose frame names no request is refused', async () => {
  const file = path.join(folder, 'broken.jsonl');
  writeFileSync(file, '{"format":"rehearsal-trace","version":1}\n{"id":2,"kind":"event","stream":1}\n');

  await expect(Trace.load(file)).rejects.toThrow(/broken.jsonl:2: the "stream" of this frame is no request/);
});

test('in Mermaid, a frame is a dotted arrow between the two roles', () => {
  expect(toMermaid(story).split('\n').slice(-4)).toEqual([
    '  p2--)p1: GET /prices (tick)',
    '  p1--)p3: GET /rooms/7',
    '  p3--)p1: GET /rooms/7',
    '  p1-)p4: priced',
  ]);
});

test.each([
  [() => Trace.from([{ stream: 1 }]), 'is a frame of 1, which is not the place of a request before it'],
  [() => Trace.from([{}, { stream: 1, kind: 'request' }]), 'has a stream, so its kind must be "event"'],
  [() => story.filter({ stream: true as never }), 'For any stream, write stream: {}.'],
  [() => story.filter({ stream: { operaton: 'x' } as never }), 'Did you mean "operation"?'],
])('bad input %# is refused', (act, wording) => {
  expect(act).toThrow(wording);
});

test('a server-sent event with no name answers to "message", as in a browser', () => {
  const trace = Trace.from([{}, { stream: 1, body: 1 }, { stream: 1, headers: { event: 'tick' } }]);

  for (const event of ['message', undefined])
    expect(idsOf(trace.filter({ stream: {}, headers: { event } }))).toEqual([2]);
});
