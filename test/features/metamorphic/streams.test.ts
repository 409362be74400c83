import {
  assertRole,
  Choreography,
  exploreFaults,
  exploreScalability,
  messageMutants,
  relation,
  Role,
  sameMessages,
  Service,
  type RSClient,
  type Run,
} from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import { choreographyOf } from '../choreography/relays';
import { board, startTicker, ticker } from '../choreography/ticker';
import { choreography, definitions, flows, save, task } from '../conformance/support/bpmn';

function enact(query = ''): Promise<Run> {
  return choreographyOf(['board', 'ticker'], [board(query), ticker]).enact();
}

function publish(run: Run, price: number): Promise<unknown> {
  return run.client<RSClient>('ticker').post(`/prices/${price}`);
}

describe('a relation', () => {
  const check = (run: Run, followUp: (price: number) => number) =>
    relation({
      name: 'the board hears the same',
      source: [5],
      followUp,
      observe: run,
      run: (price) => publish(run, price),
      expect: sameMessages({ only: { stream: {} } }),
    }).check();

  test.each([
    ['an idle stream', ''],
    ['a stream that never stops ticking', '?every=20'],
  ])('compares frames, and is not held up by %s', async (_title, query) => {
    await using run = await enact(query);

    expect(await check(run, (price) => price)).toMatchObject({ verdict: 'holds' });
    expect((await check(run, (price) => price + 1)).message).toMatch(/is violated[^]*price/);
  });

  test('takes no frame of a trace for an input', async () => {
    await using run = await enact();
    await run.reset();
    await publish(run, 5);
    await run.settled();
    const inputs: unknown[] = [];

    await relation({
      name: 'any',
      source: run.trace.snapshot(),
      followUp: (input) => input,
      run: (input) => inputs.push(input),
      expect: () => true,
    }).check();

    expect(run.trace).toHaveMessage({ body: { price: 5 } });
    expect(inputs).toEqual([{}, {}]);
  });
});

test('frames give no mutants and get no explored faults', async () => {
  await using run = await enact();

  const result = await exploreFaults({
    observe: run,
    scenario: () => publish(run, 5),
    invariant: () => true,
  });

  expect(run.trace).toHaveMessage({ from: 'ticker', to: 'board', body: { price: 5 } });
  expect(result).toMatchObject({ verdict: 'vacuous', runs: 1 });
  expect(messageMutants(run)).toEqual([]);
});

test('frames that a fault holds are no backlog', async () => {
  await using run = await enact();
  run.edge('board', 'ticker').on({ stream: {} }).hold();
  const plan = { steps: 2, scale: [5], tolerance: 1000, observe: run, progress: false };

  const { steps } = await exploreScalability(plan, async (count) => {
    for (let price = 0; price < count; price++) await publish(run, price);
    return [1, 1, 1];
  });

  expect(run.trace).toHaveMessage({ stream: {}, outcome: 'pending' });
  expect(steps.map(({ backlog }) => backlog)).toEqual([undefined, undefined]);
});

describe("a role's protocol", () => {
  const watch = task('watch', 'A>B GET /prices');
  const post = task('post', 'A>B POST /prices/5');

  function check(...elements: string[]): Promise<void> {
    const role = new Role('B');
    const model = save(definitions(choreography(...elements)));
    const service = new Service({ start: startTicker, path: '/' });
    return assertRole(role, service, {
      choreography: new Choreography({ model, roles: [new Role('A'), role] }),
      protocol: { timeout: 1000, requests: { 'GET /prices': { query: { every: 10 } } } },
    });
  }

  test('ends although frames that the model does not draw keep coming', () =>
    check(watch, post, flows('watch post')));

  test('judges the frames that the model draws', async () => {
    const price = task('price', 'B>A price');
    await check(watch, post, price, flows('watch post price'));

    await expect(check(watch, price, flows('watch price'))).rejects.toThrow('it still owes: B -> A price');
  });
});
