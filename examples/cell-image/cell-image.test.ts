import path from 'node:path';
import { analyseRules, loadRules, never, rule, Trace, type Rule } from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';

const environment = { from: 'lab' };
let rules: Rule[];

beforeAll(async () => {
  rules = await loadRules(path.join(__dirname, 'cell-image.rules.yaml'));
});

test('each relation can be put to the test, by a trace that keeps all the others', async () => {
  const result = analyseRules(rules).triggerable();
  expect(result).toMatchObject({ holds: true, caveats: [] });
  for (const { witness } of result.rules) await expect(witness).toSatisfyRule(rules, { allowVacuous: true });
});

test('an analyser can keep all seven relations, whatever the lab does', () => {
  const { holds, controller } = analyseRules(rules).controllable({ environment });
  expect(holds).toBe(true);

  const findings = controller!
    .start()
    .send({ from: 'lab', operation: 'reimaged', body: { near: 'nucleus' } });
  expect(findings.map(({ body }) => body?.value)).toEqual(
    expect.arrayContaining([{ change: 'none' }, { near: 'nucleus' }]),
  );
});

test('with a contradicting eighth it cannot, though the set is still satisfiable', () => {
  const eighth = never(
    { from: 'analyser', operation: 'volume', body: { change: 'grew' } },
    { name: '8. volume never grows' },
  );
  const analysis = analyseRules([...rules, eighth]);

  expect(analysis.satisfiable().holds).toBe(true);
  const { holds, clash, counterexample } = analysis.controllable({ environment });
  expect(holds).toBe(false);
  expect(clash).toEqual(['2. an enlarged mitochondrion has more volume', '8. volume never grows']);
  expect(counterexample?.messages).toMatchObject([{ from: 'lab', operation: 'enlarged' }]);
});

test('the version with fewer consequents refines the one with three, and not the other way round', () => {
  const three = rules.find(({ name }) => name.startsWith('3c'))!;
  const two = rule({ ...three.definition, name: 'one section', require: three.definition.require?.slice(1) });

  expect(analyseRules(two).refines(three).holds).toBe(true);
  expect(analyseRules(three).refines(two).counterexample).toHaveMessage({ body: { shownIn: 'both' } });
});

test('only a spherical scatterer must keep its texture when it is turned', async () => {
  const turned = (scatterer: string): Trace =>
    Trace.from([
      { from: 'lab', operation: 'rotated', body: { scatterer } },
      { from: 'analyser', operation: 'texture', body: { change: 'speckled' } },
    ]);

  await expect(turned('irregular')).toSatisfyRule(rules, { allowVacuous: true });
  await expect(turned('spherical')).not.toSatisfyRule(rules);
});
