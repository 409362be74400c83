import type { ClientOptions } from '@rehearsal/clients';
import type { Contract } from '@rehearsal/contract';
import {
  formatViolations,
  isFailureStatus,
  plainValue,
  ValidationError,
  type Message,
} from '@rehearsal/core';
import { UsageError } from '@rehearsal/support';
import { defineCommand, EXIT } from '../command';
import { CONTRACT_FLAGS, contractFrom, loadOptionsOf } from '../flags/contract-flags';
import { readJsonArgument, soapHeadersOf } from '../flags/json-argument';
import { formatJson } from '../terminal';

interface Answer {
  readonly reply: Message;
  /** Why it is no success. */
  readonly failure: string | undefined;
}

async function send(
  contract: Contract,
  operation: string,
  args: unknown[],
  options: ClientOptions,
): Promise<Answer> {
  const { RSClient, WSClient } = await import('@rehearsal/clients');
  const { SoapFault } = await import('@rehearsal/wsdl');
  const client =
    contract.protocol === 'soap' ? new WSClient(contract, options) : new RSClient(contract, options);
  let failure: string | undefined;
  try {
    if (client instanceof WSClient) await client.request(operation, ...args);
    else {
      const { status } = await client.request(operation, args[0]);
      if (isFailureStatus(status)) failure = `${operation} answered HTTP ${status}.`;
    }
  } catch (error) {
    if (error instanceof ValidationError) {
      const remedy = '--sample fills in what is missing, and --no-validate sends it as it is.';
      throw new UsageError(`${error.message}\n${remedy}`, { cause: error });
    }
    if (!(error instanceof SoapFault)) throw error;
    failure = error.message;
  } finally {
    await client.close();
  }
  return { reply: client.trace.messages.at(-1) as Message, failure };
}

export const call = defineCommand({
  name: 'call',
  summary: 'Send one request, and print the reply',
  arguments: ['<contract>', '<operation>', '[json]'],
  details:
    'The request is JSON as `describe` shows it, or @FILE, or - for standard input. For SOAP, an array or a lone value\n' +
    'gives the fields in order. A fault or an error status is printed too, and the exit code is 1.',
  flags: {
    endpoint: {
      type: 'string',
      short: 'e',
      value: 'URL',
      help: 'Where to call; "contract" for the address in the contract',
      knownAs: 'as endpoint',
    },
    sample: { type: 'boolean', help: 'Fill in the required fields that are not given' },
    'no-validate': {
      type: 'boolean',
      help: 'Send a request that breaks the contract',
    },
    'wsdl-port': { type: 'string', value: 'NAME', help: "The WSDL's port or binding to use" },
    'soap-header': { type: 'string', multiple: true, value: 'NAME=JSON', help: 'A SOAP header block' },
    ...CONTRACT_FLAGS,
  },
  examples: [
    `call store.wsdl getPrice '{"name": "milk"}' --endpoint http://localhost:8080/store`,
    `call http://localhost:8081/openapi.json getAccount '{"path": {"id": "42"}}'`,
  ],

  async run([source, name, json], flags, terminal) {
    const options = loadOptionsOf(flags);
    const given = json === undefined ? undefined : await readJsonArgument(json, options.limits);
    const contract = await contractFrom(source, flags);
    const { wire } = contract.operation(name, { port: flags['wsdl-port'] });
    let args =
      Array.isArray(given) && contract.protocol === 'soap' ? given : given === undefined ? [] : [given];
    const shape = flags.sample ? wire.shape('request') : undefined;
    if (shape) args = [(await import('@rehearsal/shapes')).completeValue(shape, wire.requestFrom(args))];

    const { reply, failure } = await send(contract, name, args, {
      ...options,
      endpoint: flags.endpoint,
      port: flags['wsdl-port'],
      validate: !flags['no-validate'],
      soapHeaders: await soapHeadersOf(flags['soap-header']),
    });
    const { kind, status, headers, violations, redactor } = reply;
    const body = reply.body?.value;
    const soapHeaders = plainValue(reply.soapHeaders);
    if (terminal.json || body !== undefined) {
      terminal.result({ kind, status, headers, soapHeaders, body, violations }, () => formatJson(body));
    }
    if (violations.length > 0)
      terminal.note(`The reply does not fit the contract:\n${formatViolations(violations, redactor)}`);
    if (failure !== undefined) terminal.note(`rehearsal: ${failure}`);
    return failure === undefined ? EXIT.success : EXIT.failedCheck;
  },
});
