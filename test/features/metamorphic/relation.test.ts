import {
  equality,
  increases,
  permute,
  relation,
  subset,
  Trace,
  conserved,
  sameMessages,
  type RelationDefinition,
} from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import fc from 'fast-check';

const sum = (numbers: number[]): number => numbers.reduce((total, number) => total + number, 0);
const lists = fc.array(fc.nat(1000), { maxLength: 8 });

/** It counts a first item of 100 or more twice. */
const brokenSum = (numbers: number[]): number => sum(numbers) + ((numbers[0] ?? 0) >= 100 ? 1 : 0);
const orderIsNothing = { name: 'order is nothing', source: lists, followUp: permute(), expect: equality() };

describe('a check', () => {
  test('holds, and counts its cases and executions', async () => {
    const result = await relation({ ...orderIsNothing, run: sum }).check({ runs: 50 });

    expect(result).toMatchObject({ verdict: 'holds', cases: 50, seed: 1 });
    expect(result.held + sum(Object.values(result.skipped))).toBe(50);
    expect(result.executions).toBe(50 + result.held);
  });

  test('shrinks a violation, and replays it from its seed', async () => {
    const broken = relation({ ...orderIsNothing, run: brokenSum });
    const result = await broken.check({ seed: 7 });

    expect(result.counterexample?.source.input.toSorted((one, other) => one - other)).toEqual([0, 100]);
    expect(result.shrinks).toBeGreaterThan(0);
    expect((await broken.check({ seed: result.seed })).message).toBe(result.message);
    expect(result.message).toContain('Replay it with { seed: 7 }.');
  });

  test('shrinks no more than it is told to', async () => {
    const broken = relation({ ...orderIsNothing, run: brokenSum });
    const [none, few] = [await broken.check({ maxShrinks: 0 }), await broken.check({ maxShrinks: 3 })];

    expect(none).toMatchObject({ verdict: 'violated', shrinks: 0 });
    expect(few.executions).toBeLessThanOrEqual(none.executions + 6);
    expect(few.message).toContain('Shrinking stopped early: maxShrinks was reached.');
  });

  test('does not shrink a broken relation into an input that is merely refused', async () => {
    const run = (number: number): number => {
      if (number < 10) throw new Error('too small');
      return -number;
    };
    const source = fc.noBias(fc.nat(1e6));
    const result = await relation({
      name: 'rises',
      source,
      followUp: (n) => n + 1,
      run,
      expect: increases(),
    }).check();

    expect(result.counterexample).toMatchObject({ source: { input: 10 }, followUp: { output: -11 } });
  });

  test('shows both executions side by side', async () => {
    const { message } = await relation({ ...orderIsNothing, source: [[100, 0]], run: brokenSum }).check();

    expect(message).toMatchInlineSnapshot(`
     ""order is nothing" is violated (case 1).

     The follow-up's output is not what the source's calls for:
       (the whole value)
         expected 101
         received 100

             source                                               | follow-up
     input   [100, 0]                                             | [0, 100]
     output  101                                                  | 100

     Replay it with { seed: 1 }."
    `);
  });

  test('takes what an execution throws as a violation', async () => {
    const error = new Error('down');
    const run = (number: number): Promise<number> =>
      number > 1 ? Promise.reject(error) : Promise.resolve(1);
    const result = await relation({
      name: 'r',
      source: [1],
      followUp: () => 2,
      run,
      expect: equality(),
    }).check();

    expect(result.counterexample).toMatchObject({
      error,
      reason: 'The follow-up failed: down',
      source: { output: 1 },
    });
  });

  test('is not fooled by code that changes its arguments or returns the same object', async () => {
    const store = { total: 0 };
    const result = await relation({
      name: 'in place',
      source: [[1, 2]],
      followUp: (input) => input.reverse(),
      run: (input) => Object.assign(store, { total: input.pop() }),
      expect: equality(),
    }).check();

    expect(result.counterexample).toMatchObject({
      source: { input: [1, 2], output: { total: 2 } },
      followUp: { input: [2, 1] },
    });
  });
});

describe('follow-ups', () => {
  test("may be several, and depend on the source's output", async () => {
    const seen: number[][] = [];
    const result = await relation({
      name: 'several',
      source: [2],
      run: (number) => number * 10,
      followUps: [(_, source) => source.output + 1, () => undefined, (input) => Promise.resolve(input + 1)],
      expect: (source, followUp, all) => {
        seen.push([source.output, followUp.output, all.length]);
        expect(followUp.output).toBeGreaterThan(100);
      },
    }).check();

    expect(seen).toEqual([
      [20, 210, 2],
      [20, 30, 2],
    ]);
    expect(result.counterexample?.followUp.input).toBe(3);
    expect(result.message).toMatch(/toBeGreaterThan[^]*follow-up 2 of 2/);
  });

  test('come after a reset and a new preparation; without a reset, the case is prepared once', async () => {
    const steps: string[] = [];
    const definition = {
      name: 'steps',
      source: [1],
      prepare: (input: number) => steps.push(`prepare ${input}`),
      run: (input: number, prepared: number) => steps.push(`run ${input} after ${prepared}`),
      followUp: () => 2,
      expect: () => true,
    };
    await relation({ ...definition, reset: () => steps.push('reset') }).check();
    expect(steps.splice(0)).toEqual([
      'reset',
      'prepare 1',
      'run 1 after 2',
      'reset',
      'prepare 2',
      'run 2 after 5',
    ]);

    await relation(definition).check();
    expect(steps).toEqual(['prepare 1', 'run 1 after 1', 'run 2 after 1']);
  });
});

test('before and after: a transfer conserves the balances, unless it leaks', async () => {
  const transfers = (fee: number): RelationDefinition<number, void, number[], number[]> => ({
    name: 'money is conserved',
    source: fc.nat(50),
    prepare: () => [50, 0],
    run: (amount, balances) => void balances.splice(0, 2, 50 - amount, amount > 9 ? amount - fee : amount),
    state: (_, balances) => balances,
    expect: conserved(),
  });
  await expect(relation(transfers(0))).toHold();

  const { counterexample, message } = await relation(transfers(1)).check();
  expect(counterexample).toMatchObject({
    source: { input: 10, output: [50, 0] },
    followUp: { output: [40, 9] },
  });
  expect(message).toMatch(/went from 50 to 49, but must stay the same\.\s+before +\| after/);
});

describe('a check that proves nothing is vacuous', () => {
  const base = { name: 'r', source: fc.nat(), followUp: (n: number) => n, run: () => [1], expect: subset() };

  test.each([
    ['the input did not meet "given"', { given: () => false }],
    ['the executions did not meet "when"', { when: () => false }],
    ['there was no follow-up', { followUp: () => undefined }],
    ['"itmes" is not a list', { followUp: permute('itmes') }],
    ['the list in the output was empty', { run: () => [] }],
    ['it had no input', { source: [] }],
    [
      'subset: the list in "a" was empty',
      { run: () => ({ b: [1] }), expect: [subset({ at: 'a' }), subset({ at: 'b' })] },
    ],
  ])('%s', async (reason, change) => {
    const empty = relation({ ...base, ...change } as typeof base);

    expect(await empty.check()).toMatchObject({
      verdict: 'vacuous',
      message: expect.stringContaining(reason),
    });
    await expect(expect(empty).toHold()).rejects.toThrow('proved nothing');
    await expect(expect(empty).not.toHold()).rejects.toThrow('Expected a counterexample');
    await expect(empty).toHold({ allowVacuous: true });
  });

  test('inputs that fail the precondition do not use up the runs', async () => {
    const result = await relation({ ...base, given: (number) => number % 5 === 0 }).check({ runs: 30 });

    expect(result.held).toBe(30);
  });

  test.each([undefined, 0])('a precondition that gives %p is not met, live or on a trace', async (answer) => {
    const unmet = relation({ ...base, source: [1], given: () => answer as never });
    const trace = Trace.from([{ operation: 'add', body: 1 }, { kind: 'response' }]);
    const skipped = { 'the input did not meet "given"': 1 };

    expect((await unmet.check()).skipped).toEqual(skipped);
    expect((await unmet.checkTrace(trace)).skipped).toEqual(skipped);
  });
});

test('a case that a version known to be good fails too is set aside, and reported', async () => {
  const overflowing = (number: number): number => number % 100;
  const definition = {
    name: 'rises',
    source: [1, 99, 50],
    followUp: (n: number) => n + 1,
    expect: increases(),
    knownGood: { run: overflowing },
  };

  const good = await relation({ ...definition, run: overflowing }).check();
  expect(good).toMatchObject({ verdict: 'holds', held: 2, setAside: [{ input: 99 }] });
  expect(good.message).toMatch(/Set aside.*\n +99\n.*went from 99 to 0/);

  const bad = await relation({
    ...definition,
    run: (number) => (number === 51 ? 0 : overflowing(number)),
  }).check();
  expect(bad.counterexample?.source.input).toBe(50);
  expect(await relation({ ...definition, source: [99], run: overflowing }).check()).toMatchObject({
    verdict: 'vacuous',
  });
});

describe('toHold', () => {
  const broken = relation({ ...orderIsNothing, run: brokenSum });

  test('fails with the explanation, and takes a result too', async () => {
    await expect(expect(broken).toHold({ seed: 3 })).rejects.toThrow('Replay it with { seed: 3 }');
    await expect(broken).not.toHold();
    await expect(await broken.check()).not.toHold();
  });

  test('does not take a service that is down as a refutation', async () => {
    const down = relation({ ...orderIsNothing, run: () => Promise.reject(new Error('refused')) });

    await expect(expect(down).not.toHold()).rejects.toThrow('The source failed: refused');
  });

  test('refuses another subject', () => {
    expect(() => expect(broken.check()).toHold()).toThrow('Is an await missing?');
  });
});

describe('a mistake is named', () => {
  const good = { name: 'r', source: [1], followUp: () => 2, run: () => 1, expect: equality() };

  test.each([
    [{ name: '' }, 'A relation is an object with a name'],
    [{ folowUp: () => 1 }, 'The relation "r": it has no option "folowUp". Did you mean "followUp"?'],
    [{ followUps: [] }, 'give followUp or followUps, not both'],
    [{ run: 'search' }, 'run takes a function, not "search"'],
    [{ expect: undefined }, 'expect takes a function, a rule, or an expectation'],
    [{ expect: [] }, 'nothing could fail'],
    [{ expect: () => 1 }, 'expect must give true or false, or throw, but it gave 1'],
    [{ expect: subset }, 'subset has no option "input"'],
    [{ source: 3 }, 'source takes an arbitrary, a list'],
    [{ run: undefined }, 'it has no "run"'],
    [{ followUp: undefined }, 'it has no second execution'],
    [{ followUp: undefined, followUps: () => 2 }, 'followUps must give a list'],
    [{ expect: sameMessages() }, '"sameMessages" needs the messages'],
    [{ observe: Trace.from([]) }, 'observe needs a live trace'],
    [{ observe: {} }, 'observe needs a trace, or something that has one'],
    [{ given: () => Promise.resolve(false) }, 'in "given", a predicate must answer at once'],
    [{ when: () => Promise.resolve(false) }, 'in "when", a predicate must answer at once'],
    [{ run: () => [1], expect: subset({ key: (item) => Promise.resolve(item) }) }, 'holds a Promise'],
    [{ observe: { trace: new Trace(), on() {} }, disturb() {} }, 'disturb must return its fault'],
    [{ knownGood: {} }, 'knownGood says how to run the good version'],
    [{ source: fc.nat(), run: () => new Response() }, 'holds a Response, which has no fields'],
    [{ source: fc.nat(), given: () => JSON.parse('{') as boolean }, 'JSON'],
  ])('%p', async (change, problem) => {
    await expect((async () => relation({ ...good, ...change } as typeof good).check())()).rejects.toThrow(
      problem,
    );
  });

  test.each([{ runs: 0 }, { seed: 0.5 }, { maxShrinks: -1 }, { rnus: 1 }])('%p', async (options) => {
    await expect(relation(good).check(options)).rejects.toThrow(Object.keys(options)[0]);
  });
});

test('a followUp that cannot read the output is shown that output', async () => {
  const { message } = await relation({
    name: 'next page',
    source: [1],
    run: () => JSON.parse('{ "error": "busy" }') as { links: { next: number } },
    followUp: (_, { output }) => output.links.next,
    expect: equality(),
  }).check();

  expect(message).toMatch(/A function of the relation failed[^]*output +\{ error: "busy" \}/);
});

test('the types of the input and the output follow from source and run', async () => {
  const search = ({ day }: { zip: string; day?: number }): Promise<{ id: number }[]> =>
    Promise.resolve(day ? [{ id: 1 }] : [{ id: 1 }, { id: 2 }]);
  const narrows = relation({
    name: 'adding a day never adds restaurants',
    source: fc.record({ zip: fc.string() }),
    followUp: (input) => ({ ...input, day: 1 }),
    run: (input) => search(input),
    expect: [subset({ key: 'id' }), (source, followUp) => followUp.output.length < source.output.length],
  });

  await expect(narrows).toHold();
});
