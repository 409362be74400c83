import { loadModel, Trace } from 'choreo-rehearsal';
import { casesOf, inCorpus } from './manifest';

const CASES = casesOf<{ participants: string[]; interactions: number }>('bpmn');
const SEEDS = 100;

test('the corpus has models', () => expect(CASES.length).toBeGreaterThan(0));

describe.each(CASES)('$id', ({ entry, expect: expected }) => {
  test("has the manifest's participants and interactions", async () => {
    const model = await loadModel(inCorpus(entry));
    expect(model.participants).toEqual(expected.participants);
    expect(model.interactions).toHaveLength(expected.interactions);
  });

  test('accepts its samples, which reach every task, and rejects them with a message added', async () => {
    const model = await loadModel(inCorpus(entry));
    for (let seed = 1; seed <= SEEDS; seed++) {
      const sample = model.sample({ seed });
      const { from, to } = sample.messages[0] ?? {};
      const longer = Trace.from([...sample, { from, to, operation: 'unheardOf' }]);
      expect({ seed, verdict: model.check(sample).verdict }).toEqual({ seed, verdict: 'conforms' });
      expect(model.check(longer).deviation?.message.id).toBe(longer.length);
    }
    expect(model.coverage().tasks.filter(({ reached }) => !reached)).toEqual([]);
  });
});

test('of four event-based gateways, the static check faults the two that their author marks as illegal', async () => {
  const model = await loadModel(inCorpus('bpmn/event-based-gateway/EventBasedGateway.bpmn'));
  expect(
    model
      .problems()
      .map(({ kind, roles }) => `${kind} ${[...roles].sort().join()}`)
      .sort(),
  ).toEqual(['blind-initiator A', 'blind-initiator C', 'split-choice A,C']);
});
