import path from 'node:path';
import { SeededRandom } from '@rehearsal/support';
import {
  analyseRules,
  anyOf,
  atMostOnce,
  bind,
  eventually,
  loadRules,
  never,
  precedes,
  respondsTo,
  type Controller,
  type Label,
  type Rule,
} from 'choreo-rehearsal';
import { atom } from './support/notation';
import { about, sent } from './support/orders';
import { RandomRules } from './support/random-rules';

const [ask, stop, reply] = [{ operation: 'ask' }, { operation: 'stop' }, { operation: 'reply' }];
const environment = anyOf(ask, stop);

function controllerOf(rules: Rule | Rule[], inputs: Label): Controller {
  const { controller, message } = analyseRules(rules).controllable({ environment: inputs });
  if (controller === undefined) throw new Error(message);
  return controller;
}

/** The environment may stop at any turn, so the rules are checked at each. */
function violationsInPlay(
  controller: Controller,
  rules: readonly Rule[],
  random: SeededRandom,
  turns: number,
): string[] {
  const [run, { inputs }] = [controller.start(), controller];
  for (let turn = 0; ; turn++) {
    const { trace } = run;
    const broken = rules.map((rule) => rule.check(trace)).filter(({ verdict }) => verdict === 'violated');
    if (broken.length > 0 || turn === turns) return broken.map(({ message }) => message);
    run.send(random.pick(inputs));
  }
}

test('the controllers of random rule sets never break a rule against random environments', () => {
  let played = 0;
  for (let seed = 0; seed < 120; seed++) {
    const random = new SeededRandom(seed);
    const maker = new RandomRules(random, false);
    const rules = [maker.rule('x'), maker.rule('y')];
    const { controller, counterexample, clash } = analyseRules(rules).controllable({
      environment: atom('a'),
    });
    if (controller) {
      played++;
      expect(violationsInPlay(controller, rules, random, 10)).toEqual([]);
    } else {
      const clashing = rules.filter(({ name }) => clash?.includes(name));
      expect(clashing.map((rule) => counterexample && rule.check(counterexample).verdict)).toContain(
        'violated',
      );
    }
  }
  expect(played).toBeGreaterThan(25);
});

test('nor does that of the cell images', async () => {
  const rules = await loadRules(path.join(__dirname, '../../../examples/cell-image/cell-image.rules.yaml'));
  const controller = controllerOf(rules, { from: 'lab' });
  for (let seed = 0; seed < 20; seed++)
    expect(violationsInPlay(controller, rules, new SeededRandom(seed), 20)).toEqual([]);
});

test.each<[string, Rule[], boolean]>([
  ['the system always gets to answer', [respondsTo(reply, ask)], true],
  ['the system may speak first', [precedes(reply, ask)], true],
  ['the system cannot end the trace early', [respondsTo(reply, ask), never(reply)], false],
  ['the system cannot make the environment speak', [eventually(ask)], false],
  ['the system cannot wait for the last input', [respondsTo(reply, ask), atMostOnce(reply)], false],
  ['the system cannot talk for ever', [respondsTo(reply, anyOf(ask, reply))], false],
])('%s', (_, rules, holds) => {
  expect(analyseRules(rules).controllable({ environment }).holds).toBe(holds);
});

test('a lost game comes with the clash and a play', () => {
  const rules = [respondsTo(reply, ask), never({ operation: 'shout' }), never(reply, { after: stop })];
  const { clash, counterexample } = analyseRules(rules).controllable({ environment });
  expect(clash).toEqual(['reply responds to ask', 'never reply after stop']);
  expect(counterexample?.messages).toMatchObject([stop, ask]);
});

test('a run moves through the states, and repeats the values of its inputs', () => {
  const rules = [respondsTo(about('ship'), about('pay'), { after: { operation: 'open' } })];
  const run = controllerOf(rules, anyOf({ operation: 'pay' }, { operation: 'open' })).start();
  expect([run.send(sent('pay', 6)), run.state]).toEqual([[], 0]);
  expect([run.send(sent('open')), run.state]).toEqual([[], 1]);
  expect(run.send(sent('pay', 7))).toMatchObject([
    { id: 4, operation: 'ship', body: { value: { orderId: 7 } } },
  ]);
  expect(() => run.send(sent('ship'))).toThrow('it is for the system to send');
  expect(run.trace).toHaveLength(4);
});

test('a reply answers the request that asked for it, whichever side sends it', () => {
  const answered = respondsTo(
    { kind: 'response', answers: { id: bind('call') } },
    { ...ask, id: bind('call') },
  );
  const server = controllerOf(answered, ask).start();
  expect(server.send({ ...ask, from: 'shop', to: 'store' })).toMatchObject([
    { from: 'store', to: 'shop', answers: { id: 1 } },
  ]);

  const retried = [eventually(ask), respondsTo(ask, { kind: 'fault', answers: ask })];
  const client = controllerOf(retried, { kind: 'fault' }).start();
  expect(client.send({ kind: 'fault' })).toMatchObject([ask]);
  expect(client.trace.messages[1]?.answers?.id).toBe(1);
});

test('a doubtful split of the messages is pointed out', () => {
  const caveatsFor = (inputs: Label): readonly string[] =>
    analyseRules(respondsTo(reply, ask)).controllable({ environment: inputs }).caveats;
  expect(caveatsFor(ask)).toEqual([]);
  expect(caveatsFor({ operation: 'aks' })).toEqual([
    'No rule speaks of { operation: "aks" }, which is in "environment".',
  ]);
  expect(caveatsFor({ from: 'user' })).toEqual([
    expect.stringContaining('Both sides can send { operation: "ask" } and'),
  ]);
  expect(() => analyseRules(never(ask)).controllable(undefined as never)).toThrow(
    'needs a label for the inputs',
  );
});
