import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { analyseRules, bind, loadRules, never, precedes, respondsTo, Trace } from 'choreo-rehearsal';

const socket = { from: 'shop', to: 'chat', operation: 'GET /ws' };
const ping = { from: 'shop', stream: { id: bind('socket') }, body: { type: 'ping' } };
const pong = { from: 'chat', stream: { id: bind('socket') }, body: { type: 'pong' } };
const answered = respondsTo(pong, ping);

function pongOn(stream: number): Trace {
  return Trace.from([
    socket,
    socket,
    { stream: 1, from: 'shop', body: { type: 'ping' } },
    { stream, body: { type: 'pong' } },
  ]);
}

test('a variable ties frames to one stream', () => {
  expect([1, 2].map((stream) => answered.check(pongOn(stream)).verdict)).toEqual(['satisfied', 'violated']);
});

test('a stream from another trace is not the one that has its number here', () => {
  const opened = precedes({ kind: 'request', id: bind('socket') }, pong);
  const frame = pongOn(1).messages[3]!;

  expect(opened.check(pongOn(1)).verdict).toBe('satisfied');
  expect(opened.check(Trace.from([socket, frame])).verdict).toBe('violated');
});

test('a rule file can speak of frames and trailers', async () => {
  const folder = mkdtempSync(path.join(tmpdir(), 'frame-rules-'));
  const file = path.join(folder, 'frames.rules.json');
  const clean = never({ kind: 'response', trailers: { 'x-error': bind('any') } });
  writeFileSync(file, JSON.stringify({ version: 1, rules: [answered, clean] }));
  const rules = await loadRules(file).finally(() => rmSync(folder, { recursive: true }));
  const trace = Trace.from([...pongOn(2), socket, { kind: 'response', trailers: { 'X-Error': 'late' } }]);

  expect(rules.map((rule) => rule.check(trace).verdict)).toEqual(['violated', 'violated']);
});

test('the analysis makes frames, and knows that one has the operation of its stream', () => {
  const onSocket = { stream: { operation: 'GET /ws' }, from: 'shop' };
  const rule = respondsTo({ stream: { to: 'chat' }, from: 'chat' }, onSocket);
  const { holds, rules } = analyseRules(rule).triggerable();

  expect(holds).toBe(true);
  expect(rule.check(rules[0]!.witness!).verdict).toBe('satisfied');
  expect(analyseRules([rule, never({ operation: 'GET /ws' })]).triggerable().holds).toBe(false);
});
