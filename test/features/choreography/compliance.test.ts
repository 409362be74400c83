import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import path from 'node:path';
import {
  assertRole,
  Choreography,
  Role,
  RoleError,
  Service,
  type RoleUnderTest,
  type RSClient,
} from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import { listen } from 'soap';

const CONTRACTS = path.join(__dirname, '../../../examples/future-market/contracts');
const REGISTRY = readFileSync(path.join(CONTRACTS, 'registry.wsdl'), 'utf8');
const registry = new Role('registry', path.join(CONTRACTS, 'registry.wsdl'));
const bank = new Role('bank', path.join(CONTRACTS, 'bank.yaml'));
const cleanUps: (() => void)[] = [];
afterEach(() => cleanUps.splice(0).forEach((cleanUp) => cleanUp()));

async function urlOf(server: ReturnType<typeof createServer>): Promise<string> {
  cleanUps.push(() => server.close().closeAllConnections());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** On the `soap` package. Like many real ones, its WSDL names an address that it is not at. */
async function registryService(
  wsdl: string,
  addSupermarket: (request: { endpoint: string }) => object,
): Promise<Service> {
  const server = createServer();
  const services = { Registry: { RegistryPort: { addSupermarket, getList: () => ({ endpoints: [] }) } } };
  await new Promise((resolve) => listen(server, '/registry', services, wsdl, resolve));
  return new Service(`${await urlOf(server)}/registry?wsdl`, { name: 'ours' });
}

async function bankService(
  statusFor: (amount: number) => number,
  body = '{"paymentId":"p","reason":"r"}',
): Promise<Service> {
  const server = createServer((request, response) => {
    void request.toArray().then((chunks) => {
      const { amount = 0 } = JSON.parse(Buffer.concat(chunks).toString() || '{}') as { amount?: number };
      response.writeHead(request.method === 'POST' ? statusFor(amount) : 404, {
        'content-type': 'application/json',
      });
      response.end(body);
    });
  });
  return new Service({ endpoint: await urlOf(server) });
}

async function errorOf(check: Promise<void>): Promise<RoleError> {
  return (await check.catch((error: unknown) => error)) as RoleError;
}

class ListTests {
  async listsNothing({ client }: RoleUnderTest): Promise<void> {
    expect(await client.request('getList')).toMatchItem({ endpoints: [] });
  }
}

class RegistryRoleTests extends ListTests {
  #address = '';

  beforeEach(): void {
    this.#address = 'http://127.0.0.1:1/shop';
  }

  async registers({ client }: RoleUnderTest): Promise<void> {
    expect(await client.request('addSupermarket', this.#address)).toMatchItem({ status: 'registered' });
  }
}

test('a service that fits passes all three ways of asking', async () => {
  const service = await registryService(REGISTRY, () => ({ status: 'registered' }));

  await assertRole(registry, service);
  await assertRole(registry, service, RegistryRoleTests);
  await expect(service).toPlayRole(registry, { tests: RegistryRoleTests, generate: true });
});

test('the findings of interface and behaviour come together', async () => {
  const narrower = REGISTRY.replace(
    '<xs:element name="endpoint" type="xs:string"/>',
    '$&<xs:element name="fee" type="xs:int"/>',
  );
  const service = await registryService(narrower, () => ({ status: 'pending' }));

  const error = await errorOf(assertRole(registry, service, RegistryRoleTests));

  expect(error).toBeInstanceOf(RoleError);
  expect(error.findings.map(({ check, subject }) => `${check}: ${subject}`)).toEqual([
    'interface: addSupermarket request.fee',
    'behaviour: registers',
  ]);
  expect(error.message).toMatch(
    /^The service "ours" does not play the role "registry": 2 findings.\n\nInterface:[^]*Behaviour:[^]*pending/,
  );
  await expect(service).not.toPlayRole(registry);
});

test('two contract files are compared with nothing running', async () => {
  const folder = mkdtempSync(path.join(tmpdir(), 'roles-'));
  cleanUps.push(() => rmSync(folder, { recursive: true }));
  const file = path.join(folder, 'bank.yaml');
  writeFileSync(
    file,
    readFileSync(path.join(CONTRACTS, 'bank.yaml'), 'utf8').replace('minimum: 0', 'minimum: 5'),
  );

  await expect(assertRole(bank, new Service(file))).rejects.toThrow(/pay request.body.amount/);
  await assertRole(new Role('bank', file), new Service(path.join(CONTRACTS, 'bank.yaml')));
});

test('tests may be a function, or named functions', async () => {
  const service = await bankService(() => 402);
  const pays = async ({ client }: RoleUnderTest<RSClient>): Promise<void> => {
    expect((await client.request('pay', { body: { orderId: 'o', account: 'a', amount: 1 } })).status).toBe(
      201,
    );
  };

  await expect(assertRole(bank, service, pays)).rejects.toThrow(/pays\n[^]*402/);
  await expect(assertRole(bank, service, { 'takes money': pays })).rejects.toThrow(/takes money\n[^]*402/);
});

test("a class's fields are tests too, and an object has the same hooks as a class", async () => {
  const service = await bankService(() => 201);
  const steps: string[] = [];
  const step = (name: string) => () => void steps.push(name);
  class Tests {
    field = (): void => expect(1).toBe(2);
    method(): void {}
  }

  await expect(assertRole(bank, service, Tests)).rejects.toThrow(/1 finding[^]*field/);
  await assertRole(bank, service, { beforeEach: step('before'), one: step('one'), two: step('two') });

  expect(steps).toEqual(['before', 'one', 'before', 'two']);
});

test('a published contract that is broken is not taken for none', async () => {
  const publishing = async (text: string): Promise<Service> =>
    new Service({ endpoint: await urlOf(createServer((_request, response) => response.end(text))) });
  const broken = '{"openapi":"3.0.3","paths":{"/payments":{"$ref":"#/nowhere"}}}';

  await expect(assertRole(bank, await publishing(broken), () => {})).rejects.toThrow(/openapi.json.*nowhere/);
  await assertRole(bank, await publishing('<html>Welcome</html>'), () => {});
});

test('generated requests are sent only when asked for, and a declared fault is a right answer', async () => {
  const statusFor = jest.fn(() => 402).mockReturnValueOnce(201);
  const service = await bankService(statusFor);

  await assertRole(bank, service, () => {});
  expect(statusFor).not.toHaveBeenCalled();
  await assertRole(bank, service, { generate: { runs: 10 } });
  expect(statusFor).toHaveBeenCalledTimes(11);
});

test('a generated request that crashes the service shrinks', async () => {
  const service = await registryService(REGISTRY, ({ endpoint }) => {
    if ((endpoint ?? '').length < 3) return { status: 'registered' };
    throw new Error('too long');
  });

  const { findings } = await errorOf(assertRole(registry, service, { generate: true }));

  expect(findings).toHaveLength(1);
  expect(findings[0]?.message).toMatch(
    /^For the request \{ endpoint: ".{3,5}" \} \(seed 1\):\n.*does not declare/u,
  );
});

test('an undeclared status and an invalid reply are findings', async () => {
  const crashing = await bankService((amount) => (amount === 0 ? 500 : 201));
  const sloppy = await registryService(REGISTRY, () => ({}));

  await expect(assertRole(bank, crashing, { generate: true })).rejects.toThrow(
    /amount: 0[^]*does not declare/,
  );
  await expect(assertRole(registry, sloppy, { generate: true })).rejects.toThrow(
    /breaks the role's contract[^]*status/,
  );
});

describe.each([
  ['that is only reached', {}],
  ['in a choreography', { choreography: new Choreography({ roles: [bank] }) }],
])('a service %s', (_, setting) => {
  const pays = ({ client }: RoleUnderTest<RSClient>): Promise<unknown> =>
    client.request('pay', { body: { orderId: 'o', account: 'a', amount: 1 } });

  test('fails a test that does not look at its invalid reply', async () => {
    const service = await bankService(() => 201, '{}');

    const error = await errorOf(assertRole(bank, service, { ...setting, tests: { pays, rests: () => {} } }));

    expect(error?.message).toMatch(
      /1 finding[^]*pays\n +Its reply to pay breaks the role's contract:[^]*paymentId/,
    );
  });

  test('may answer an invalid request as it likes', async () => {
    const tests = ({ client }: RoleUnderTest<RSClient>): Promise<unknown> =>
      client.request('pay', { body: {} });

    await assertRole(bank, await bankService(() => 400), { ...setting, tests, client: { validate: false } });
  });
});

test('a check that could not fail is refused', async () => {
  const service = await bankService(() => 201);

  await expect(assertRole(bank, service)).rejects.toThrow(
    /There is nothing to check of "bank"[^]*openapi.json.*404/,
  );
  await expect(assertRole(bank, service, { generate: { operations: [] } })).rejects.toThrow('no operation');
  await expect(assertRole(bank, service, class Empty {})).rejects.toThrow('a class with methods');
  await expect(assertRole(bank, service, { generat: true } as object)).rejects.toThrow(
    'Did you mean "generate"?',
  );
});
