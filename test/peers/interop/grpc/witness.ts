import { Interceptor, Service, type Message } from 'choreo-rehearsal';
import type { RunningServer } from '../programs';
import { asJson } from './calls';
import { callsIn, PATIENCE } from './recorded-calls';
import { definitionOf, TEST_PROTO } from './stacks';

export const CONTRACTS: [string, string | undefined][] = [
  ['the contract', TEST_PROTO],
  ['no contract', undefined],
];

/** An interceptor with this contract or none, and what its trace tells of the test service. */
export function witnessWith(contract: string | undefined) {
  async function intercept(server: () => Promise<RunningServer>): Promise<Interceptor> {
    const target = new Service(contract, { name: 'server', endpoint: (await server()).url });
    return new Interceptor().intercept().from('client').to(target);
  }

  /** With no contract the trace has bytes, which grpc-js reads for us. */
  function sizesIn(messages: readonly Message[], read: (bytes: Buffer) => object): string {
    const values = messages.map(({ body }) => (contract ? asJson(body?.value) : read(body?.value)));
    const sizes = values.map(
      ({ payload, aggregatedPayloadSize }) =>
        aggregatedPayloadSize ?? Buffer.byteLength(payload?.body ?? '', 'base64'),
    );
    return `[${sizes.join()}]`;
  }

  /** One line for each call: the method, the sizes of the payloads in each direction, and how it ended. */
  async function linesOf(interceptor: Interceptor): Promise<string[]> {
    await interceptor.trace.settled(PATIENCE);
    interceptor.verify();
    // The contract lacks the service of load reports.
    const trace = interceptor.trace.filter(({ operation }) => !operation?.includes('StreamCoreMetrics'));
    expect(trace.messages.flatMap(({ violations }) => violations)).toEqual([]);
    return callsIn(trace).map(({ request, reply, sent, received }) => {
      const { requestDeserialize, responseDeserialize } = definitionOf(String(request.url).slice(1));
      const status = reply?.failed && reply.body?.value;
      const ending = status
        ? `${status.code} ${JSON.stringify(status.message)}`
        : reply
          ? 'OK'
          : request.outcome;
      return `${request.operation} ${sizesIn(sent, requestDeserialize)} ${sizesIn(received, responseDeserialize)} ${ending}`;
    });
  }

  return { intercept, linesOf };
}
