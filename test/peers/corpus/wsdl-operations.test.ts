import {
  loadContract,
  MockResponse,
  WSClient,
  WSMock,
  type Direction,
  type Operation,
} from 'choreo-rehearsal';
import fc from 'fast-check';
import { inCorpus, WSDL_CASES } from './wsdl/cases';
import { children, parse, resolve, standalone } from './wsdl/dom';
import { Outline, type BoundMessage } from './wsdl/outline';
import { Xmllint } from './wsdl/xmllint';

/** The contracts whose schemas xmllint cannot compile, with what it says. */
const UNCOMPILABLE: Record<string, RegExp> = {
  'wsdl/fare-quote': /References from this schema to components in the namespace|does not resolve/,
  'wsdl/netsuite': /components in the namespace 'urn:types\.faults_2013_2\./,
};
const SEEDS = [1, 2, 3];

function valuesOf(operation: Operation, direction: Direction): unknown[] {
  if (direction === 'response' && operation.oneWay) return [];
  const atTheBoundaries = fc.sample(operation.arbitrary(direction), { seed: 1, numRuns: 2 });
  return [...SEEDS.map((seed) => operation.sample(direction, { seed })), ...atTheBoundaries];
}

/** The children of a literal message's `Body`, having checked that they are the ones that the WSDL names. */
function literalBodies(raw: Buffer, bound: BoundMessage | undefined): string[] {
  if (!bound?.isLiteral) return [];
  const content = children(children(parse(raw.toString()), 'Body')[0]);
  const expected = bound.rpcWrapper
    ? [bound.rpcWrapper]
    : bound.parts.map((part) => resolve(part, 'element'));
  expect(
    content.map((element) => ({ namespace: element.namespaceURI ?? '', name: element.localName })),
  ).toEqual(expected);
  return content.map(standalone);
}

test('the corpus has WSDLs', () => {
  expect(WSDL_CASES.length).toBeGreaterThan(0);
});

describe.each(WSDL_CASES)('$id', ({ id, entry, expect: expected }) => {
  const file = inCorpus(entry);

  test("has exactly the manifest's operations, also as a mock publishes it", async () => {
    await using mock = await new WSMock('service', file).start();
    for (const source of [file, mock.wsdlUrl]) {
      const { operations } = await loadContract(source);
      expect(operations.map(({ name }) => name).sort()).toEqual(expected.operations);
    }
  });

  test('carries samples from client to mock and back, in bodies that xmllint accepts', async () => {
    const contract = await loadContract(file);
    const outline = new Outline(file);
    await using mock = await new WSMock('service', file).start();
    await using client = new WSClient(contract, { endpoint: mock.url });
    const bodies: string[] = [];
    expect([...new Set(outline.operations.map(({ name }) => name))].sort()).toEqual(expected.operations);

    for (const { name, binding: port, ...bound } of outline.operations) {
      const operation = contract.operation(name, { port });
      const replies = valuesOf(operation, 'response');
      for (const [index, request] of valuesOf(operation, 'request').entries()) {
        mock.reset();
        mock.returnFor(
          name,
          operation.oneWay ? new MockResponse() : new MockResponse().replyWith(replies[index]),
        );
        const reply = await client.with({ port }).exchange(name, request);
        const received = mock.trace.messages[0]!;

        expect([received.operation, received.violations, received.body?.value]).toEqual([name, [], request]);
        expect([reply.kind, reply.violations, reply.body?.value]).toEqual(['response', [], replies[index]]);
        bodies.push(
          ...literalBodies(received.raw, bound.request),
          ...literalBodies(reply.raw, bound.response),
        );
      }
      for (const faultName of operation.faults) {
        mock.reset();
        mock.returnFor(name, new MockResponse().replyWithFault(faultName));
        const fault = await client.with({ port }).exchange(name, operation.sample('request'));
        expect([fault.kind, fault.violations]).toEqual(['fault', []]);
        const [detail] = [...parse(fault.raw.toString()).getElementsByTagName('*')].filter((node) =>
          /^detail$/i.test(node.localName ?? ''),
        );
        if (bound.request.isLiteral && !bound.request.rpcWrapper)
          bodies.push(...children(detail).map(standalone));
      }
    }

    if (outline.operations.every(({ request }) => !request.isLiteral)) return;
    using xmllint = new Xmllint(outline);
    const { uncompilable, complaints } = xmllint.check(bodies);
    expect(uncompilable).toEqual(id in UNCOMPILABLE ? expect.stringMatching(UNCOMPILABLE[id]!) : undefined);
    expect(complaints).toEqual([]);
    if (uncompilable !== undefined) return;
    const spoilt = bodies[0]!.replace(/\/>$|<\/[^>]*>$/, (end) =>
      end === '/>' ? ' stray="1"/>' : `<stray/>${end}`,
    );
    expect(xmllint.check([spoilt]).complaints).not.toEqual([]);
  });
});
