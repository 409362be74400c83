import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import {
  assertRole,
  Choreography,
  Role,
  RoleError,
  RSMock,
  Service,
  type RoleCheckOptions,
  type RSClient,
  type RoleUnderTest,
} from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import { choreography as diagram, definitions, flows, nodes, save, task } from '../conformance/support/bpmn';
import { KITCHEN, KITCHEN_CONTRACT, kitchen } from './kitchen';

const scratch = mkdtempSync(path.join(tmpdir(), 'rehearsal-roles-'));
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

function edited(file: string, old: string, replacement: string): string {
  const copy = path.join(mkdtempSync(path.join(scratch, 'case-')), path.basename(file));
  const text = readFileSync(file, 'utf8').replaceAll(
    "$ref: 'events",
    `$ref: '${path.resolve(file, '../events')}`,
  );
  expect(text).toContain(old);
  writeFileSync(copy, text.replace(old, replacement));
  return copy;
}

async function findingsOf(
  role: Role,
  service: Service,
  checks: RoleCheckOptions<RSClient> = {},
): Promise<string[]> {
  try {
    await assertRole(role, service, checks);
    return [];
  } catch (error) {
    if (!(error instanceof RoleError)) throw error;
    return error.findings.map(({ check, subject, message }) => `${check}, ${subject}: ${message}`);
  }
}

const only = (text: RegExp): unknown[] => [expect.stringMatching(text)];

describe('a role that has only events', () => {
  test('is played by a service that takes, answers and publishes them as declared', async () => {
    await expect(kitchen('', KITCHEN_CONTRACT)).toPlayRole(KITCHEN, { generate: { runs: 8 } });
    await expect(kitchen('slow')).toPlayRole(KITCHEN);
  });

  test.each([
    ['invalid event', /^events, takeOrder order: This event does not fit its contract[^]*grams/],
    ['gossips', /^events, takeOrder cancellation: .*does not say that it sends this event, on "gossip"/],
    ['greets', /^events, at the start: .*does not say that it sends this event, on "hello"/],
    ['mute', /^events, askWait: After 1000 ms it has not answered/],
    ['other id', /^events, askWait: [^]*This is no answer to it, by its address or its correlation id/],
    ['invalid answer', /^events, askWait: This event does not fit its contract[^]*minutes/],
  ])('is not played by one with the fault "%s"', async (fault, finding) => {
    expect(await findingsOf(KITCHEN, kitchen(fault), { events: { timeout: 1000 } })).toEqual(only(finding));
  });

  test('is not played by one that subscribes to another topic', async () => {
    expect(await findingsOf(KITCHEN, kitchen('deaf'), { generate: { operations: ['takeOrder'] } })).toEqual([
      expect.stringContaining('takeOrder order: It does not subscribe to'),
      expect.stringContaining('takeOrder cancellation: It does not subscribe to'),
    ]);
  });

  test('generated events find the boundary that a sample misses, and so does a given payload', async () => {
    const payloads = { takeOrder: { portions: 40 } };

    expect(await findingsOf(KITCHEN, kitchen('overflows'))).toEqual([]);
    expect(
      await findingsOf(KITCHEN, kitchen('overflows'), { generate: { operations: ['takeOrder'] } }),
    ).toEqual(only(/^events, generated events of takeOrder: For the payload .*portions: 40[^]*grams/));
    expect(await findingsOf(KITCHEN, kitchen('overflows'), { events: { payloads } })).toEqual(only(/grams/));
  });

  test("a service's own document is compared with the role's", async () => {
    const narrower = new Service(edited(KITCHEN_CONTRACT, 'maximum: 40', 'maximum: 20'));

    expect(await findingsOf(KITCHEN, narrower)).toEqual(only(/^interface, takeOrder.*portions/));
  });

  test.each([
    [{ events: { payloads: { takeOrdre: {} } } }, 'Did you mean "takeOrder"?'],
    [{ events: { operations: ['serve'] } }, 'The role "kitchen" sends serve'],
    [{ generate: { operations: ['serve'] } }, 'The role "kitchen" sends serve'],
    [{ events: { timeOut: 5 } as never }, 'Did you mean "timeout"?'],
    [{ events: false as const }, 'There is nothing to check of "kitchen"'],
  ])('%j is refused', async (checks, wording) => {
    await expect(assertRole(KITCHEN, kitchen(), checks)).rejects.toThrow(wording);
  });

  test('a service that runs already is refused, and so is a role with no such contract', async () => {
    await using running = await new RSMock('kitchen').start();

    await expect(assertRole(KITCHEN, new Service({ endpoint: running.url }))).rejects.toThrow(
      "cannot be given the broker's address",
    );
    await expect(assertRole(new Role('kitchen'), kitchen(), { events: {} })).rejects.toThrow(
      'has no contract of events',
    );
  });
});

describe('with a model', () => {
  const back = '<messageFlow id="back" name="askWait" sourceRef="B" targetRef="A"/>';
  const parts = [
    back,
    task('askWait', 'A<>B').replace('>BA<', '>back<'),
    task('takeOrder', 'A>B'),
    task('serve', 'B>C'),
  ];
  const ends = [nodes('startEvent', 'start'), nodes('endEvent', 'end')];
  const role = new Role('B', KITCHEN_CONTRACT);

  function findingsWith(fault: string): Promise<string[]> {
    const model = save(definitions(diagram(...ends, flows('start askWait takeOrder serve end'), ...parts)));
    const roles = [new Role('A'), role, new Role('C')];
    const choreography = new Choreography({ model, roles, brokers: { events: {} } });
    const protocol = { requests: { takeOrder: { dish: 'soup' } }, timeout: 1000 };
    return findingsOf(role, kitchen(fault), { choreography, protocol, events: false });
  }

  test('the others send events by the contract, and an answer is the return of a two-way task', async () => {
    expect(await findingsWith('')).toEqual([]);
    expect(await findingsWith('mute')).toEqual(only(/^protocol, .*it still owes: B -> A/));
  });
});

describe('a role with calls and events', () => {
  const EXAMPLE = path.join(__dirname, '../../../examples/orders');
  let choreography: Choreography;
  beforeAll(async () => {
    choreography = await Choreography.load(path.join(EXAMPLE, 'orders.yaml'));
  });

  test('what its calls publish is held to its contract of events, in tests and for generated requests', async () => {
    const events = edited(
      path.join(EXAMPLE, 'contracts/orders.asyncapi.yaml'),
      'address: ReserveCredit',
      'address: Reserve',
    );
    const role = new Role('orders', [path.join(EXAMPLE, 'contracts/orders.yaml'), events]);
    const tests = {
      orders: ({ client }: RoleUnderTest<RSClient>) =>
        client.request('createOrder', { body: { customerId: 'c', total: 5 } }),
    };
    const checks = { choreography, tests, generate: { operations: ['createOrder'], runs: 3 } };

    expect(await findingsOf(choreography.role('orders'), choreography.service('orders'), checks)).toEqual([]);
    expect(await findingsOf(role, choreography.service('orders'), checks)).toEqual([
      expect.stringMatching(/^behaviour, orders: .*does not say that it sends/s),
      expect.stringMatching(/^behaviour, generated requests to createOrder: .*does not say that it sends/s),
    ]);
  });
});
