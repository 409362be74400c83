import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import {
  Broker,
  Choreography,
  EventMock,
  Interceptor,
  MockResponse,
  Role,
  RSClient,
  RSMock,
  Service,
  Trace,
  WSClient,
  WSMock,
  type MessagePattern,
  type Run,
} from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import { call, serviceOf, SHELTER, shopSystem, type Handler } from '../../support/small-system';
import { expectAbsent, expectRefused } from './absences';

describe.each([
  ['no broker', undefined],
  ['a broker', { bus: {} }],
])('a run with %s', (_, brokers) => {
  let run: Run;

  beforeAll(async () => {
    const system = shopSystem(
      async ({ headers }, env) => {
        await call(
          `${env.BANK}/charges/8f3a6c1e-2b4d-4e6f-8a9b-0c1d2e3f4a5b?attempt=2`,
          'PUT',
          headers.traceparent,
        );
        await call(`${env.SHELTER}/pets/7`, 'DELETE', headers.traceparent);
      },
      undefined,
      { brokers },
    );
    run = await system.enact({ mock: { shelter: { fallback: 'sample' } } });
    if (brokers) (await new EventMock('audit', run.broker()).start()).returnFor('#', new MockResponse());
    await run.client<RSClient>('shop').post('/orders', { orderId: 7, password: 'hushabye' });
    await run.settled();
  });
  afterAll(() => run.stop());

  describe.each<[string, () => unknown]>([
    ['itself', () => run],
    ['its trace', () => run.trace],
    ['its client', () => run.client('shop')],
    ['a snapshot', () => run.trace.snapshot()],
    ['a filter', () => run.trace.filter(() => true)],
    ['a conversation', () => run.trace.conversations()[0]],
    ['an edge', () => run.edge('shop', 'shelter')],
    ['its mock', () => run.mock('shelter')],
  ])('on %s', (_subject, subject) => {
    const to = 'shelter';

    test.each<[MessagePattern, string]>([
      [{ to: 'sheltr' }, 'no role "sheltr". Did you mean "shelter"?'],
      [{ from: 'shpo' }, 'no role "shpo". Did you mean "shop"?'],
      [{ fromService: 'shpo' }, 'no service "shpo". Did you mean "shop"?'],
      [{ operation: 'removPet' }, 'Did you mean "removePet"?'],
      [{ to, operation: 'adopt' }, 'no contract has an operation "adopt"'],
      [{ to, operation: 'DELETE /pet/{id}' }, 'Did you mean "DELETE /pets/{id}"?'],
      [{ operation: 'DELETE /pets/:id' }, 'Did you mean "DELETE /pets/{id}"?'],
      [{ to, operation: 'DELETE /pets/*' }, 'Did you mean "DELETE /pets/{id}"?'],
      [{ status: 500, answers: { operation: 'removPet' } }, 'Did you mean "removePet"?'],
      [{ operation: 'addPet', body: { nmae: 'Tom' } }, 'body.nmae: is not a field. Did you mean "name"?'],
      [{ to, body: expect.objectContaining({ nmae: 'Tom' }) }, 'Did you mean "name"?'],
      [{ operation: 'addPet', body: { kind: 'cta' } }, 'Did you mean "cat"?'],
      [{ operation: 'getPet', kind: 'response', body: { nmae: 'Tom' } }, 'Did you mean "name"?'],
      [{ operation: 'removePet', path: { id: 'seven' } }, 'path.id: expected an integer'],
      [{ operation: 'listPets', query: { limt: 1 } }, 'Did you mean "limit"?'],
      [{ to, body: { name: 7 } }, 'The nearest is "addPet":\n  body.name: expected a string'],
      [{ operation: 'removePet', method: 'POST' }, 'is DELETE /pets/{id}, not a POST'],
      [{ operation: 'PTU /pets/{id}' }, 'there is no method "PTU"'],
      [{ status: [500, 502] as never }, 'For any of several, write a function'],
      [{ failed: 'true' as never }, 'is a boolean or a test for one'],
      [{ method: 'DELTE' }, 'Did you mean "DELETE"?'],
      [{ method: 'DELETE', status: 500 }, 'a reply has no method'],
      [{ to, operation: 'removePet', status: 500 }, '"shelter" is the one that is called here'],
    ])('%j is refused', (pattern, wording) => expectRefused(subject(), pattern, wording));

    test.each<MessagePattern>([
      { to, operation: 'addPet' },
      { operation: 'post /pets', body: { name: 'Tom', kind: 'cat' } },
      { operation: 'DELETE /pets/8' },
      { operation: 'removePet', path: { id: 8 } },
      { operation: 'getPet', status: 404, body: { message: /such/ } },
      { from: 'shop', method: 'patch' },
      { kind: 'fault' },
    ])('%j is absent', (pattern) => expectAbsent(subject(), pattern));

    test.each<MessagePattern>([
      { operation: 'removePet' },
      { operation: 'DELETE /pets/{id}' },
      { operation: 'delete /pets/{petId}' },
      { operation: 'DELETE /pets/7' },
      { operation: /^DELETE/ },
      { method: 'delete' },
    ])('%j is found', (pattern) => expect(subject()).toHaveMessage(pattern, 1));
  });

  test.each<[MessagePattern, string]>([
    [{ operation: 'PUT /chargs/{id}' }, 'Did you mean "PUT /charges/{id}"?'],
    ...[':id', ':id?', '*', '**', '.*', '<id>', '<int:id>', '[id]', '${id}'].map(
      (hole): [MessagePattern, string] => [
        { operation: `PUT /charges/${hole}` },
        'Did you mean "PUT /charges/{id}"?',
      ],
    ),
    [{ operation: 'PUT /*' }, 'A name in braces stands for one step of a path'],
    [{ operation: 'PUT /char*' }, 'A name in braces stands for one step of a path'],
    [{ operation: 'DELETE /v1/pets/{id}' }, 'Did you mean "DELETE /pets/{id}"?'],
    [{ from: 'shop', operation: 'adopt' }, 'no contract has an operation "adopt"'],
    [{ to: 'bank', status: 500 }, '"bank" is the one that is called here'],
    [{ from: 'shop', to: 'bank', kind: 'fault' }, '"bank" is the one that is called here'],
    [{ to: 'bank', operation: 'removePet' }, 'removePet'],
    [{ to: 'shop', body: { orderID: 7 } }, 'Did you mean "orderId"?'],
    [{ to: 'shop', body: { orderId: 7 }, query: { attempt: 2 }, from: 'tset' }, 'Did you mean "test"?'],
    [{ to: 'bank', query: { attempt: 2 } }, 'query.attempt is a string in these messages, not a number'],
  ])('with no contract, %j is refused', (pattern, wording) => expectRefused(run, pattern, wording));

  test.each<MessagePattern>([
    { operation: 'PUT /refunds/{id}' },
    { operation: 'DELETE /charges/{id}' },
    { operation: 'PUT /charges/17' },
    { operation: 'POST /charges/{id}:cancel' },
    { operation: 'PUT /charges/{id}', path: { id: '17' } },
    { from: 'bank', to: 'shop', kind: 'fault' },
    { to: 'shop', status: 500 },
    { to: 'shop', body: { coupon: 'free' } },
  ])('with no contract, %j is absent', (pattern) => expectAbsent(run, pattern));

  test('a filter that finds nothing by a slip is refused, and so is one that leaves out what is looked for', () => {
    expect(() => run.trace.filter({ to: 'bnak' })).toThrow('Did you mean "bank"?');
    expectRefused(run.trace.filter({ to: 'bank' }), { status: 500 }, 'this selection has no replies');
    expectRefused(
      run.edge('shop', 'bank'),
      { kind: 'request', to: 'shelter' },
      'this selection has only such messages to "bank"',
    );
    expect(run.trace.filter({ to: 'bank', method: 'GET' }).length).toBe(0);
  });

  test('a saved trace keeps both names of an operation, and refuses a slip for a name in it', async () => {
    const folder = await mkdtemp(path.join(tmpdir(), 'names-'));
    await run.trace.save(path.join(folder, 'run.jsonl'));
    const loaded = await Trace.load(path.join(folder, 'run.jsonl')).finally(() =>
      rm(folder, { recursive: true }),
    );

    expect(loaded).toHaveMessage({ operation: 'DELETE /pets/{id}' }, 1);
    expectRefused(loaded, { operation: 'removPet' }, 'Did you mean "removePet"?');
    expectRefused(loaded, { to: 'sheltr' }, 'Did you mean "shelter"?');
    expectRefused(loaded, { body: { password: 'hushabye' } }, 'body.password of #1 was redacted');
    expectAbsent(loaded, { body: { password: 'hushabye', orderId: 8 } });
    expectRefused(loaded, { to: 'vet' }, 'there is no role "vet"');
    expectAbsent(loaded, { to: 'shelter', operation: 'addPet' });
  });
});

test('a SOAP mock, its interceptor and its client each know the contract', async () => {
  await using store = await new WSMock('store', 'docs/samples/store.wsdl', { fallback: 'sample' }).start();
  await using interceptor = await new Interceptor().intercept().from('shop').to(store);
  const client = new WSClient(interceptor.wsdlUrl, { from: 'shop', to: 'store' });
  await client.request('getPrice', 'milk');

  for (const subject of [store, interceptor, client]) {
    expectRefused(subject, { operation: 'ordr' }, 'Did you mean "order"?');
    expectRefused(subject, { from: 'shpo' }, 'Did you mean "shop"?');
    expectRefused(subject, { to: 'shop' }, 'only the calls to "store" and their replies are recorded here');
    expectRefused(subject, { kind: 'event' }, 'no broker records here');
    expectRefused(subject, { operation: 'order', body: { lines: { name: 'tea' } } }, 'always an array');
    expectRefused(subject, { operation: 'getPrice', body: { name: 7 } }, 'body.name: expected a string');
    expectRefused(subject, { kind: 'fault', body: { raeson: /stock/ } }, 'Did you mean "reason"?');
    expectAbsent(subject, { from: 'shop', operation: 'order', body: { customer: 'Ana' } });
    expectAbsent(subject, { kind: 'fault', body: { reason: /stock/ } });
  }
});

test.each([
  [500, true],
  [200, false],
])('a REST reply of %i breaks the negation of a fault: %s', async (status, isBroken) => {
  await using run = await shopSystem(() => status).enact();
  await run.client<RSClient>('shop').get('/');

  for (const kind of ['fault', /fault/, expect.stringMatching(/fault/)]) {
    const absence = (): void => expect(run).not.toHaveMessage({ kind });
    if (isBroken) expect(absence).toThrow('but 1 did');
    else expect(absence).not.toThrow();
  }
});

test('a field that the contract lacks can be ruled out once a message has shown it', async () => {
  await using shelter = await new RSMock('shelter', SHELTER, { fallback: 'sample' }).start();
  await new RSClient({ endpoint: shelter.url }).post('/pets', { name: 'Tom', kind: 'cat', chip: 1 });

  expectAbsent(shelter, { body: { chip: 2 } });
});

describe('the name of an event', () => {
  const schemas = { 'order.paid': { type: 'object', properties: { total: { type: 'number' } } } };
  let broker: Broker;

  beforeAll(async () => {
    broker = await new Broker({ schemas }).start();
    const bank = await new EventMock('bank', broker).start();
    bank.returnFor('order.cancelled', new MockResponse()).returnFor('#', new MockResponse());
    await broker.publish('order.created.v1', {});
    await broker.reset();
  });
  afterAll(() => broker.stop());

  test.each<[MessagePattern, string]>([
    [{ operation: 'order.craeted.v1' }, 'Did you mean "order.created.v1"?'],
    [{ operation: 'order.canceled' }, 'Did you mean "order.cancelled"?'],
    [{ operation: 'OrderPaid' }, 'Did you mean "order.paid"?'],
    [{ operation: 'order.payed' }, 'Did you mean "order.paid"?'],
    [{ operation: 'order/#' }, 'is a topic filter'],
    [{ operation: 'order.paid', body: { totl: 1 } }, 'Did you mean "total"?'],
    [{ to: 'bnak' }, 'Did you mean "bank"?'],
    [{ status: 500 }, 'only events are recorded here'],
  ])('%j is refused', (pattern, wording) => expectRefused(broker, pattern, wording));

  test.each([
    'order.paid',
    'order.cancelled',
    'order.created.v1',
    'order.created.v2',
    'order.unpaid',
    'order.rejected',
  ])('%s is a name of its own', (operation) => expectAbsent(broker, { operation }));
});

describe('what cannot be seen', () => {
  test('a trace that nobody records in shows no absence', () => {
    expectRefused(new Trace(), { operation: 'pay' }, 'Nobody records in this trace');
    expect(() => expect(new Trace()).toBeValid()).toThrow('No messages were recorded');
  });

  test('a mock that was never started shows no absence', () => {
    expectRefused(new RSMock('shelter', SHELTER), { operation: 'removePet' }, 'was never started');
  });

  test('a service that runs already sends nothing under its own name', async () => {
    await using legacy = await new RSMock('legacy').start();
    const services = [new Service({ name: 'legacy', endpoint: legacy.url })];
    await using run = await new Choreography({ roles: [new Role('legacy')], services }).enact();

    expectRefused(run, { from: 'legacy' }, 'what it sends is not seen');
    expectAbsent(run, { to: 'legacy' });
    expectAbsent(run, { from: 'legacy', kind: 'fault' });
  });

  test('a service with two roles may have called for either', async () => {
    const charge: Handler = (_, env) => call(`${env.BANK}/charges`, 'POST');
    await using run = await new Choreography({
      roles: ['buyer', 'seller', 'bank'].map((name) => new Role(name)),
      services: [
        serviceOf('trader', charge, { BANK: '${bank.url}' }, ['buyer', 'seller']),
        serviceOf('bank'),
      ],
    }).enact();
    await run.client<RSClient>('seller').post('/orders');

    expectRefused(run, { from: 'buyer' }, 'The caller of these is not known, and may be "buyer"');
    expectAbsent(run, { from: 'bank' });
  });

  test('a body that was too large to keep may hold anything', async () => {
    await using store = await new RSMock('store').start();
    store.returnFor('GET /log', new MockResponse().replyWith(`${'a'.repeat(200_000)} card`));
    await using interceptor = await new Interceptor({ limits: { maxBodyBytes: 100 } }).intercept().to(store);
    await call(`${interceptor.url}/log`, 'GET');

    expectRefused(interceptor, { kind: 'response', body: /card/ }, 'The rest of these bodies may match');
    expectAbsent(interceptor, { kind: 'fault' });
  });

  test('messages with no contract cannot be called valid', async () => {
    await using run = await shopSystem(() => 200).enact({ mock: { shelter: { fallback: 'sample' } } });
    const reply = await run.client<RSClient>('shop').get('/');

    expect(() => expect(run).toBeValid()).toThrow('None of these messages has a contract');
    expect(() => expect(reply).toBeValid()).toThrow('This message has no contract');
    await run.client<RSClient>('shelter').get('/pets');
    expect(run).toBeValid();
  });

  test('a bound that every trace keeps is refused', () => {
    expect(() => expect(Trace.from([])).toHaveMessage({}, { atLeast: 0 })).toThrow('cannot fail');
  });

  test('a call at an advertised address may be from anybody', async () => {
    let advertised = '';
    const system = shopSystem(({ headers }) => call(`${advertised}/refunds`, 'POST', headers.traceparent));
    await using run = await new Choreography({
      roles: system.roles,
      services: [system.service('shop'), serviceOf('bank', undefined, { SELF: '${intercepted.url}' })],
    }).enact();
    advertised = run.url('bank');
    await run.client<RSClient>('shop').post('/orders');

    expectRefused(run, { from: 'shop', to: 'bank' }, 'The caller of these is not known');
    expectRefused(run, { from: 'bank', to: 'shop', status: 200 }, 'The caller of these is not known');
    expectAbsent(run, { from: 'shop', operation: 'PUT /charges/{id}' });
  });
});
