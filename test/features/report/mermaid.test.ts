import { toMermaid, Trace } from 'choreo-rehearsal';

test('each kind of message has its arrow', () => {
  const trace = Trace.from([
    { from: 'shop', to: 'bank', operation: 'pay', body: { amount: 3 } },
    { kind: 'fault', status: 402 },
    { from: 'shop', to: 'shipper', operation: 'ship', outcome: 'dropped' },
    { kind: 'event', from: 'bank', operation: 'orders/declined' },
  ]);

  expect(toMermaid(trace).split('\n')).toEqual([
    'sequenceDiagram',
    '  participant p1 as shop',
    '  participant p2 as bank',
    '  participant p3 as shipper',
    '  participant p4 as (nobody)',
    '  p1->>p2: pay',
    '  p2-->>p1: pay [fault, 402]',
    '  p1-xp3: ship [dropped]',
    '  p2-)p4: orders/declined',
  ]);
});

test('names stay text', () => {
  const trace = Trace.from([{ from: 'a;b', to: 'end', operation: '<b>#1\n```%%' }]);

  expect(toMermaid(trace).split('\n').slice(1)).toEqual([
    '  participant p1 as a#59;b',
    '  participant p2 as end',
    '  p1->>p2: #60;b#62;#35;1 #96;#96;#96;#37;#37;',
  ]);
});

test('a long trace is cut to what Mermaid draws, and says so', () => {
  const diagram = toMermaid(
    Trace.from(Array.from({ length: 6000 }, () => ({ from: 'a', to: 'b', operation: 'ping' }))),
  );
  const drawn = diagram.split('->>').length - 1;

  expect(diagram.length).toBeLessThan(50_000);
  expect(diagram).toContain(`${6000 - drawn} more left out`);
});
