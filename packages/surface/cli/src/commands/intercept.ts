import { Service, Trace } from '@rehearsal/core';
import { Interceptor, serviceAt } from '@rehearsal/interceptor';
import { UsageError } from '@rehearsal/support';
import { asBadInput } from '../as-bad-input';
import { defineCommand } from '../command';
import { CONTRACT_FLAGS, loadOptionsOf, refuseBareAddress } from '../flags/contract-flags';
import { SERVER_FLAGS, serverOptionsOf } from '../flags/server-flags';
import { serve } from '../serve';

export const intercept = defineCommand({
  name: 'intercept',
  summary: 'Stand in front of a service, and show or record what passes',
  arguments: ['<url>'],
  details:
    "The URL is a contract's (…?wsdl, …/openapi.json) or a service's own; without a contract, plain HTTP is recorded.\n" +
    'It prints the URL to give to callers, and then each message. Credentials are only for fetching the contract.',
  flags: {
    ...SERVER_FLAGS,
    contract: { type: 'string', value: 'SOURCE', help: 'The contract of the service at <url>' },
    endpoint: {
      type: 'string',
      short: 'e',
      value: 'URL',
      help: 'The service of the contract at <url>',
      knownAs: 'as endpoint',
    },
    from: { type: 'string', value: 'ROLE', help: "The callers' role in messages (default: unknown)" },
    name: {
      type: 'string',
      value: 'ROLE',
      help: "The service's role in messages (default: the contract's name)",
    },
    ...CONTRACT_FLAGS,
  },
  examples: [
    "intercept 'http://localhost:8080/store?wsdl' --port 9090 --out store.trace.jsonl",
    'intercept http://localhost:8081 --contract bank.openapi.yaml',
    'intercept http://localhost:50051 --contract shop.proto',
  ],

  async run([url], flags, terminal) {
    refuseBareAddress(url);
    if (flags.contract !== undefined && flags.endpoint !== undefined) {
      throw new UsageError(
        '<url> is the contract or the service, so give --contract or --endpoint, not both.',
      );
    }
    const { contract, endpoint } =
      flags.contract !== undefined
        ? { contract: flags.contract, endpoint: url }
        : flags.endpoint !== undefined
          ? { contract: url, endpoint: flags.endpoint }
          : serviceAt(url);
    const { tls: targetTls, ...loadOptions } = loadOptionsOf(flags);
    const trace = new Trace({ maxMessages: Number.MAX_SAFE_INTEGER });
    const interceptor = new Interceptor({ ...loadOptions, ...serverOptionsOf(flags), targetTls, trace });
    const interception =
      flags.from === undefined ? interceptor.intercept() : interceptor.intercept().from(flags.from);
    await asBadInput(interception.to(new Service(contract, { endpoint, name: flags.name })));
    const contractUrl = contract === undefined ? undefined : interceptor.contractUrl;
    const activity = flags.out === undefined ? 'Intercepting.' : `Recording to ${flags.out}.`;
    return await serve(interceptor, { activity, contractUrl }, flags, terminal);
  },
});
