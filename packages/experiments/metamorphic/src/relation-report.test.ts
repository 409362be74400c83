import { Trace } from '@rehearsal/core';
import { sameMessages } from './catalogue/same-messages';
import { relation } from './relation';
import { reportRelationResult } from './relation-report';

test('a violation becomes JSON data in two columns, without its secrets', async () => {
  const event = {
    kind: 'event',
    operation: 'opened',
    body: { password: 'hunter2', limit: Infinity },
  } as const;
  const trace = Trace.from([
    { ...event, conversation: 'one' },
    { ...event, conversation: 'two' },
    { ...event, conversation: 'two', operation: 'closed' },
  ]);
  const result = await relation({
    name: 'alike',
    followUp: (input) => input,
    expect: sameMessages(),
  }).checkTrace(trace);
  const text = JSON.stringify(reportRelationResult(result));

  expect(text).not.toContain('hunter2');
  expect(JSON.parse(text)).toMatchObject({
    verdict: 'violated',
    counterexample: {
      source: { input: { limit: { $number: 'Infinity' } }, messages: [{ id: 1 }] },
      followUp: { messages: [{ id: 2 }, { id: 3, operation: 'closed' }] },
      rows: [
        { source: 1, followUp: 2, isSame: true },
        { followUp: 3, isSame: false },
      ],
      parting: { followUp: 3 },
    },
  });
});
