import { randomUUID } from 'node:crypto';
import {
  conserved,
  conservedAcross,
  duplicated,
  equality,
  never,
  relation,
  sameMessages,
  shift,
  Trace,
  type Disturbance,
  type MessageOutline,
  type RelationDefinition,
  type RelationResult,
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

type Claim = Partial<RelationDefinition<{ amount: number }>>;

async function checkShop(sell: (purchase: Purchase) => unknown, claim: Claim): Promise<RelationResult> {
  await using run = await enactShop(sell);
  return await relation<{ amount: number }>({
    ...{ name: 'buying', source: [{ amount: 5 }], observe: run, settle: { quietFor: 0, timeout: 30_000 } },
    run: (order) => buy(run, order),
    followUp: (order) => order,
    expect: sameMessages(),
    ...claim,
  }).check();
}

describe('a late message', () => {
  async function checkPayments(options: PaymentOptions): Promise<RelationResult> {
    await using system = await payments(options);
    let id: number;
    return await relation({
      ...{ name: 'charged once', source: [1], observe: system.broker },
      run: async () => (id = await system.pay()),
      state: () => system.charges(id),
      disturb: duplicated({ operation: 'pay' }),
      expect: [equality(), (source) => source.output === 1],
    }).check();
  }

  test.each<PaymentOptions>([
    { takes: 120 },
    { takes: 400 },
    { takes: 950 },
    { takes: 120, isMute: true },
    { takes: 120, isMute: true, seemsDone: true },
    { takes: 120, heartbeat: 300 },
  ])('of a consumer that works in silence: %j', async (options) => {
    const [faulty, sound] = await Promise.all([
      checkPayments(options),
      checkPayments({ ...options, isIdempotent: true }),
    ]);

    expect(faulty.counterexample).toMatchObject({ source: { output: 1 }, followUp: { output: 2 } });
    await expect(sound).toHold();
  });

  test.each<[string, Disturbance, number]>([
    ['duplicated', duplicated({ operation: 'pay' }), 2],
    ['dropped', (on) => on({ operation: 'pay' }).drop(), 0],
  ])('leaves no two unfinished states to be found equal: %s', async (_fault, disturb, output) => {
    await using system = await payments({ takes: 400, isMute: true, seemsDone: true });
    let id: number;
    const { counterexample } = await relation({
      ...{ name: 'charged once', source: [1, 2], observe: system.broker, disturb },
      run: async () => (id = await system.pay()),
      state: () => system.charges(id),
      expect: equality(),
    }).check();

    expect(counterexample).toMatchObject({ source: { output: 1 }, followUp: { output } });
  });

  test('that follows the usual short pause is judged with its own execution', async () => {
    const { message } = await checkShop(
      ({ body, call, later }) => {
        for (const pause of body.amount === 3 ? [30, 70] : [30])
          later(pause, () => call('bank', '/charges', body));
      },
      {
        ...{ source: [1, 2, 3, 4, 5].map((amount) => ({ amount })), settle: undefined },
        expect: (source, followUp) =>
          [source, followUp].every(
            ({ input, trace }) => trace.filter({ to: 'bank', body: input }).length === 1,
          ),
      },
    );

    expect(message).toContain('is violated (case 3)');
  });

  test.each([true, false])('after the very last execution; traceparent passed on: %p', async (passesOn) => {
    const shipping = (partner: 'post' | 'bank'): Promise<RelationResult> =>
      checkShop(
        ({ body, call, later, traceparent }) =>
          body.amount === 3 && later(400, () => call(partner, '/late', {}, passesOn ? { traceparent } : {})),
        {
          ...{ source: [1, 2, 3].map((amount) => ({ amount })), followUp: undefined, settle: undefined },
          expect: never({ to: 'post' }),
        },
      );
    const [faulty, sound] = await Promise.all([shipping('post'), shipping('bank')]);

    expect(faulty.message).toMatch(/is violated \(case 3\)[^]*shop -> post PUT \/late/);
    await expect(sound).toHold();
  });

  test('that no wait is long enough for leaves the verdict open', async () => {
    await using run = await enactShop(async ({ call, traceparent }) => {
      if (previous) await call('bank', '/charges', {}, { traceparent: previous });
      previous = traceparent;
    });
    let previous: string | undefined;
    const claim = relation({
      ...{ name: 'unpaid', source: [1, 2], observe: run, settle: { quietFor: 0 } },
      ...{ reset: () => run.reset(), run: () => buy(run), expect: never({ to: 'post' }) },
    });

    await expect(expect(claim).toHold()).rejects.toThrow('"unpaid" has no verdict. Messages kept coming');
  });

  test.each([30, 500])('is no heartbeat: one every %d ms is not compared', async (heartbeat) => {
    await using system = await payments({ takes: 0, heartbeat });
    const claim = { name: 'alike', source: [1, 2, 3, 4, 5, 6], followUp: (one: number) => one };

    await expect(
      relation({ ...claim, run: system.pay, observe: system.broker, expect: sameMessages() }),
    ).toHold();
  });
});

describe('a message that never arrived', () => {
  const sell = async ({ call, body }: Purchase): Promise<unknown> => call('bank', '/charges', body);

  test('carries no quantity', async () => {
    const expectation = conservedAcross(
      [
        { of: { to: 'shop' }, at: 'amount' },
        { of: { to: 'bank' }, at: 'amount' },
      ],
      { per: 'execution' },
    );
    const lost = await checkShop(sell, { expect: expectation, disturb: (on) => on({ to: 'bank' }).drop() });

    expect(lost.message).toMatch(/In the follow-up, the quantity changes[^]*0 in \{ to: "bank" \}/);
    await expect(await checkShop(sell, { expect: expectation })).toHold();
  });

  test('is not the same as one that did', async () => {
    await using system = await payments({ takes: 0, isMute: true });
    const claim = {
      name: 'alike',
      source: [1],
      run: system.pay,
      observe: system.broker,
      settle: { quietFor: 0 },
    };
    const check = (fault: 'drop' | 'delay'): Promise<RelationResult> =>
      relation({
        ...claim,
        disturb: (on) => on({ to: 'payment' })[fault](1),
        expect: sameMessages(),
      }).check();

    expect((await check('drop')).message).toMatch(/differs from the source's[^]*lost/);
    await expect(await check('delay')).toHold();
  });
});

describe('an id in a path', () => {
  let count = 0;

  test.each([
    ['a UUID', randomUUID],
    ['a word', () => wordFor(count++)],
  ])('that is %s may be renamed, but only in the same way everywhere', async (_form, newId) => {
    const selling = (isMuddled: boolean): Promise<RelationResult> =>
      checkShop(
        async ({ call, body }) => {
          const id = newId();
          await call('bank', `/charges/${id}`);
          await call('post', '/parcels', { orderId: isMuddled && body.amount === 6 ? newId() : id });
        },
        { followUp: shift('amount', 1), expect: sameMessages({ except: { from: 'test' } }) },
      );

    expect((await selling(true)).message).toContain('No renaming of ids');
    await expect(await selling(false)).toHold();
  });

  test('is not a step that follows from the input', async () => {
    const { message } = await checkShop(
      ({ call, body }) => call('bank', body.amount === 5 ? '/charges/confirm' : '/charges/cancel'),
      { followUp: shift('amount', 1), expect: sameMessages({ except: { from: 'test' } }) },
    );

    expect(message).toMatch(/Only the source has .*PUT \/charges\/confirm/);
  });

  test('does not keep recorded calls from being a pair', async () => {
    const call = (amount: number, fee: number): MessageOutline[] => [
      { to: 'bank', operation: `PUT /charges/${randomUUID()}`, body: { amount } },
      { kind: 'response', body: { fee } },
    ];
    const flatFee = relation({
      name: 'flat',
      followUp: shift('amount', 1),
      expect: conserved({ at: 'fee' }),
    });
    const check = (fee: number): Promise<RelationResult> =>
      flatFee.checkTrace(Trace.from([...call(5, 1), ...call(6, fee)]));

    expect((await check(2)).message).toContain('went from 1 to 2');
    await expect(await check(1)).toHold();
  });
});

describe('a check that cannot fail', () => {
  const sell = ({ call, body }: Purchase): Promise<unknown> => call('bank', '/charges', body);
  const hop = { of: { to: 'shop' }, at: 'amount' };

  test.each<[string, (role: string) => Claim]>([
    ['only', (to) => ({ expect: sameMessages({ only: [{ to: 'shop' }, { to }] }) })],
    ['except', (to) => ({ expect: sameMessages({ except: { to } }) })],
    ['a hop', (to) => ({ expect: conservedAcross([hop, { ...hop, of: [hop.of, { to, method: 'GET' }] }]) })],
    ['a rule', (to) => ({ expect: never({ to, method: 'GET' }) })],
    [
      'a function',
      (to) => ({ expect: ({ trace }) => expect(trace).not.toHaveMessage({ to, method: 'GET' }) }),
    ],
    [
      'a disturbance',
      (to) => ({ disturb: [duplicated({ to: 'bank' }), duplicated({ to })], expect: () => true }),
    ],
  ])('is refused for a misspelt role in %s', async (_place, claimWith) => {
    await expect(checkShop(sell, claimWith('bnak'))).rejects.toThrow('Did you mean "bank"?');
    await expect(await checkShop(sell, claimWith('bank'))).toHold();
  });

  test.each<[string, (field: string) => Claim]>([
    ['ignore', (ignore) => ({ expect: sameMessages({ ignore }) })],
    ['unordered', (unordered) => ({ expect: sameMessages({ unordered }) })],
    ['at', (at) => ({ run: (order) => order, expect: conserved({ at }) })],
    ['ids', (ids) => ({ run: (order) => order, expect: equality({ ids }) })],
  ])('is refused for a misspelt field in %s', async (option, claimWith) => {
    await expect(checkShop(sell, claimWith('amuont'))).rejects.toThrow(
      `${option} names "amuont", which no execution has. Did you mean "amount"?`,
    );
    await expect(await checkShop(sell, claimWith('amount'))).toHold();
  });

  test('is refused for a misspelt start', async () => {
    await using run = await enactShop(sell);
    await buy(run, { amount: 5 });
    const claim = relation({ name: 'unshipped', expect: never({ to: 'post' }) });

    await expect(claim.checkTrace(run, { start: { to: 'shpo' } })).rejects.toThrow('Did you mean "shop"?');
    await expect(await claim.checkTrace(run, { start: { to: 'shop' } })).toHold();
  });

  test('proves nothing with no input, no message, or a fault that never fires', async () => {
    const idle = { disturb: [duplicated({ to: 'bank' }), duplicated({ to: 'post' })], expect: () => true };

    expect((await checkShop(sell, { source: [] })).message).toContain('it had no input');
    expect((await checkShop(sell, { run: () => 1 })).message).toContain('there was no message to compare');
    expect(await checkShop(sell, idle)).toMatchObject({
      verdict: 'vacuous',
      message: expect.stringContaining('the fault never fired: duplicate on { to: "post" }') as unknown,
    });
    expect(() => sameMessages({ only: [] })).toThrow('only is an empty list');
  });
});
