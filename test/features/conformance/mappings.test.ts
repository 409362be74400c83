import {
  Trace,
  type ConformanceResult,
  type MessageOutline,
  type Model,
  type ModelOptions,
} from 'choreo-rehearsal';
import { choreography, drawn, expectVerdicts, flows, judge, modelOf, outlines, task } from './support/bpmn';

const pay = (part: string): MessageOutline => ({ from: 'A', to: 'B', operation: 'pay', body: { part } });
const PARTS = {
  deposit: { operation: 'pay', body: { part: 'deposit' } },
  rest: { operation: 'Pay', body: { part: /^rest/ } },
};

function mapped(operations: ModelOptions['operations'], ...parts: string[]): Promise<Model> {
  return modelOf(choreography(...parts), { operations });
}

test('patterns tell two tasks of one operation apart', async () => {
  const model = await mapped(PARTS, task('deposit', 'A>B'), task('rest', 'A>B'), flows('deposit rest'));

  expect(judge(model, Trace.from([pay('deposit'), pay('rest')]))).toBe('conforms');
  expect(judge(model, Trace.from([pay('deposit'), pay('deposit')]))).toBe('deviates at 2');
  expect(String(model.check(Trace.from([pay('rest')])))).toMatch(
    /does not match the pattern of "deposit":\n +body.part\n +expected "deposit"\n +received "rest"/,
  );
  expect(judge(model, model.sample())).toBe('conforms');
  expect(model.sample().messages[0]?.body?.value).toEqual({ part: 'deposit' });
});

test('a drawn reply follows the name that its request is mapped to', async () => {
  const model = await mapped(
    { pay: 'charge' },
    task('pay', 'A>B'),
    task('no', 'B>A pay fault'),
    flows('pay no'),
  );

  expectVerdicts(model, {
    'A>B charge, B>A charge fault': 'conforms',
    'A>B charge, B>A charge response': 'incomplete',
  });
  expect(judge(model, model.sample())).toBe('conforms');
});

test('a drawn reply follows the pattern that its request is mapped to', async () => {
  const tasks = [task('deposit', 'A>B'), task('rest', 'A>B'), task('ok', 'B>A rest response')];
  const model = await mapped(PARTS, ...tasks, flows('deposit rest ok'));
  const answering = (answers: number): string =>
    judge(model, Trace.from([pay('deposit'), pay('rest'), { kind: 'response', answers }]));

  expect([answering(1), answering(2)]).toEqual(['incomplete', 'conforms']);
  expect(judge(model, model.sample())).toBe('conforms');
});

test.each([
  ['declined', { operation: 'pay', status: 402 }, { status: 402 }, { status: 500 }],
  ['pay response', { body: { ok: true } }, { body: { ok: true } }, { body: { ok: false } }],
])('the reply "%s" can have a pattern of its own', async (name, pattern, right, wrong) => {
  const model = await mapped(
    { [name]: pattern },
    task('pay', 'A>B'),
    task('back', `B>A ${name}`),
    flows('pay back'),
  );
  const answered = (reply: object): string =>
    judge(model, Trace.from([pay(''), { kind: 'response', ...reply }]));

  expect(answered(right)).toBe('conforms');
  expect(answered(wrong)).not.toBe('conforms');
  expect(judge(model, model.sample())).toBe('conforms');
});

test('a wrong pattern is refused with its task', async () => {
  await expect(mapped({ pay: { part: 1 } as object }, task('pay', 'A>B'))).rejects.toThrow(
    'The operations option, at "pay": A pattern has no field "part".',
  );
  await expect(mapped({ pay: {} }, task('pay', 'A>B'))).rejects.toThrow('to a name or a pattern, not {}');
});

test('a task is covered by any call that fits its template', async () => {
  const model = await drawn(task('charge', 'A>B put /charges/{charge}'));
  const call = (operation: string): ConformanceResult =>
    model.check(Trace.from([{ from: 'A', to: 'B', operation }]));

  expect(call('PUT /charges/8f3a77').coverage.missed).toEqual([]);
  expect(call('PUT /charges/first').verdict).toBe('conforms');
  expect(call('PUT /refunds/8f3a77').verdict).toBe('deviates');
});

test('a sender may go on after a lost message, and then repeat both', async () => {
  const model = await drawn(task('a', 'A>B'), task('b', 'A>C'), flows('a b'));
  const both = outlines('A>B a, A>C b');
  const lost = both.map((outline) => ({ ...outline, outcome: 'dropped' }) as const);

  expect(judge(model, Trace.from([...lost, ...lost, ...both]))).toBe('conforms');
  expect(judge(model, Trace.from(lost.slice(1)))).toBe('deviates at 1');
});
