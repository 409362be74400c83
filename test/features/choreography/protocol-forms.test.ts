import { once } from 'node:events';
import { createServer } from 'node:http';
import {
  assertRole,
  Choreography,
  Role,
  Service,
  type SoapFault,
  WSClient,
  type RoleCheckOptions,
} from 'choreo-rehearsal';
import { connectAsync } from 'mqtt';
import { choreography, definitions, flows, nodes, save, task } from '../conformance/support/bpmn';

// The service under test plays B. A calls it, and it calls C.

const PATIENT = { timeout: 20_000 };

type Call = (role: 'A' | 'C', path: string) => Promise<number>;
type Handler = (path: string, call: Call, env: Readonly<Record<string, string>>) => Promise<number> | number;

function model(paths: string, ...parts: string[]): string {
  return save(
    definitions(choreography(nodes('startEvent', 'start'), nodes('endEvent', 'end'), flows(paths), ...parts)),
  );
}

/** A two-way task whose return message has a name. */
function withReturn(id: string, from: string, to: string, name: string): string {
  const flow = `<messageFlow id="${id}-back" name="${name}" sourceRef="${to}" targetRef="${from}"/>`;
  return flow + task(id, `${from}<>${to}`).replace(`>${to}${from}<`, `>${id}-back<`);
}

function restRole(name: string, ...operations: string[]): Role {
  const responses = { 200: { description: '' }, 409: { description: '' } };
  const paths = operations.map(
    (operationId) => [`/${operationId}`, { post: { operationId, responses } }] as const,
  );
  return new Role(name, save(JSON.stringify({ openapi: '3.0.3', paths: Object.fromEntries(paths) })));
}

function serviceOf(handle: Handler): Service {
  return new Service({
    env: { A: '${A.url}', C: '${C.url}' },
    async start(env) {
      const call: Call = async (role, path) =>
        (await fetch(`${env[role]}${path}`, { method: 'POST' })).status;
      const server = createServer(({ method, url = '' }, response) => {
        const status = method === 'POST' ? handle(url, call, env) : 404;
        void Promise.resolve(status).then((code) => response.writeHead(code).end());
      });
      await once(server.listen(Number(env.PORT), '127.0.0.1'), 'listening');
      return () => server.close().closeAllConnections();
    },
  });
}

function check(
  file: string,
  roles: Role[],
  service: Service,
  protocol: RoleCheckOptions['protocol'] = PATIENT,
  brokers = {},
): Promise<void> {
  const others = ['A', 'C']
    .filter((name) => !roles.some((role) => role.name === name))
    .map((name) => new Role(name));
  const stage = new Choreography({ model: file, roles: [...roles, ...others], brokers });
  return assertRole(stage.role('B'), service, { choreography: stage, protocol });
}

const shop = restRole('B', 'order', 'paid');
const ONE_WAY = model('start order end', task('order', 'A>B'));
const TWO_WAY = model('start order end', task('order', 'A<>B'));

test('a crash is no reply to a two-way task, and a declared fault is one', async () => {
  await expect(
    check(
      TWO_WAY,
      [shop],
      serviceOf(() => 500),
    ),
  ).rejects.toThrow(/does not declare.*500/);
  await check(
    TWO_WAY,
    [shop],
    serviceOf(() => 409),
  );
});

test('a one-way call that is left hanging is found', async () => {
  const hanging = serviceOf(() => new Promise(() => {}));

  await expect(check(ONE_WAY, [shop], hanging, { timeout: 300 })).rejects.toThrow(
    'has not answered #1 A -> B order',
  );
});

test('a message that the service does not listen for is no pass', async () => {
  const misnamed = model('start buy end', task('buy', 'A>B'));

  await expect(
    check(
      misnamed,
      [shop],
      serviceOf(() => 200),
      PATIENT,
      { events: {} },
    ),
  ).rejects.toThrow(/does not subscribe to.*buy/);
});

test('quietFor gives a message too many the time to come', async () => {
  const talkative = serviceOf((_path, call) => {
    setTimeout(() => void call('C', '/pay').catch(() => undefined), 200);
    return 200;
  });

  await expect(
    check(TWO_WAY, [shop, restRole('C', 'pay')], talkative, { ...PATIENT, quietFor: 20_000 }),
  ).rejects.toThrow(/does not allow .*B -> C pay/);
});

test('roles with no contract are played by methods and paths', async () => {
  const plain = model(
    'start order pay done end',
    task('order', 'A>B POST /order'),
    task('pay', 'B<>C POST /pay'),
    task('done', 'B>A POST /order response'),
  );

  await check(
    plain,
    [new Role('B')],
    serviceOf((_path, call) => call('C', '/pay')),
  );
  await expect(
    check(
      plain,
      [new Role('B')],
      serviceOf(() => 200),
    ),
  ).rejects.toThrow('Allowed there: B -> C POST /pay');
});

test('the mocks answer with each declared fault that the model names', async () => {
  const faults = ['Declined', 'Expired'];
  const each = (text: (name: string) => string, names = faults): string => names.map(text).join('');
  const parts = ['pay', 'payResponse', ...faults];
  const wsdl =
    save(`<definitions xmlns="http://schemas.xmlsoap.org/wsdl/" xmlns:soap="http://schemas.xmlsoap.org/wsdl/soap/" xmlns:xs="http://www.w3.org/2001/XMLSchema" xmlns:t="urn:bank" targetNamespace="urn:bank">
<types><xs:schema targetNamespace="urn:bank">${each((name) => `<xs:element name="${name}"><xs:complexType/></xs:element>`, parts)}</xs:schema></types>
${each((name) => `<message name="${name}"><part name="p" element="t:${name}"/></message>`, parts)}
<portType name="Bank"><operation name="pay"><input message="t:pay"/><output message="t:payResponse"/>${each((name) => `<fault name="${name}" message="t:${name}"/>`)}</operation></portType>
<binding name="Bank" type="t:Bank"><soap:binding style="document" transport="http://schemas.xmlsoap.org/soap/http"/><operation name="pay"><input><soap:body use="literal"/></input><output><soap:body use="literal"/></output></operation></binding>
</definitions>`);
  const named = model(
    'start order pay choice paid done end, choice Declined done, choice Expired done',
    ...[
      task('order', 'A>B'),
      task('pay', 'B>C'),
      nodes('exclusiveGateway', 'choice'),
      task('paid', 'C>B pay'),
    ],
    ...[task('Declined', 'C>B'), task('Expired', 'C>B'), task('done', 'B>A order response')],
  );
  const heard: unknown[] = [];
  const service = serviceOf(async (_path, _call, env) => {
    await using bank = new WSClient(wsdl, { endpoint: env.C });
    heard.push(
      await bank.request('pay').then(
        () => 'paid',
        (fault: SoapFault) => fault.faultName,
      ),
    );
    return 200;
  });

  await check(named, [restRole('B', 'order'), new Role('C', wsdl)], service);

  expect(heard.sort()).toEqual(['Declined', 'Expired', 'paid']);
});

describe('where the return of a two-way task is a callback', () => {
  const calledBack = model(
    'start order pay ship end',
    task('order', 'A>B'),
    withReturn('pay', 'B', 'C', 'paid'),
    task('ship', 'B>C'),
  );
  const roles = [shop, restRole('C', 'pay', 'ship')];

  test('a mock makes it', async () => {
    await check(
      calledBack,
      roles,
      serviceOf((path, call) => call('C', path === '/order' ? '/pay' : '/ship')),
    );
  });

  test('the service must make its own', async () => {
    const confirming = model('start order end', withReturn('order', 'A', 'B', 'confirm'));
    const parties = [shop, restRole('A', 'confirm')];
    const late = serviceOf((_path, call) => {
      setTimeout(() => void call('A', '/confirm'), 100);
      return 200;
    });

    await check(confirming, parties, late);
    await expect(
      check(
        confirming,
        parties,
        serviceOf(() => 200),
        { timeout: 300 },
      ),
    ).rejects.toThrow(/still owes: B -> A confirm|has not answered/);
  });
});

test('a mock answers an event with the event that a two-way task returns', async () => {
  const events = model(
    'start order pay ship end',
    task('order', 'A>B'),
    withReturn('pay', 'B', 'C', 'paid'),
    task('ship', 'B>C'),
  );
  const service = new Service({
    env: { BROKER: '${events.url}' },
    async start(env) {
      const client = await connectAsync(env.BROKER!);
      client.on('message', (topic) => client.publish(topic === 'order' ? 'pay' : 'ship', '{}'));
      await client.subscribeAsync(['order', 'paid']);
      return () => client.endAsync(true);
    },
  });

  await check(events, [new Role('B')], service, PATIENT, { events: {} });
});

test('a call may be acknowledged, and answered by an event', async () => {
  const mixed = model(
    'start order pay end',
    withReturn('order', 'A', 'B', 'accepted'),
    withReturn('pay', 'B', 'C', 'paid'),
  );
  const heard: string[] = [];
  const service = new Service({
    env: { C: '${C.url}', BROKER: '${events.url}' },
    async start(env) {
      const client = await connectAsync(env.BROKER!);
      await client
        .on('message', (_topic, payload) => heard.push(String(payload)))
        .subscribeAsync('paid', { qos: 1 });
      const accept = async (): Promise<void> => {
        await client.publishAsync('accepted', '{}', { qos: 1 });
        await fetch(`${env.C}/pay`, { method: 'POST' });
      };
      const server = createServer(({ method }, response) => {
        response.end(() => void (method === 'POST' && setTimeout(() => void accept(), 100)));
      });
      await once(server.listen(Number(env.PORT), '127.0.0.1'), 'listening');
      return () => client.endAsync(true).then(() => server.close().closeAllConnections());
    },
  });

  await check(
    mixed,
    [restRole('B', 'order'), restRole('C', 'pay')],
    service,
    { ...PATIENT, requests: { paid: { id: 7 } } },
    { events: {} },
  );

  expect(heard).toEqual(['{"id":7}']);
});

test('a service that runs already is refused where its own calls would have to be seen', async () => {
  const calling = model('start order pay end', task('order', 'A>B'), task('pay', 'B>C'));
  const running = new Service({ endpoint: 'http://127.0.0.1:1' });

  await expect(check(calling, [shop], running)).rejects.toThrow('B -> C pay would not be seen');
});

test("a helper need not wait for the role's other services", async () => {
  const idle = (name: string, options: object): Service =>
    new Service({ name, start: () => () => {}, ...options });
  const services = [
    idle('north', { plays: 'B' }),
    idle('south', { plays: 'B' }),
    idle('cache', { helps: 'B', needs: ['south'] }),
  ];
  const stage = new Choreography({ roles: [new Role('B')], services });
  const tests = jest.fn();

  await assertRole(stage.role('B'), stage.service('north'), { choreography: stage, tests: { tests } });

  expect(tests).toHaveBeenCalledTimes(1);
});

test("a reply that breaks the role's contract is a finding", async () => {
  const content = { 'application/json': { schema: { type: 'object' } } };
  const post = { operationId: 'order', responses: { 200: { description: '', content } } };
  const role = new Role('B', save(JSON.stringify({ openapi: '3.0.3', paths: { '/order': { post } } })));

  await expect(
    check(
      TWO_WAY,
      [role],
      serviceOf(() => 200),
    ),
  ).rejects.toThrow("breaks the role's contract");
});
