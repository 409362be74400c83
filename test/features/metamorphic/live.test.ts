import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import {
  addFilter,
  Choreography,
  complete,
  conserved,
  conservedAcross,
  delayed,
  duplicated,
  equality,
  eventually,
  generatedTests,
  Interceptor,
  loadContract,
  relation,
  reordered,
  RSClient,
  Service,
  split,
  subset,
  Trace,
  type AttachedRelation,
  type Relation,
  type RelationDefinition,
  type Run,
} from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import fc from 'fast-check';
import { balanceOf, DESCRIPTOR, open } from '../../../examples/money-transfer/tests/bank';

const CONTRACT = 'examples/restaurants/contracts/view.yaml';
const PLACES = [1, 2, 3, 4, 5, 6, 7].map((day) => ({
  id: `r${day}`,
  name: 'Cafe',
  zipCodes: [],
  openingHours: [{ day, open: 8, close: 12 }],
}));
const NO_GAP = { quietFor: 0, timeout: 30_000 };

interface Search {
  query?: { day?: number; hour?: number };
}

/** A search service whose replies are all valid. `invents` says for which days it adds a restaurant of its own. */
async function searchService(
  invents: (day: number) => boolean,
): Promise<{ interceptor: Interceptor; client: RSClient } & AsyncDisposable> {
  const server = createServer((request, response) => {
    const day = Number(new URL(request.url ?? '', 'http://localhost').searchParams.get('day'));
    const found = PLACES.filter(({ openingHours }) => day === 0 || openingHours[0]?.day === day);
    response.setHeader('content-type', 'application/json');
    response.end(JSON.stringify(day > 0 && invents(day) ? [...found, { ...PLACES[0], id: 'ghost' }] : found));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const endpoint = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const interceptor = await new Interceptor().intercept().to(new Service(CONTRACT, { endpoint }));
  return {
    interceptor,
    client: new RSClient(CONTRACT, { endpoint: interceptor.url }),
    [Symbol.asyncDispose]: () => interceptor.stop().then(() => server.close().closeAllConnections()),
  };
}

describe('through an interceptor', () => {
  const narrows = {
    name: 'a day never adds restaurants',
    followUp: addFilter('query.day', [6]),
    expect: subset({ key: 'id' }),
  };

  test('inputs come from a contract and shrink within it; each execution has its own messages', async () => {
    await using service = await searchService((day) => day === 6);
    const { counterexample } = await relation({
      ...narrows,
      source: async () => (await loadContract(CONTRACT)).operation('findRestaurants'),
      run: (request) => service.client.request('findRestaurants', request),
      observe: service.interceptor,
      settle: NO_GAP,
    }).check();

    expect(counterexample?.source.trace.messages.map(({ url, status }) => url ?? status)).toEqual([
      '/restaurants',
      200,
    ]);
    expect(counterexample?.followUp.trace.messages.map(({ url, status }) => url ?? status)).toEqual([
      '/restaurants?day=6',
      200,
    ]);
    expect(counterexample?.parting?.followUp).toMatchObject({ kind: 'response' });
  });

  test('inputs come from a recording, and a recording is checked without running anything', async () => {
    await using service = await searchService((day) => day === 6);
    const search = (request: Search): Promise<unknown> => service.client.request('findRestaurants', request);
    for (const query of [{}, {}, { hour: 9 }, { day: 1 }, { day: 2 }, { day: 6, hour: 3 }])
      await search({ query });
    const recorded = service.interceptor.trace.snapshot();
    const byDay = relation({ ...narrows, followUp: addFilter('query.day', [1, 2, 6]) });

    expect(await byDay.checkTrace(recorded)).toMatchObject({ verdict: 'holds', held: 4, executions: 0 });
    expect(await relation(narrows).checkTrace(recorded)).toMatchObject({ verdict: 'vacuous' });
    expect(
      await relation({ name: 'days', followUps: split('query.day', [1, 2]), expect: complete() }).checkTrace(
        recorded,
      ),
    ).toMatchObject({
      counterexample: { reason: expect.stringContaining('5 items that no follow-up has') },
    });
    const replayed = relation({
      ...narrows,
      source: recorded,
      run: search,
      given: ({ query }: Search) => query?.hour === 9,
    });
    expect(await replayed.check()).toMatchObject({ verdict: 'violated', cases: 2 });
    expect((await byDay.checkTrace(service.interceptor)).counterexample?.followUp.input).toEqual({
      query: { day: 6, hour: 9 },
    });
  });

  test("a client's secrets stay hidden, though nothing is observed", async () => {
    await using service = await searchService(() => true);
    service.client.trace.redact('name');
    const run = (request: Search): Promise<unknown> => service.client.request('findRestaurants', request);
    const attached = { relations: [{ ...narrows, operation: 'findRestaurants' }] };

    for (const checked of [
      relation({ ...narrows, source: [{}], run }),
      generatedTests(service.client, attached),
    ]) {
      const { message } = await checked.check();
      expect(message).toContain('ghost');
      expect(message).not.toContain('Cafe');
    }
  });

  test('a follow-up that would break the contract is skipped', async () => {
    await using service = await searchService(() => false);
    const run = (request: Search): Promise<unknown> => service.client.request('findRestaurants', request);
    const result = await relation({
      ...narrows,
      source: [{}],
      followUp: addFilter('query.day', [8]),
      run,
    }).check();

    expect(result.skipped).toEqual({ "a follow-up's input broke the contract": 1 });
  });

  test('a fault that never fires proves nothing, and is not left behind', async () => {
    await using service = await searchService(() => false);
    const disturbed = (operation: string): Relation<object> =>
      relation({
        name: 'slow',
        source: [{}],
        run: (request) => service.client.request('findRestaurants', request),
        observe: service.interceptor,
        disturb: [delayed({ operation }, 1), duplicated({ operation })],
        expect: equality(),
      });

    expect(await disturbed('findRestaurants').check()).toMatchObject({ verdict: 'holds', executions: 3 });
    expect((await disturbed('findRestaurants').check()).verdict).toBe('holds');
    const never = relation({
      name: 'idle',
      source: [1],
      run: () => 1,
      observe: service.interceptor,
      disturb: delayed({}, 1),
      expect: equality(),
    });
    expect((await never.check()).skipped).toEqual({ 'the fault (delay) never fired': 1 });
    expect(() => service.interceptor.verify()).not.toThrow();
    await expect(
      relation({
        name: 'bare',
        source: [1],
        run: () => 1,
        observe: new Trace(),
        disturb: delayed({}, 1),
        expect: equality(),
      }).check(),
    ).rejects.toThrow('not only a trace');
  });
});

describe('generated tests', () => {
  const relations: AttachedRelation[] = [
    {
      name: 'narrows',
      operation: 'findRestaurants',
      followUps: split('query.day', [5]),
      expect: subset({ key: 'id' }),
    },
  ];

  test('pass a wrong but valid reply, until a relation is attached', async () => {
    await using wrong = await searchService((day) => day === 5);

    await expect(generatedTests(wrong.client)).toHold();
    await expect(expect(generatedTests(wrong.client, { relations })).toHold()).rejects.toThrow(
      /Of 3 generated tests, 2 held[^]*ghost/,
    );
  });

  test('set an input aside if the good version fails it too, and go on', async () => {
    await using good = await searchService((day) => day === 5);
    await using bad = await searchService((day) => day >= 5);
    const nextDay: AttachedRelation = {
      name: 'each day has as many',
      operation: 'findRestaurants',
      followUp: () => ({ query: { day: 1 } }),
      expect: conserved({ at: (found: unknown[]) => found.length }),
    };
    const options = {
      relations: [nextDay],
      inputs: { findRestaurants: [2, 5, 6].map((day) => ({ query: { day } })) },
      knownGood: good.client,
    };

    expect(await generatedTests(good.client, options).check()).toMatchObject({
      verdict: 'holds',
      message: expect.stringMatching(/Set aside.*\n.*day: 5/),
    });
    expect((await generatedTests(bad.client, options).check()).results.at(-1)).toMatchObject({
      setAside: [{ input: { query: { day: 5 } } }],
      counterexample: { source: { input: { query: { day: 6 } } } },
    });
  });

  test('fail when what must be refused is accepted, and name a misspelt operation', async () => {
    await using service = await searchService(() => false);

    expect(
      (await generatedTests(service.client, { refusedInputs: { findRestaurants: [{}] } }).check()).message,
    ).toContain('It accepted the request.');
    await expect(generatedTests(service.client, { inputs: { findRestaurant: [] } }).check()).rejects.toThrow(
      'findRestaurants',
    );
  });
});

describe('over a broker', () => {
  const enact = async (env = {}): Promise<Run> =>
    (await Choreography.load(DESCRIPTOR)).enact({ services: { accounts: { env } } });
  const transferring = (
    run: Run,
    payee?: string,
  ): Omit<RelationDefinition<number, unknown, string[], number[]>, 'expect'> => ({
    name: 'a transfer',
    source: fc.integer({ min: 1, max: 100 }),
    reset: () => run.reset(),
    prepare: async () => [await open(run, 100), await open(run, 0)],
    // It does not wait: the relation does.
    run: (amount: number, [fromAccountId, toAccountId]: string[]) =>
      run
        .client<RSClient>('transfers')
        .request('createTransfer', { body: { fromAccountId, toAccountId: payee ?? toAccountId, amount } }),
    state: (_: number, accounts: string[]) => Promise.all(accounts.map((id) => balanceOf(run, id))),
    observe: run,
    settle: NO_GAP,
  });
  const twice = { disturb: duplicated({ operation: 'DebitRecorded' }), expect: equality() };
  const arrives = conservedAcross([
    { of: { operation: 'AccountDebited' }, at: 'data.amount' },
    { of: [{ operation: 'AccountCredited' }, { operation: 'AccountRefunded' }], at: 'data.amount' },
  ]);

  test('the services pass', async () => {
    await using run = await enact();
    const overtaken = reordered(
      { to: 'view', operation: 'AccountDebited' },
      { behind: { operation: 'AccountCredited' }, within: 30_000 },
    );

    await expect(relation({ ...transferring(run), ...twice })).toHold({ runs: 2 });
    await expect(relation({ ...transferring(run), disturb: overtaken, expect: equality() })).toHold({
      runs: 2,
    });
    await expect(
      relation({
        ...transferring(run, 'nobody'),
        expect: [conserved(), arrives, eventually({ operation: 'AccountRefunded' })],
      }),
    ).toHold({ runs: 2 });
    run.verify();
  });

  test('a service that acts twice on one event is caught, at the message that it should not have sent', async () => {
    await using run = await enact({ DEDUPLICATE: 'no' });
    const { counterexample, message } = await relation({ ...transferring(run), ...twice }).check();

    expect(counterexample).toMatchObject({
      source: { input: 1, output: [99, 1] },
      followUp: { output: [99, 2] },
    });
    expect(counterexample?.source.trace).not.toHaveMessage({ operation: 'openAccount' });
    expect(counterexample?.source.trace).not.toHaveMessage({ operation: 'getAccount' });
    expect(message).toMatch(/here > +- +\| #\d+ accounts -> .* AccountCredited/);
  });

  test.each([conserved(), arrives])('$name finds a missing refund', async (expectation) => {
    await using run = await enact({ IGNORE_EVENTS: 'FailedCreditRecorded' });

    await expect(relation({ ...transferring(run, 'nobody'), expect: expectation })).not.toHold({
      maxShrinks: 0,
    });
  });
});
