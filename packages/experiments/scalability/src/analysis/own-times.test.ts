import { newTraceparent, Trace, type Message } from '@rehearsal/core';
import { ownTimesOf } from './own-times';

type Call = [from: string | undefined, to: string, start: number, end?: number];

function messagesOf(conversations: Call[][], untied?: string): readonly Message[] {
  const trace = new Trace();
  for (const calls of conversations) {
    const traceparent = newTraceparent();
    for (const [from, to, time, end] of calls) {
      const headers = untied !== undefined && from === untied ? {} : { traceparent };
      const answers = trace.recorder.record({ kind: 'request', from, to, time, headers });
      if (end !== undefined)
        trace.recorder.record({ kind: 'response', from: to, to: from, time: end, answers });
    }
  }
  return trace.messages;
}

const CHAIN: Call[] = [
  ['t', 'a', 0, 100],
  ['a', 'b', 10, 40],
];

test.each<[string, Call[][], Record<string, number>]>([
  ['a chain', [[...CHAIN, ['b', 'c', 15, 20]]], { a: 70, b: 25, c: 5 }],
  [
    'parallel calls, whose waits overlap',
    [[...CHAIN, ['a', 'b', 20, 60], ['a', 'c', 30, 50]]],
    { a: 50, b: 50, c: 20 },
  ],
  ['a call back', [[...CHAIN, ['b', 'a', 20, 30]]], { a: 80, b: 20 }],
  ['concurrent conversations', [CHAIN, [['t', 'a', 5, 25]]], { a: 45, b: 15 }],
  [
    'unknown senders',
    [
      [
        [undefined, 'a', 0, 100],
        [undefined, 'b', 10, 40],
      ],
    ],
    { a: 70, b: 30 },
  ],
  ['a call that is never answered', [[['t', 'a', 900]]], { a: 100 }],
  [
    'a conversation of the warm-up',
    [
      CHAIN,
      [
        ['t', 'a', -5, 500],
        ['a', 'b', 1, 499],
      ],
    ],
    { a: 70, b: 30 },
  ],
])('%s', (_, conversations, times) => {
  expect(ownTimesOf(messagesOf(conversations), [0, 1000], undefined).times).toEqual(times);
});

test('a role whose requests are not recorded gets what the others do not explain', () => {
  const entry = { role: 'a', latency: 100 };

  expect(ownTimesOf(messagesOf([CHAIN.slice(1)]), [0, 1000], entry).times).toEqual({ a: 70, b: 30 });
});

test('nothing is claimed when a role does not pass traceparent on', () => {
  expect(ownTimesOf(messagesOf([CHAIN], 'a'), [0, 1000], undefined)).toEqual({
    times: {},
    untiedRoles: ['a'],
  });
});
