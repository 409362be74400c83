import { randomUUID } from 'node:crypto';
import {
  eventually,
  exploreFaults,
  never,
  type FaultExploration,
  type FaultExplorationOptions,
  type Run,
  type Trace,
} from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import {
  buy,
  enactShop,
  payments,
  wordFor,
  type PaymentOptions,
  type Purchase,
} from '../../support/silent-systems';

const NO_SILENCE = { quietFor: 0, timeout: 30_000 };

async function explorePayments(options: PaymentOptions, more: object = {}): Promise<FaultExploration> {
  await using system = await payments(options);
  return await exploreFaults({
    observe: system.broker,
    scenario: system.pay,
    faults: ['duplicate'],
    only: { operation: 'pay' },
    invariant: ({ output }) => system.charges(output) === 1,
    ...more,
  });
}

async function exploreShop(
  sell: (purchase: Purchase) => unknown,
  options: Partial<FaultExplorationOptions>,
): Promise<FaultExploration> {
  await using run = await enactShop(sell);
  const base = { observe: run, scenario: () => buy(run), invariant: () => true, maxFaults: 1 };
  return await exploreFaults({ ...base, faults: ['fail'], ...options });
}

describe('a late message', () => {
  test.each<PaymentOptions>([
    { takes: 120 },
    { takes: 400 },
    { takes: 950 },
    { takes: 120, isMute: true },
    { takes: 120, isMute: true, seemsDone: true },
    { takes: 950, isMute: true, seemsDone: true },
    { takes: 120, heartbeat: 100 },
    { takes: 0, heartbeat: 800 },
  ])('of a consumer that works in silence: %j', async (options) => {
    const [faulty, sound] = await Promise.all([
      explorePayments(options),
      explorePayments({ ...options, isIdempotent: true }),
    ]);

    expect(faulty.message).toContain('broken by 1 fault, and by no fewer:\n  duplicate order pay event');
    await expect(sound).toHold();
  });

  test.each([true, false])('of a retry that backs off; traceparent passed on: %p', async (passesOn) => {
    const retrying = (isBlind: boolean): Promise<FaultExploration> =>
      exploreShop(
        async ({ call, later, traceparent }) => {
          const charge = (path: string): Promise<boolean> =>
            call('bank', path, {}, passesOn ? { traceparent } : {});
          // The first call that fails is never tried again, so it teaches nothing.
          await call('post', '/notices');
          if (!(await charge('/charges'))) later(400, () => charge(isBlind ? '/charges' : '/status'));
        },
        {
          faults: ['lose-reply'],
          invariant: ({ trace }) => trace.messages.filter(({ url }) => url === '/charges').length === 1,
        },
      );
    const [faulty, sound] = await Promise.all([retrying(true), retrying(false)]);

    expect(faulty.message).toContain('lose-reply shop -> bank PUT /charges');
    await expect(sound).toHold();
  });

  test('of a retry by a caller that has reported failure, though it lands in a busy run', async () => {
    let orders = 0;
    const { message } = await exploreShop(
      async ({ call, later }) => {
        const amount = ++orders;
        if (await call('bank', '/charges', { amount })) return undefined;
        later(400, () => call('bank', '/charges', { amount }));
        return new Error('Not paid yet.');
      },
      {
        faults: ['lose-reply', 'delay'],
        invariant: ({ trace }) => trace.filter({ to: 'bank', body: { amount: orders } }).length <= 1,
      },
    );

    expect(message).toContain('by no fewer:\n  lose-reply shop -> bank PUT /charges');
  });

  test('that follows more than a full wait, but is heard during a later run', async () => {
    await using system = await payments({ takes: 1500 });
    const { message } = await exploreFaults({
      ...{ observe: system.broker, scenario: system.pay, faults: ['duplicate'], only: { operation: 'pay' } },
      invariant: ({ trace, output }) =>
        trace.messages.filter(
          ({ operation, body }) => operation === 'charged' && (body?.value as { id: number }).id === output,
        ).length <= 1,
    });

    expect(message).toContain('by no fewer:\n  duplicate order pay event');
  }, 120_000);

  test('of a back-off that grows past a full wait', async () => {
    const retrying = (pauses: readonly number[]): Promise<FaultExploration> =>
      exploreShop(
        ({ call, later }) => {
          const charge = async ([pause, ...rest]: readonly number[]): Promise<void> => {
            if (!(await call('bank', '/charges')) && pause) later(pause, () => charge(rest));
          };
          void charge(pauses);
        },
        { maxFaults: 2, invariant: eventually({ to: 'bank' }) },
      );
    const [faulty, sound] = await Promise.all([retrying([400]), retrying([400, 1600])]);

    expect(faulty.message).toContain('broken by 2 faults');
    await expect(sound).toHold();
  }, 120_000);

  test('that a delay sets off, and that lands in a later run', async () => {
    const wasDelayed = ({ messages }: Trace): boolean =>
      messages.some(({ url, injected }) => url === '/charges' && injected.includes('hold'));
    await using run: Run = await enactShop(async ({ call, later }) => {
      await call('bank', '/charges');
      // More than one, since a busy sender can hide a message that carries no id.
      if (wasDelayed(run.trace))
        for (const delay of [200, 240, 280, 320]) later(delay, () => call('post', '/alarms'));
      await call('bank', '/receipts');
    });

    const { message } = await exploreFaults({
      ...{ observe: run, scenario: () => buy(run), maxFaults: 1, delay: 100 },
      faults: ['delay', 'duplicate'],
      invariant: ({ trace }) => !wasDelayed(trace) || !trace.messages.some(({ url }) => url === '/alarms'),
    });

    expect(message).toContain('by no fewer:\n  delay shop -> bank PUT /charges\n');
  });

  test('that no wait is long enough for leaves the verdict open', async () => {
    let previous: string | undefined;
    const result = await exploreShop(
      async ({ call, traceparent }) => {
        // Each purchase is charged only when the next one comes.
        if (previous) await call('bank', '/charges', {}, { traceparent: previous });
        previous = traceparent;
        await call('post', '/parcels');
      },
      { settle: NO_SILENCE },
    );

    expect(result.verdict).toBe('inconclusive');
    expect(() => expect(result).toHold()).toThrow(
      /kept coming after their run had been judged[^]*PUT \/charges/,
    );
  });

  test('is no heartbeat, and a heartbeat keeps no delayed call waiting', async () => {
    let isBeating = false;
    const result = await exploreShop(
      ({ call, later }) => {
        const beat = (): void => later(100, () => (beat(), call('post', '/health')));
        if (!isBeating) beat();
        isBeating = true;
        return call('bank', '/charges');
      },
      { faults: ['delay'], delay: 300 },
    );

    expect(result).toMatchObject({ verdict: 'holds' });
  });
});

describe('work that sends no message', () => {
  test.each(['duplicate', 'lose-reply'] as const)(
    'is waited for after %s, though other runs follow',
    async (fault) => {
      const booking = async (isIdempotent: boolean): Promise<FaultExploration> => {
        const bookings = new Map<string, number>();
        await using run: Run = await enactShop(async ({ call, later }) => {
          const id = randomUUID();
          if (!(await call('bank', '/charges'))) await call('bank', '/charges');
          const charges = run.trace.filter({ to: 'bank' }).length;
          later(400, () => bookings.set(id, isIdempotent ? 1 : charges));
          latest = id;
          await call('post', '/parcels');
        });
        let latest = '';
        return await exploreFaults({
          ...{ observe: run, faults: [fault], maxFaults: 1, scenario: () => buy(run).then(() => latest) },
          invariant: ({ output = '' }) => (bookings.get(output) ?? 0) <= 1,
        });
      };
      const [faulty, sound] = await Promise.all([booking(false), booking(true)]);

      expect(faulty.message).toContain(`by no fewer:\n  ${fault} shop -> bank PUT /charges`);
      await expect(sound).toHold();
    },
  );

  test('is not missed by an invariant that an unfinished state meets', async () => {
    await using system = await payments({ takes: 120, isMute: true, seemsDone: true });
    const { message } = await exploreFaults({
      ...{ observe: system.broker, scenario: system.pay, faults: ['duplicate'] },
      invariant: ({ output }) => system.charges(output) <= 1,
    });

    expect(message).toContain('by no fewer:\n  duplicate order pay event');
  });
});

test("the test's own message gets a fault only where `only` names it", async () => {
  const chargedOnce = (only: FaultExplorationOptions['only']): Promise<FaultExploration> =>
    exploreShop(({ call }) => call('bank', '/charges'), {
      ...{ only, faults: ['duplicate'], settle: NO_SILENCE },
      invariant: ({ trace }) => trace.filter({ to: 'shop', kind: 'request' }).length === 1,
    });

  for (const own of [{ operation: 'POST /buy' }, { to: 'shop' }])
    expect((await chargedOnce([own, { to: 'bank' }])).message).toContain('duplicate test -> shop POST /buy');
  await expect(await chargedOnce({ kind: 'request' })).toHold();
});

describe('an id in a path', () => {
  let count = 0;
  const shipsOnlyIfPaid: FaultExplorationOptions['invariant'] = ({ trace }) =>
    !trace.messages.some(({ to }) => to === 'post') ||
    trace.filter({ from: 'bank', failed: true }).length === 0;

  test.each([
    ['a UUID', randomUUID, 4],
    ['a word', () => wordFor(count++), 5],
  ])('that is %s', async (_form, newId, runs) => {
    const shipping = (isCareful: boolean): Promise<FaultExploration> =>
      exploreShop(
        async ({ call }) => {
          const isPaid =
            (await call('bank', '/charges/limits')) && (await call('bank', `/charges/${newId()}`));
          if (isPaid || !isCareful) await call('post', '/parcels');
        },
        {
          invariant: shipsOnlyIfPaid,
          settle: NO_SILENCE,
          ...(!isCareful && { only: { url: /charges\/(?!limits)/ } }),
        },
      );

    expect((await shipping(false)).message).toContain(
      'by no fewer:\n  fail shop -> bank PUT /charges/{id}\n',
    );
    expect(await shipping(true)).toMatchObject({ verdict: 'holds', runs });
  });
});

test('a fault whose message does not come again is not explored', async () => {
  let isCached = false;
  const result = await exploreShop(
    async ({ call }) => {
      isCached ||= await call('post', '/rates');
      await call('bank', '/charges');
    },
    { settle: NO_SILENCE },
  );

  expect(result.verdict).toBe('inconclusive');
  expect(result.message).toContain(
    'never fired, since their message did not come again:\n  fail shop -> post PUT /rates',
  );
});

describe('a check that cannot fail', () => {
  const explore = (options: Partial<FaultExplorationOptions>): Promise<FaultExploration> =>
    exploreShop(({ call }) => call('bank', '/charges'), { settle: NO_SILENCE, ...options });

  test.each<[string, (role: string) => Partial<FaultExplorationOptions>]>([
    ['only', (to) => ({ only: [{ to: 'bank' }, { to }] })],
    ['a rule', (to) => ({ invariant: never({ to }) })],
    ['a function', (to) => ({ invariant: ({ trace }) => expect(trace).not.toHaveMessage({ to }) })],
  ])('is refused for a misspelt name in %s', async (_place, optionsWith) => {
    await expect(explore(optionsWith('psot'))).rejects.toThrow('Did you mean "post"?');
    await expect(await explore(optionsWith('post'))).toHold();
  });

  test('is refused, or vacuous, with no message to strike', async () => {
    await expect(explore({ only: [] })).rejects.toThrow('only is an empty list');
    expect((await explore({ only: { to: 'post' } })).message).toContain('Nothing was explored');
  });
});
