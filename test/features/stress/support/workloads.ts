import {
  loadContract,
  loadModel,
  MockResponse,
  RSClient,
  RSMock,
  WSClient,
  WSMock,
  type Contract,
} from 'choreo-rehearsal';
import { stringify } from 'yaml';
import { choreography, definitions, flows, nodes, task } from '../../conformance/support/bpmn-text';
import { elementPart, smallWsdl, wrapper } from '../../../support/small-wsdl';
import { STORE } from '../../../support/store-rig';

/** Writes a file, and gives its path. */
export type Save = (content: string) => string;

/** Prepares work of `factor` times the usual size. The work resolves to what a user would keep of it. */
type Workload = (factor: number, save: Save) => Promise<() => Promise<unknown>> | (() => Promise<unknown>);

const OPERATIONS = 20;
const FIELDS = 10;
const LINES = 2000;
const DECISIONS = 25;

function each<Made>(count: number, make: (index: number) => Made): Made[] {
  return Array.from({ length: count }, (_, index) => make(index));
}

async function loadAndUse(file: string): Promise<Contract> {
  const contract = await loadContract(file);
  for (const operation of contract.operations) {
    if (operation.validate('request', operation.sample('request')).length > 0)
      throw new Error('Invalid sample.');
  }
  return contract;
}

/** One call whose request and reply both hold `input`'s lines. */
function roundTrip(start: () => Promise<WSMock | RSMock>, operation: string, input: object) {
  return async (): Promise<unknown> => {
    await using mock = await start();
    const Client = mock instanceof WSMock ? WSClient : RSClient;
    await using client = new Client(mock.contract, { endpoint: mock.url, timeout: 60_000 });
    const reply = await client.exchange(operation, input);
    mock.verify();
    return [mock.trace, reply, reply.body?.value];
  };
}

/** A chain of blocks, in each of which A sends one of two messages or both. */
function model(gateway: string): Workload {
  return (factor, save) => {
    const count = factor * DECISIONS;
    const block = (at: number): string[] => [
      nodes(gateway, `split${at} join${at}`),
      ...['a', 'b'].map((name) => task(`${name}${at}`, 'A>B')),
      flows(
        `split${at} a${at} join${at}, split${at} b${at} join${at} ${at + 1 < count ? `split${at + 1}` : 'end'}`,
      ),
    ];
    const ends = [nodes('startEvent', 'start'), nodes('endEvent', 'end'), flows('start split0')];
    const file = save(definitions(choreography(...ends, ...each(count, block).flat())));
    return async () => {
      const loaded = await loadModel(file);
      if (loaded.check(loaded.sample()).verdict !== 'conforms') throw new Error('Its sample deviates.');
      return [loaded, loaded.problems()];
    };
  };
}

export const WORKLOADS = {
  wsdl(factor, save) {
    const names = each(factor * OPERATIONS, (at) => `operation${at}`);
    const fields = each(FIELDS, (at) => `<xs:element name="field${at}" type="xs:int"/>`).join('');
    const operations = names.map((name) => ({ name, input: elementPart(name), output: elementPart(name) }));
    const file = save(
      smallWsdl({ operations, schema: names.map((name) => wrapper(name, fields)).join('\n') }),
    );
    return () => loadAndUse(file);
  },

  openApi(factor, save) {
    const names = each(factor * OPERATIONS, (at) => `thing${at}`);
    const byName = (make: (name: string) => unknown, prefix = ''): object =>
      Object.fromEntries(names.map((name) => [prefix + name, make(name)]));
    const schemaOf = (name: string): object => ({
      type: 'object',
      properties: Object.fromEntries(each(FIELDS, (at) => [`${name}Field${at}`, { type: 'integer' }])),
    });
    const pathOf = (name: string): object => {
      const content = { 'application/json': { schema: { $ref: `#/components/schemas/${name}` } } };
      return {
        post: { requestBody: { required: true, content }, responses: { 200: { description: '', content } } },
      };
    };
    const head = { openapi: '3.1.0', info: { title: 'Things', version: '1' } };
    const file = save(
      stringify(
        { ...head, paths: byName(pathOf, '/'), components: { schemas: byName(schemaOf) } },
        { aliasDuplicateObjects: false },
      ),
    );
    return () => loadAndUse(file);
  },

  async soapMessage(factor) {
    const contract = await loadContract(STORE);
    const lines = each(factor * LINES, (quantity) => ({ name: `product ${quantity}`, quantity }));
    const reply = (): MockResponse => new MockResponse().replyWith({ orderId: 'o1', total: 1, lines });
    const start = (): Promise<WSMock> => new WSMock('store', contract).returnFor('order', reply()).start();
    return roundTrip(start, 'order', { customer: 'c1', lines });
  },

  async jsonMessage(factor) {
    const contract = await loadContract('docs/samples/shelter.yaml');
    const pet = { name: 'Tom', kind: 'cat', tags: each(5 * factor * LINES, (at) => `tag ${at}`) };
    const reply = (): MockResponse => new MockResponse().replyWith({ id: 1, ...pet });
    const start = (): Promise<RSMock> => new RSMock('shelter', contract).returnFor('addPet', reply()).start();
    return roundTrip(start, 'addPet', { body: pet });
  },

  choices: model('exclusiveGateway'),
  parallels: model('parallelGateway'),
} satisfies Record<string, Workload>;
