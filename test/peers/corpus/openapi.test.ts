import { readFileSync } from 'node:fs';
import path from 'node:path';
import {
  loadContract,
  MockResponse,
  RSClient,
  RSMock,
  type Contract,
  type Operation,
} from 'choreo-rehearsal';
import fc from 'fast-check';

interface Case {
  readonly id: string;
  readonly kind: string;
  readonly entry: string;
  readonly expect: { readonly operations: string[] };
}

const corpus = path.resolve(process.env.CORPUS_DIR ?? '../shared/corpus');
const manifest = JSON.parse(readFileSync(path.join(corpus, 'manifest.json'), 'utf8')) as { cases: Case[] };
const cases = manifest.cases.filter(({ kind }) => kind === 'openapi');

const routesOf = ({ operations }: Contract): string[] =>
  operations.map((operation) => `${operation.method} ${operation.path}`).sort();

/** Operations whose paths differ only by a `#fragment` are one and the same on the wire. */
function twinsOf({ operations }: Contract, operation: Operation): Operation[] {
  const route = (one: Operation): string => `${one.method} ${one.path?.split('#')[0]}`;
  return operations.filter((other) => route(other) === route(operation));
}

function examplesOf(operation: Operation, direction: 'request' | 'response'): unknown[] {
  const samples = [1, 2, 3].map((seed) => operation.sample(direction, { seed }));
  return [...samples, ...fc.sample(operation.arbitrary(direction), { seed: 1, numRuns: 10 })];
}

describe.each(cases)('$id', ({ entry, expect: expected }) => {
  let contract: Contract;
  beforeAll(async () => {
    contract = await loadContract(path.join(corpus, entry));
  });

  test("has the manifest's operations, also as a mock publishes it", async () => {
    await using mock = await new RSMock('service', contract).start();
    expect(routesOf(contract)).toEqual(expected.operations);
    expect(routesOf(await loadContract(mock.contractUrl))).toEqual(expected.operations);
  });

  test('sampled and generated messages go from client to mock and back, unchanged and valid', async () => {
    await using mock = await new RSMock('service', contract).start();
    await using client = new RSClient(contract, { endpoint: mock.url, cookies: false });
    for (const operation of contract.operations) {
      const { name } = operation;
      const twins = twinsOf(contract, operation);
      const replies = examplesOf(operation, 'response');
      for (const [index, request] of examplesOf(operation, 'request').entries()) {
        const reply = replies[index];
        mock.reset();
        for (const twin of twins) mock.returnFor(twin.name, new MockResponse().replyWith(reply).optional());
        expect([name, operation.validate('request', request)]).toEqual([name, []]);

        const { body } = await client.request(name, request);

        const [received] = mock.trace.messages;
        const { path = {}, query = {}, body: sent } = request as Record<string, unknown>;
        expect(twins.map((twin) => twin.name)).toContain(received?.operation);
        expect([name, mock.trace.messages.flatMap(({ violations }) => violations)]).toEqual([name, []]);
        expect([name, body.value]).toEqual([name, reply]);
        if (received?.operation !== name) continue;
        expect([name, received.path, received.query, received.body?.value]).toEqual([
          name,
          path,
          query,
          sent,
        ]);
      }
    }
  });
});
