import { callContractOf } from '../cast-roles';
import { literal, testWith } from '../test-code';
import { comment } from '../yaml-scalar';
import { BROKER_KINDS, partsOf, type Edge, type Part, type System } from './system';

function startTest(system: System): string[] {
  const checks = [
    ...partsOf(system, 'dependency').map(({ name }) => `dependency(${literal(name)})`),
    ...partsOf(system, 'service').map(({ name }) => `service(${literal(name)})`),
  ].map((part) => `expect(run.${part}.isRunning).toBe(true);`);
  if (checks.length === 0) return ["test.todo('an event passes the broker');"];
  return [testWith('every part starts, and stays up', ['await run.settled();', '', ...checks])];
}

function callTest({ name, ready, healthPath = '/' }: Part): string {
  const role = literal(name);
  const isPromised = typeof ready === 'object';
  return testWith(isPromised ? `${name} is healthy` : `${name} answers`, [
    `const { status } = await run.client(${role}).get(${literal(healthPath)});`,
    '',
    ...(!isPromised
      ? [
          '// Its routes are not known, so any answer but a server error will do. Ask for one that matters.',
          'expect(status).toBeLessThan(500);',
        ]
      : ['expect(status).toBeLessThan(400);']),
    `expect(run).toHaveMessage({ from: ${role}, kind: 'response', status });`,
  ]);
}

function edgeTests(system: System): string[] {
  const kinds = new Map(system.parts.map(({ name, kind }) => [name, kind]));
  const mocked = new Set(system.partners.map(({ name }) => name));
  const toDo = (
    edges: readonly Edge[],
    title: (edge: Edge) => string,
    advice: (first: Edge) => string[],
  ): string[] => {
    const [first] = edges;
    if (!first) return [];
    const lines = advice(first).map((line) => comment('//', line));
    return [[...lines, ...edges.map((edge) => `test.todo(${literal(title(edge))});`)].join('\n')];
  };
  const leadingTo = (...wanted: Part['kind'][]): Edge[] =>
    system.edges.filter(({ to }) => wanted.some((kind) => kinds.get(to) === kind));
  return [
    ...toDo(
      leadingTo('service'),
      ({ from, to }) => `${from} calls ${to}`,
      ({ from, to }) => [
        'For each edge, make a request that leads to the call, and end as in:',
        `expect(run).toHaveMessage({ from: ${literal(from)}, to: ${literal(to)} });`,
      ],
    ),
    ...toDo(
      system.edges.filter(({ to }) => mocked.has(to)),
      ({ from, to }) => `${from} calls ${to}`,
      ({ to }) => [
        'These partners are mocked. Stub the answer first, as in:',
        `run.mock(${literal(to)}).returnFor('POST /path', new MockResponse().replyWith({}));`,
      ],
    ),
    ...toDo(
      leadingTo(...BROKER_KINDS),
      ({ from, to }) => `${from} exchanges events through ${to}`,
      ({ from }) => [
        'Make a request that leads to the event, and end as in:',
        `await run.trace.waitFor({ kind: 'event', from: ${literal(from)} });`,
      ],
    ),
    ...toDo(
      leadingTo('dependency'),
      ({ from, to }) => `${from} copes without ${to}`,
      ({ from, to }) => [
        'Cut a service off before the request, as in:',
        `run.dependency(${literal(to)}).cut(${literal(from)}, { reconnect: false });`,
      ],
    ),
  ];
}

/** A test is written only for what the Compose files promise. What they only suggest is left to do. */
export function systemTests(system: System): string[] {
  const services = partsOf(system, 'service');
  const contracted = services.filter(({ role }) => role && callContractOf(role));
  const called = services.filter((part) => part.isHttp && !contracted.includes(part));
  return [
    ...startTest(system),
    ...called.map(callTest),
    ...contracted.map(({ name }) => `test.todo(${literal(`${name} keeps its contract`)});`),
    ...edgeTests(system),
  ];
}
