import { readFileSync } from 'node:fs';
import path from 'node:path';
import { bind, never, precedes, RSMock, Trace } from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import { rehearsal } from '../cli/rehearsal';
import { choreography, definitions, flows, modelOf, save, task } from '../conformance/support/bpmn';
import { call, load, otlp, PURCHASE, without, type Sketch } from './spans';

const [CHARGE, PARCEL] = [{ operation: 'POST /charges' }, { operation: 'POST /parcels' }];
const TASKS = choreography(task('charge', 'A<>B'), task('ship', 'A<>C'), flows('charge ship'));
const MAPPING = {
  roles: { A: 'shop', B: 'bank', C: 'depot' },
  operations: { charge: CHARGE.operation, ship: PARCEL.operation },
};
const UNPAID = without('bank/charges', without('shop>bank POST /charges'));

async function savedAgain(spans: readonly Sketch[]): Promise<Trace> {
  const file = save('');
  await (await load(spans)).save(file);
  return await Trace.load(file);
}

describe.each([
  ['as loaded', load],
  ['saved and loaded', savedAgain],
  ['in a snapshot', async (spans: readonly Sketch[]) => (await load(spans)).snapshot()],
])('spans %s', (_name, open) => {
  test('refuse each check that needs a body', async () => {
    const trace = await open(PURCHASE);
    const model = await modelOf(TASKS, {
      ...MAPPING,
      operations: { ...MAPPING.operations, charge: { ...CHARGE, body: { sum: 1 } } },
    });
    const body = { id: bind('id') };

    for (const check of [
      () => expect(trace).toHaveMessage({ ...CHARGE, body: {} }),
      () => expect(trace).not.toHaveMessage({ operation: 'POST /refunds', body: { sum: 1 } }),
      () => expect(trace).toHaveMessage({ body: undefined }),
      () => expect(trace).not.toHaveMessage({ answers: { soapHeaders: {} } }),
      () => expect(trace).not.toHaveMessagesInOrder({ to: 'mail' }, { body: 1 }),
      () => expect(Trace.from([...trace, { from: 'a', body: 1 }])).not.toHaveMessage({ body: 2 }),
      () => expect(trace).toBeValid(),
      () => expect(trace.messages[0]).not.toBeValid(),
      () => expect(trace.messages[0]).not.toMatchItem({ sum: 1 }),
      () => expect(trace).toSatisfyRule(never({ body: { sum: 1 } })),
      () => precedes({ ...CHARGE, body }, { ...PARCEL, body }).check(trace),
      () => model.check(trace),
      () => trace.filter({ body: 1 }),
      () => trace.filter((message) => message.body?.value === 1),
      () => Trace.from(trace, { correlate: 'orderId' }),
    ])
      expect(check).toThrow('which have no bodies');
    await expect(trace.waitFor({ body: 1 })).rejects.toThrow('which have no bodies');
    await expect(
      new RSMock('bank', 'docs/samples/shelter.yaml', { fallback: { replay: trace } }).start(),
    ).rejects.toThrow('which have no bodies');
  });

  test('answer for the headers that they recorded, and for no others', async () => {
    const [client, server] = call('shop>bank GET /x', [0, 9]);
    const trace = await open([
      client,
      { ...server, attributes: { 'http.request.header.x_tenant': ['north'] } },
    ]);

    expect(trace).toHaveMessage({ headers: { 'X-Tenant': 'north' } });
    expect(trace).not.toHaveMessage({ headers: { 'x-tenant': 'south' } });
    expect(() => expect(trace).not.toHaveMessage({ headers: { 'x-debug': '1' } })).toThrow(
      'header "x-debug"',
    );
  });

  test('pass and fail rules and models when they are whole', async () => {
    const [model, paid, unpaid] = [await modelOf(TASKS, MAPPING), await open(PURCHASE), await open(UNPAID)];

    expect(paid).toConformTo(model);
    expect(paid).not.toHaveMessage({ to: 'mail' });
    expect(model.check(unpaid).verdict).toBe('deviates');
    expect([paid, unpaid].map((trace) => precedes(CHARGE, PARCEL).check(trace).verdict)).toEqual([
      'satisfied',
      'violated',
    ]);
    expect(() => expect(paid).not.toHaveMessage({ to: 'depott' })).toThrow('Did you mean "depot"?');
  });

  test.each([
    ['a parent', without('shop>bank POST /charges'), 'which is missing'],
    [
      'a server span',
      [...without('bank/charges'), ...call('x>bank GET /', [0, 9], { trace: 'two' })],
      'whose server span is missing',
    ],
  ])('are incomplete without %s', async (_what, spans, reason) => {
    const [model, trace] = [await modelOf(TASKS, MAPPING), await open(spans)];

    expect([trace.incomplete, trace.truncated, model.check(trace).verdict]).toEqual([
      true,
      false,
      'incomplete',
    ]);
    expect(trace).toHaveMessagesInOrder(CHARGE, PARCEL);
    expect(() => expect(trace).toConformTo(model)).toThrow(reason);
    expect(() => expect(trace).not.toConformTo(model)).toThrow(reason);
    expect(() => expect(trace.filter({ from: 'shop' })).not.toHaveMessage({ to: 'mail' })).toThrow(reason);
    expect(() => expect(trace).toHaveMessage(PARCEL, 1)).toThrow(reason);
    expect(() => expect(trace).toSatisfyRule(precedes(CHARGE, PARCEL))).toThrow(reason);
  });

  test('blame nobody in a conversation with a gap, and judge the others', async () => {
    const broken = without('shop/orders', UNPAID).map((span) => ({ ...span, trace: 'two' }));
    const [model, trace] = [await modelOf(TASKS, MAPPING), await open([...broken, ...UNPAID])];

    expect(
      model
        .check(trace)
        .conversations.map(({ verdict }) => verdict)
        .sort(),
    ).toEqual(['deviates', 'incomplete']);
    expect(
      trace
        .conversations()
        .map(({ incomplete }) => incomplete)
        .sort(),
    ).toEqual([false, true]);
  });

  test('show no absence for a role that sent none', async () => {
    const [nameless] = call('shop>127.0.0.1 GET /x', [0, 9]);
    const trace = await open([...without('depot/parcels'), nameless]);

    expect(() => expect(trace).not.toHaveMessage({ from: 'depot' })).toThrow('was called but sent no spans');
    expect(() => expect(trace).not.toHaveMessage({ to: 'mail' })).toThrow('may be the nameless end');
    expect(trace).not.toHaveMessage({ to: 'mail', method: 'POST' });
  });
});

test('a contract names the calls, and without one its names show no absence', async () => {
  const spans = call('shop>shelter DELETE /v1/pets/7', [0, 9]);
  const [named, plain] = [
    await load(spans, { contracts: { shelter: 'docs/samples/shelter.yaml' } }),
    await load(spans),
  ];

  expect(named).toHaveMessage({ operation: 'removePet', path: { id: 7 } }, 1);
  expect(named).not.toHaveMessage({ operation: 'listPets' });
  expect(plain).not.toHaveMessage({ operation: 'removePet', kind: 'event' });
  expect(() => expect(plain).not.toHaveMessage({ operation: 'removePet' })).toThrow('by method and path');
  expect(() => never({ operation: 'removePet' }).check(plain)).toThrow('by method and path');
  await expect(load(spans, { contracts: { shelter: 'docs/samples/store.wsdl' } })).rejects.toThrow(
    'Only OpenAPI',
  );
});

test('a task between two roles that send no spans is not known to be skipped', async () => {
  const tasks = choreography(
    task('charge', 'A>B'),
    task('tell', 'B>D'),
    task('ship', 'A<>C'),
    flows('charge tell ship'),
  );
  const model = await modelOf(tasks, MAPPING);

  expect(model.check(await load(PURCHASE)).verdict).toBe('deviates');
  expect(model.check(await load(without('bank/charges')))).toMatchObject({
    verdict: 'incomplete',
    owed: [{ operation: 'tell' }],
  });
});

test('the commands check and report read spans', async () => {
  const rules = (pattern: string): string[] => [
    '--rules',
    save(`version: 1\nrules:\n  - { name: paid, precedes: [${pattern}, { to: depot }] }`),
  ];
  const model = [
    '--model',
    save(definitions(TASKS)),
    ...['A=shop', 'B=bank', 'C=depot'].flatMap((role) => ['--role', role]),
    ...['charge=POST /charges', 'ship=POST /parcels'].flatMap((name) => ['--operation', name]),
  ];
  const [whole = '', unpaid = '', gappy = ''] = [PURCHASE, UNPAID, without('web>shop POST /orders')].map(
    (spans) => save(otlp(spans)),
  );
  const page = save('', 'report.html');
  const ends = await Promise.all([
    rehearsal(['check', whole, ...model, ...rules('{ to: bank }')]),
    rehearsal(['check', unpaid, ...model]),
    rehearsal(['check', gappy, ...rules('{ to: bank }')]),
    rehearsal(['check', whole, ...rules('{ body: { sum: 1 } }')]),
    rehearsal(['report', whole, '--mermaid']),
    rehearsal(['report', gappy, '--out', page]),
  ]);

  expect(ends.map(({ code, stdout, stderr }) => [code, stdout + stderr])).toEqual([
    [0, expect.stringContaining('The trace conforms')],
    [1, expect.stringContaining('The trace deviates')],
    [1, expect.stringContaining('The trace is incomplete')],
    [2, expect.stringContaining('which have no bodies')],
    [0, expect.stringContaining('p2->>p3: POST /charges')],
    [0, expect.stringContaining(page)],
  ]);
  expect(readFileSync(page, 'utf8')).toContain(path.basename(gappy));
});
