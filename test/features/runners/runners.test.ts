import { useFolder, type ReadEntry } from '../report/reported-run';
import { RUNNERS, runUnder, type Ran } from './runner-project';

describe.each(RUNNERS)('under %s', (runner) => {
  const folder = useFolder();
  let ran: Ran;
  beforeAll(async () => {
    ran = await runUnder(runner, folder);
  }, 240_000);

  const entries = (title: string): ReadEntry[] => ran.report.filter((entry) => entry.title.endsWith(title));
  const contentOf = (entry: ReadEntry | undefined): string => JSON.stringify(entry?.sequences ?? []);

  test.each([
    'passes',
    'starts afresh',
    'the hook has run',
    'a negation is not broken by it',
    'is not blamed for the test before',
    'an awaited verdict',
    'a wait that is awaited later, or loses a race',
    'calls under fake timers',
    'comes after those',
    'flat',
  ])('"%s" is green', (title) => {
    expect(ran.outcomes[title]).toBe('passed');
    expect(entries(title)[0]).toMatchObject({ status: 'passed' });
  });

  test.each([
    ['a matcher fails', /No message matched[^]*coffee[^]*-> store +getPrice.*tea/],
    ['a plain expect fails', /another[^]*-> store +getPrice.*jam/],
    ['a request has no stub', /The run has 1 problem[^]*-> depot +getPrice.*salt/],
    ['is still verified', /(?=[^]*the hook is broken)[^]*The run has 1 problem[^]*rice/],
    ['a negation is overturned', /held only until the next message/],
    ['a lost await', /toSatisfyRule was still waiting for a verdict. Is an await missing\?/],
    ['a lost await of what comes to hold', /Is an await missing\?/],
    ['a lost await with no run', /Is an await missing\?/],
    ['a lost await of a message', /before waitFor had succeeded.*Is an await missing\?/],
    ['a lost await of a message that is overdue', /before waitFor had succeeded/],
    ['a lost await of a role check', /before assertRole had succeeded/],
    ['left uses the run', /A test.concurrent cannot use the run/],
    ['right uses the run', /A test.concurrent cannot use the run/],
    ['steep', /Verdict: degrades/],
  ])('"%s" is red, and says why', (title, failure) => {
    expect(ran.outcomes[title]).toMatch(failure);
    expect(ran.printed).toMatch(failure);
    expect(entries(title)[0]).toMatchObject({ status: 'failed' });
  });

  test("the embedded broker works in jest's sandbox under fake timers, and elsewhere says why it cannot", () => {
    expect(ran.outcomes['a broker under fake timers']).toContain(
      runner === 'jest' ? 'passed' : 'It refused 2 times.',
    );
  });

  test("the runner's own matchers print our objects with their content, and without their secrets", () => {
    expect(ran.printed).not.toMatch(/printed-secret|private member/);
    expect(ran.printed).toMatch(/"password": "\[redacted\]"/);
    expect(ran.printed).toContain('#1 shop -> bank logIn');
  });

  if (runner === 'node-test')
    test('an exploration stops with its test, though no deadline is known', () => {
      expect(ran.outcomes['an exploration stops with its test']).toBe('passed');
    });

  test('the runner exits by itself, with 1, and names the report', () => {
    expect(ran.code).toBe(1);
    expect(ran.printed).toMatch(/Report: .*report\.html/);
  });

  test('a failure to stop fails the file, and skips no hook', () => {
    expect(ran.printed).toContain('the shop will not stop');
    expect(ran.printed).toContain('an earlier hook has run');
    expect(ran.printed).toContain('a later hook has run');
    expect(entries('The test file failed').find(({ group }) => group.startsWith('late'))?.failures).toEqual([
      expect.stringContaining('the shop will not stop'),
    ]);
  });

  test("the report has each test's own messages", () => {
    expect(
      entries('one name').map((entry) => [entry.status, /first|second/.exec(contentOf(entry))?.[0]]),
    ).toEqual([
      ['skipped', undefined],
      ['passed', 'first'],
      ['passed', 'second'],
    ]);
    expect(entries('is still verified')[0]?.title).toBe('with a hook that throws › is still verified');
    expect(contentOf(entries('comes after those')[0])).toContain('last');
    expect(
      contentOf(entries('Set-up and tear-down').find(({ group }) => group.startsWith('alone'))),
    ).toContain('set-up');
  });

  test('the report marks the message that a failure speaks of', () => {
    for (const title of ['a matcher fails', 'a request has no stub'])
      expect(contentOf(entries(title)[0])).toContain('"level":"failed"');
    expect(contentOf(entries('passes')[0])).not.toContain('"level"');
  });

  test('the report has the chart of a scalability test, under its file', () => {
    expect(entries('steep')).toMatchObject([{ group: expect.stringMatching(/^alone/), explorations: [{}] }]);
  });

  test('the report says why a file did not load', () => {
    expect(ran.report.find(({ group }) => group.startsWith('broken'))).toMatchObject({
      status: 'failed',
      failures: [expect.stringContaining('this file cannot load')],
    });
  });

  if (runner !== 'node-test')
    test("another runner's entry point is refused, and the right one is named", () => {
      expect(ran.printed).toContain(
        `imports choreo-rehearsal/node-test. Import choreo-rehearsal/${runner} instead.`,
      );
    });

  if (runner === 'vitest') {
    test("jest's entry point works too", () => {
      expect(ran.outcomes["has jest's matchers"]).toBe('passed');
      expect(ran.outcomes["loses an await with jest's matchers"]).toContain('Is an await missing?');
    });

    test('useChoreography is refused inside a test', () => {
      expect(ran.outcomes['starts a run too late']).toContain('call them outside the tests');
    });

    test('a lost await fails the concurrent test that lost it', () => {
      expect(ran.outcomes['the first loses an await']).toContain('Is an await missing?');
      expect(ran.outcomes['the second does not']).toBe('passed');
    });

    test('a failure brings no false word of an await or of verification', () => {
      expect(ran.outcomes['fails before its await']).toContain('another');
      expect(ran.outcomes['fails before its await']).not.toContain('Is an await missing?');
      expect(ran.printed).not.toContain('VerificationError: Timeline');
    });
  }

  if (runner === 'vitest')
    test('retries, expected failures and fixtures work', () => {
      for (const title of ['passes the second time', 'is meant to fail', 'has a fixture']) {
        expect(ran.outcomes[title]).toBe('passed');
        expect(entries(title)[0]?.failures ?? []).toEqual([]);
      }
      expect(contentOf(entries('passes the second time')[0])).not.toContain('try 1');
    });

  if (runner === 'node-test') {
    test('subtests start afresh, and their parent is verified first', () => {
      expect(ran.outcomes).toMatchObject({
        'a parent with a request that has no stub': expect.stringMatching(/The run has 1 problem[^]*parent/),
        'its first step': 'passed',
        'its second step': 'passed',
      });
    });

    test('a timeout has the timeline', () => {
      expect(ran.outcomes['times out']).toMatch(/timed out[^]*getPrice.*slow/);
    });

    test('a hook that Node starts too early is told the remedy', () => {
      expect(ran.outcomes['has a hook that comes too early']).toContain('into a describe()');
    });
  }
});
