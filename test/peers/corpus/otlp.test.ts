import { Trace } from 'choreo-rehearsal';
import { inCorpus } from './manifest';

test("the specification's example is a call from a sender whose span is missing", async () => {
  const trace = await Trace.load(inCorpus('otlp/trace.json'));

  expect(trace.messages).toMatchObject([
    {
      kind: 'request',
      from: undefined,
      to: 'my.service',
      operation: "I'm a server span",
      time: 1544712660000,
    },
    { kind: 'response', from: 'my.service', failed: false, time: 1544712661000 },
  ]);
  expect(trace.messages[0]?.conversation).toBe('5b8efff798038103d269b633813fc60c');
  expect(trace.incomplete).toBe(true);
});
