import type { ServiceNoted } from '@rehearsal/choreography';
import { Trace } from '@rehearsal/core';
import { notesOf } from './notes';

const trace = new Trace();

function noted(service: string, time: number, text: string, isOutput = true): ServiceNoted {
  return { kind: 'service', entry: { service, time, text, isOutput }, roles: [], trace };
}

test('a talkative service loses its middle and says so, and nothing else is lost', () => {
  const lines = Array.from({ length: 10_010 }, (_, time) => noted('loud', time, `line ${time}`));
  lines.splice(5003, 0, noted('quiet', 5002, 'a word'), noted('loud', 5002, 'is being killed', false));

  const texts = notesOf(lines, trace.redactor).map(({ text }) => text);

  expect(texts.slice(4999, 5004)).toEqual([
    'line 4999',
    '[10 lines left out]',
    'is being killed',
    'a word',
    'line 5010',
  ]);
  expect(texts).toHaveLength(10_003);
});
