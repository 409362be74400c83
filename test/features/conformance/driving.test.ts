import { loadModel, Trace } from 'choreo-rehearsal';
import { drawn, flows, FUTURE_MARKET, nodes, task, traceOf } from './support/bpmn';

test('a stepper says what may come next, and is unmoved by a deviation', async () => {
  const stepper = (await drawn(task('ask', 'A<>B'), task('tell', 'B>C'), flows('ask tell'))).stepper();
  const log = traceOf('A>B ask, B>C tell, A>Z log, B>A ask response, B>C tell').messages.map((message) =>
    [
      stepper.advance(message),
      ...stepper.enabled.map(({ from, kind }) => `${from} ${kind}`),
      stepper.mayEnd,
    ].join(),
  );
  expect(log).toEqual([
    'accepted,B reply,false',
    'deviates,B reply,false',
    'ignored,B reply,false',
    'accepted,B request,false',
    'accepted,true',
  ]);
});

test('the branches reach a choice that chance would not', async () => {
  const levels = Array.from({ length: 25 }, (_, at) => [
    nodes('exclusiveGateway', `g${at}`) + task(`on${at}`, 'A>B') + task(`off${at}`, 'A>B'),
    flows(`g${at} on${at} g${at + 1}, g${at} off${at}`),
  ]);
  expect((await drawn(...levels.flat(), nodes('endEvent', 'g25'))).branches()).toHaveLength(26);
});

test("Future Market's branches conform, and cover it", async () => {
  const model = await loadModel(FUTURE_MARKET);
  for (const run of model.branches()) {
    const trace = Trace.from(
      run.map(({ from, to, operation, kind, answers }) => ({
        ...{ from, to, operation, kind: kind === 'reply' ? 'response' : kind },
        answers: answers === undefined ? undefined : answers + 1,
      })),
    );
    expect(model.check(trace).verdict).toBe('conforms');
  }
  expect(model.coverage().missed).toEqual([]);
});

test("a message finds its operation in a contract's spelling", async () => {
  const model = await drawn(
    task('ask', 'A>B Get price'),
    task('told', 'B>A Get price reply'),
    flows('ask told'),
  );
  const operations = model
    .branches()[0]
    ?.map((message) => model.operationAmong(message, ['buy', 'getPrice']));
  expect(operations).toEqual(['getPrice', 'getPrice']);
});

test('the layout has the ids that coverage uses', async () => {
  const [layout] = (await loadModel(FUTURE_MARKET)).layout();
  expect(layout?.shapes.find(({ id }) => id === 'pay')).toMatchObject({
    type: 'choreographyTask',
    name: 'pay',
    width: 130,
  });
  expect(layout?.shapes).toContainEqual(
    expect.objectContaining({ name: 'supermarket', band: 'top_initiating', multiple: true }),
  );
  expect(layout?.edges.find(({ id }) => id === 'stock-to-pay')?.points).toHaveLength(2);
});

describe('an event with several receivers', () => {
  function published(...receivers: string[]): Trace {
    const trace = new Trace();
    const deliveries = receivers.map((to) => ({ to, outcome: 'acknowledged', time: 0 }) as const);
    trace.recorder.record({ kind: 'event', from: 'A', operation: 'order/placed', deliveries });
    return trace;
  }

  test.each([
    ['B C', 'conforms'],
    ['C Z B B', 'conforms'],
    ['B', 'incomplete'],
    ['B C D', 'deviates'],
  ])('delivered to %s: %s', async (receivers, verdict) => {
    const model = await drawn(task('b', 'A>B Order placed'), task('c', 'A>C Order placed'), flows('b c'));
    expect(model.check(published(...receivers.split(' '))).verdict).toBe(verdict);
  });
});
