import { drawn, flows, nodes, sub, task } from './support/bpmn';

async function problemsOf(...parts: string[]): Promise<string[]> {
  return (await drawn(...parts))
    .problems()
    .map(({ kind, element, roles }) => `${kind} ${element} ${roles.join()}`);
}

test('a task whose initiator took no part in the one before', async () => {
  const model = await drawn(task('order', 'A>B'), task('ship', 'C>D'), flows('order ship'));
  expect(model.problems()).toMatchObject([
    { line: 4, message: 'C starts "ship", but takes no part in "order" before it, so it cannot know when.' },
  ]);
  expect(await problemsOf(task('order', 'A<>B'), task('ship', 'B>D'), flows('order ship'))).toEqual([]);
});

test('it is found across joins, sub-choreographies and loops', async () => {
  const joined = [task('x', 'A>B'), task('y', 'A>C'), nodes('parallelGateway', 'join'), task('z', 'B>A')];
  expect(await problemsOf(...joined, flows('x join z, y join'))).toEqual(['blind-initiator z B']);
  const round = [task('x', 'A>B'), task('y', 'B>C'), flows('x y')];
  expect(await problemsOf(sub('s', 'Standard', ...round))).toEqual(['blind-initiator x A']);
  expect(
    await problemsOf(sub('s', 'MultiInstanceParallel', ...round), task('z', 'D>A'), flows('s z')),
  ).toEqual(['blind-initiator z D']);
});

test('a choice that two roles would have to make together, unless one receiver sees the race', async () => {
  const branches = [task('x', 'A>C'), task('y', 'B>C'), flows('g x, g y')];
  expect(await problemsOf(nodes('exclusiveGateway', 'g'), ...branches)).toEqual(['split-choice g A,B']);
  expect(await problemsOf(nodes('eventBasedGateway', 'g'), ...branches)).toEqual([]);
});

test('a choice that a role is never told of, though it must act on it', async () => {
  const passingOn = (second: string): string[] => [
    nodes('exclusiveGateway', 'g'),
    ...[task('yes', 'A>B'), task('tell1', 'B>C tell'), task('ship', 'C>D')],
    ...[task('no', 'A>B'), task('tell2', `B>C ${second}`), task('cancel', 'C>D')],
    flows('g yes tell1 ship, g no tell2 cancel'),
  ];
  expect(await problemsOf(...passingOn('tell'))).toEqual(['untold-choice g C']);
  expect(await problemsOf(...passingOn('warn'))).toEqual([]);
});

test('a task that no flow leads to', async () => {
  expect(
    await problemsOf(nodes('startEvent', 's'), task('x', 'A>B'), task('y', 'A>B'), flows('s x')),
  ).toEqual(['unreachable y A']);
});
