import type { BrokerOptions } from '@rehearsal/brokers';
import { Trace } from '@rehearsal/core';
import type { ConnectionOptions } from '@rehearsal/http';
import { mockFor, type Fallback } from '@rehearsal/mocks';
import { plural, UsageError } from '@rehearsal/support';
import { asBadInput } from '../as-bad-input';
import { defineCommand } from '../command';
import { CALLER_FLAGS, contractFrom, loadOptionsOf } from '../flags/contract-flags';
import { isSameFile } from '../flags/out-file';
import { SERVER_FLAGS, serverOptionsOf } from '../flags/server-flags';
import { mockEvents } from '../mock-events';
import { framedWireOf } from '../printed-value';
import { serve } from '../serve';

function fallbackOf(
  passTo: string | undefined,
  replay: string | undefined,
  connection: ConnectionOptions,
): Fallback {
  if (passTo === undefined) return replay === undefined ? 'sample' : { replay };
  if (replay === undefined) return { passTo, ...connection };
  throw new UsageError('Give --pass-to or --replay, not both.');
}

const HTTP_FLAGS = ['path', 'replay', 'pass-to', 'server-cert', 'server-key', 'client-ca'] as const;
const EVENT_FLAGS = ['broker', 'protocol'] as const;

export const mock = defineCommand({
  name: 'mock',
  summary: 'Serve sample replies for a contract',
  arguments: ['<contract>'],
  details: 'It prints its URL, and then each message. For AsyncAPI, the URL is that of a broker.',
  flags: {
    ...SERVER_FLAGS,
    name: { type: 'string', value: 'NAME', help: "Its role in messages (default: the contract's name)" },
    path: {
      type: 'string',
      value: 'PATH',
      help: 'The path of its URL (default: /<name> for WSDL, none for OpenAPI)',
    },
    strict: { type: 'boolean', help: 'Answer a request that breaks the contract with a fault' },
    replay: { type: 'string', value: 'FILE', help: 'Answer as in this trace file instead' },
    'pass-to': { type: 'string', value: 'URL', help: 'Pass requests on to this service instead' },
    broker: {
      type: 'string',
      value: 'URL',
      help: 'For AsyncAPI: stand before this broker (default: an embedded one)',
    },
    protocol: {
      type: 'string',
      value: 'NAME',
      help: 'For AsyncAPI: what the embedded broker speaks, mqtt or kafka (default: as its servers)',
    },
    ...CALLER_FLAGS,
  },
  examples: ['mock store.wsdl --port 8080', 'mock bank.openapi.yaml --replay bank.trace.jsonl'],

  async run([source], flags, terminal) {
    if (isSameFile(flags.out, flags.replay)) {
      throw new UsageError('--out would overwrite the recording that --replay reads. Give another name.');
    }
    const { limits, tls, http2 } = loadOptionsOf(flags);
    const contract = await contractFrom(source, flags);
    const name = flags.name ?? (contract.name.trim() || 'mock');
    const activity = `Mocking ${plural(contract.operations.length, 'operation')} of ${name}.`;
    const trace = new Trace({ maxMessages: Number.MAX_SAFE_INTEGER });
    const shared = { invalidRequests: flags.strict ? 'refuse' : 'allow', limits, trace } as const;
    if (contract.events) {
      const unfit = HTTP_FLAGS.find((flag) => flags[flag] !== undefined);
      if (unfit) throw new UsageError(`--${unfit} is for HTTP, but ${source} describes events.`);
      const { port, host, advertisedHost } = serverOptionsOf(flags);
      // The broker refuses any other.
      const protocol = flags.protocol as BrokerOptions['protocol'];
      const options = { ...shared, port, host, advertisedHost, protocol, broker: flags.broker };
      const broker = await asBadInput(mockEvents(name, contract, options));
      return await serve(broker, { activity, contractUrl: undefined }, flags, terminal);
    }
    const misplaced = EVENT_FLAGS.find((flag) => flags[flag] !== undefined);
    if (misplaced) throw new UsageError(`--${misplaced} is for events, but ${source} describes calls.`);
    const server = mockFor(name, contract, {
      ...serverOptionsOf(flags),
      path:
        flags.path ??
        (contract.wire.routesByPath && !contract.operations.some(framedWireOf) ? '/' : undefined),
      fallback: fallbackOf(flags['pass-to'], flags.replay, { tls, http2 }),
      ...shared,
    });
    await asBadInput(server.start());
    return await serve(server, { activity, contractUrl: server.contractUrl }, flags, terminal);
  },
});
