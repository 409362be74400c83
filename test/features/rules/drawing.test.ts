import { Trace } from '@rehearsal/core';
import { SeededRandom } from '@rehearsal/support';
import { precedes, reportRuleResult } from '@rehearsal/rules';
import { analyseRules, anyOf, Item, never, rule } from 'choreo-rehearsal';
import { coolerOff, cooling, thresholdPassed } from '../../../examples/cooler/cooler';
import { RandomRules } from './support/random-rules';

/** Each text with its colour. Parsing it shows that the picture is well-formed. */
function textsOf(svg: string): string[] {
  return Item.fromXml(svg)
    .getChildren('g')
    .flatMap((group) => group.getChildren('text'))
    .map((text) => `${text.getAttribute('fill') === '#000000' ? 'black' : 'grey'} ${text.getContent()}`);
}

test('the antecedent is black, consequents are grey and numbered, and bans stand on the arrows', () => {
  const either = rule({
    ...cooling.definition,
    require: [...(cooling.definition.require ?? []), { points: { alarm: { operation: 'ring' } } }],
  });
  expect(textsOf(either.toSvg())).toEqual(
    expect.arrayContaining([
      'black coolerOff',
      'black without coolerOn',
      'grey observersNotified',
      'grey (1)',
      'grey or',
      'grey ring',
      'grey 2',
    ]),
  );
});

test("a user's text stays text, and a secret is not drawn", () => {
  const svg = never(
    { operation: '</text><script>', body: { password: 'hunter2' } },
    { name: 'a & <b>\u0000' },
  ).toSvg();
  expect(textsOf(svg)).toContain('black a & <b>\ufffd');
  expect(svg).not.toMatch(/<script|hunter2/);
});

test('every random rule can be drawn', () => {
  for (let seed = 0; seed < 60; seed++) {
    const svg = new RandomRules(new SeededRandom(seed), true).rule().toSvg();
    expect(textsOf(svg)).toContain('black random');
    expect(svg).not.toMatch(/NaN|Infinity|undefined/);
  }
});

test('a controller is drawn with its states and transitions', () => {
  const { controller } = analyseRules(cooling).controllable({
    environment: anyOf(coolerOff, thresholdPassed),
  });
  expect(textsOf(controller?.toSvg() ?? '')).toEqual(
    expect.arrayContaining([
      'black 0',
      'black 1',
      'black coolerOff',
      expect.stringMatching(/thresholdPassed \/ .*coolerOn/),
    ]),
  );
});

test("a result for a report is plain data, and its picture carries the messages' numbers", () => {
  const made = precedes({ operation: 'pay' }, { operation: 'ship' });
  const report = reportRuleResult(
    made,
    made.check(Trace.from([{ operation: 'order' }, { operation: 'ship' }])),
  );
  expect(JSON.parse(JSON.stringify(report))).toEqual(report);
  expect(report.matched).toEqual({ later: 2 });
  expect(textsOf(report.svg)).toContain('black later #2');
});
