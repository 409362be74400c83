import { relation, type Expectation, type RelationResult } from 'choreo-rehearsal';

/** The verdict of an expectation on a source's output and its follow-ups'. */
export function judge(expectation: Expectation, ...outputs: unknown[]): Promise<RelationResult> {
  return relation({
    name: 'given outputs',
    source: [0],
    followUps: () => [...outputs.keys()].slice(1),
    run: (place) => outputs[place],
    expect: expectation,
  }).check();
}
