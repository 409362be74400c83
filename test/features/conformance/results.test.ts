import { Trace, type Model } from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import { drawn, expectVerdicts, flows, judge, nodes, outlines, task, traceOf } from './support/bpmn';

function shop(): Promise<Model> {
  const tasks = [task('order', 'A>B'), task('pay', 'B<>C'), task('ship', 'B>D'), task('refuse', 'B>A')];
  return drawn(...tasks, nodes('exclusiveGateway', 'stock'), flows('order stock pay ship, stock refuse'));
}

const WHOLE = 'A>B order, B>C pay, C>B pay response, B>D ship';

test('a deviation gives the message, the role to blame and what was allowed', async () => {
  const model = await shop();
  const result = model.check(traceOf('A>B order, B>D ship'));

  expect(result.deviation).toMatchObject({
    message: { id: 2 },
    blame: 'B',
    allowed: [{ operation: 'pay' }, { operation: 'refuse' }],
  });
  expect(String(result)).toBe(`The trace deviates from ${model.file}.

B sent a message that the model does not allow here:
  #2 B -> D ship

Allowed instead:
  B -> C pay (line 4)
  B -> A refuse (line 6)

Before, in the conversation:
  #1 A -> B order`);
});

test('an incomplete conversation says who owes what', async () => {
  const result = (await shop()).check(traceOf('A>B order, B>C pay'));

  expect(result.owed).toMatchObject([{ from: 'C', to: 'B', operation: 'pay', kind: 'reply' }]);
  expect(String(result)).toContain('C still owes this message:\n  C -> B pay reply (line 4)');
});

test('a further round of a loop is allowed, but not owed', async () => {
  const model = await drawn(task('add', 'A>B', 'Standard'), task('bill', 'B>A'), flows('add bill'));
  expect(model.check(traceOf('A>B add')).owed).toMatchObject([{ operation: 'bill' }]);
});

test('conversations are judged apart', async () => {
  const [good, bad] = [outlines(WHOLE), outlines('A>B order, B>D ship')];
  const interleaved = good.flatMap((one, at) => [
    { ...one, conversation: 'good' },
    ...bad.slice(at, at + 1).map((other) => ({ ...other, conversation: 'bad' })),
  ]);
  const result = (await shop()).check(Trace.from(interleaved));

  expect(result.conversations.map(({ verdict }) => verdict)).toEqual(['conforms', 'deviates']);
  expect(String(result)).toMatch(/1 of 2 conversations failed[^]*in conversation bad/);
});

test('two runs with no id get a hint', async () => {
  expect(String((await shop()).check(traceOf(`${WHOLE}, ${WHOLE}`)))).toContain(
    'Messages with no id form one conversation.',
  );
});

test('an unknown sender may be any role that the model allows', async () => {
  const model = await shop();
  expectVerdicts(model, {
    '?>B order, ?>C pay, C>? pay response, ?>D ship': 'conforms',
    '?>B health, B>? health fault, A>B order, B>A refuse': 'conforms',
  });
  expect(model.check(traceOf('A>B order, ?>D ship')).deviation?.blame).toBe('B');
});

test('a message that never arrived does not count, so its retry is no deviation', async () => {
  const model = await shop();
  const [order = {}, pay = {}, ...rest] = outlines(WHOLE);
  const dropped = { ...pay, outcome: 'dropped' } as const;

  expect(judge(model, Trace.from([order, dropped, { kind: 'fault' }, pay, ...rest]))).toBe('conforms');
  expect(String(model.check(Trace.from([order, dropped])))).toContain(
    'never arrived:\n  #2 B -> C pay [dropped]',
  );
});

test('an HTTP error status is a fault', async () => {
  const [order = {}] = outlines(WHOLE);
  expect(judge(await shop(), Trace.from([order, { kind: 'response', status: 500 }]))).toBe('deviates at 2');
});

test('a task may be named after a declared fault', async () => {
  const model = await drawn(task('order', 'A>B'), task('none', 'B>A Out of stock'), flows('order none'));
  const endingIn = (name: string): string =>
    judge(model, Trace.from([...outlines('A>B order'), { kind: 'fault', body: { name } }]));
  expect([endingIn('OutOfStock'), endingIn('Other')]).toEqual(['conforms', 'deviates at 2']);
});

test('toConformTo takes whatever has a trace, and fails on a trace that proves nothing', async () => {
  const model = await shop();
  const optional = await drawn(
    nodes('exclusiveGateway', 'g'),
    nodes('endEvent', 'e'),
    task('t', 'A>B'),
    flows('g t, g e'),
  );

  expect({ trace: traceOf(WHOLE) }).toConformTo(model);
  expect(() => expect(traceOf(WHOLE)).not.toConformTo(model)).toThrow('4 messages in 1 conversation');
  expect(() => expect(traceOf('A>B order')).toConformTo(model)).toThrow('B still owes one of these messages');
  expect(() => expect(traceOf('x>y other')).toConformTo(optional)).toThrow("The trace's roles: x, y");
  expect(() => expect(traceOf(WHOLE)).toConformTo(shop() as never)).toThrow('Is an await missing?');
});

test('coverage adds up over checks', async () => {
  const model = await shop();
  model.check(traceOf(WHOLE));
  expect(String(model.coverage())).toBe(`Reached 3 of 4 tasks and 1 of 2 branches. Not reached:
  task refuse (line 6)
  branch stock -> refuse (line 11)`);

  const { coverage } = model.check(traceOf('A>B order, B>A refuse'));
  expect(coverage.missed.map(({ id }) => id)).toEqual(['pay', 'ship', 'stock-pay']);
  expect(model.coverage().missed).toEqual([]);
});

test('a branch that merely begins like the one taken is not covered', async () => {
  const tasks = [task('x1', 'A>B x'), task('x2', 'A>B x'), task('y', 'A>B'), task('z', 'A>B')];
  const model = await drawn(nodes('exclusiveGateway', 'g'), ...tasks, flows('g x1 y, g x2 z'));
  expect(model.check(traceOf('A>B x, A>B z')).coverage.missed.map(({ id }) => id)).toEqual([
    'x1',
    'y',
    'g-x1',
  ]);
});

test('a seed repeats its sample, and a model that cannot end has none', async () => {
  const model = await shop();
  const samples = [1, 2, 3, 4, 5, 6, 1].map((seed) => String(model.sample({ seed })));
  expect([new Set(samples).size, samples[0]]).toEqual([2, samples[6]]);

  const gateways = nodes('exclusiveGateway', 'g') + nodes('parallelGateway', 'join');
  const stuck = await drawn(gateways, task('x', 'A>B'), task('y', 'A>B'), flows('g x join, g y join'));
  expect(() => stuck.sample()).toThrow('Look for a parallel join');
  expect(String(stuck.check(traceOf('A>B x')))).toContain('The model is stuck here');
});
