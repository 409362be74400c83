import { clientFor, type ClientOptions } from '@rehearsal/clients';
import type { Contract } from '@rehearsal/contract';
import {
  formatViolations,
  HEADER_ITEMS_FIELD,
  plainValue,
  ValidationError,
  type Message,
} from '@rehearsal/core';
import { completeValue } from '@rehearsal/shapes';
import { UsageError } from '@rehearsal/support';
import { defineCommand, EXIT } from '../command';
import { CALLER_FLAGS, contractFrom, loadOptionsOf } from '../flags/contract-flags';
import { headerItemsOf, readJsonArgument } from '../flags/json-argument';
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
  const client = clientFor(contract, options);
  try {
    return await client.perform(operation, args);
  } catch (error) {
    if (!(error instanceof ValidationError)) throw error;
    const remedy = '--sample fills in what is missing, and --no-validate sends it as it is.';
    throw new UsageError(`${error.message}\n${remedy}`, { cause: error });
  } finally {
    await client.close();
  }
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
    ...CALLER_FLAGS,
  },
  examples: [
    `call store.wsdl getPrice '{"name": "milk"}' --endpoint http://localhost:8080/store`,
    `call http://localhost:8081/openapi.json getAccount '{"path": {"id": "42"}}'`,
  ],

  async run([source, name, json], flags, terminal) {
    const options = loadOptionsOf(flags);
    const given = json === undefined ? undefined : await readJsonArgument(json, options.limits);
    const contract = await contractFrom(source, flags);
    const { request } = contract.operation(name, { port: flags['wsdl-port'] }).codecs;
    let args =
      Array.isArray(given) && request.takesFieldsInOrder ? given : given === undefined ? [] : [given];
    const shape = flags.sample ? request.shape() : undefined;
    if (shape) args = [completeValue(shape, request.fromArguments(args))];

    const { reply, failure } = await send(contract, name, args, {
      ...options,
      endpoint: flags.endpoint,
      port: flags['wsdl-port'],
      validate: !flags['no-validate'],
      [HEADER_ITEMS_FIELD]: headerItemsOf(flags['soap-header']),
    });
    const { kind, status, headers, violations, redactor } = reply;
    const body = reply.body?.value;
    const items = { [HEADER_ITEMS_FIELD]: plainValue(reply[HEADER_ITEMS_FIELD]) };
    if (terminal.json || body !== undefined) {
      terminal.result({ kind, status, headers, ...items, body, violations }, () => formatJson(body));
    }
    if (violations.length > 0)
      terminal.note(`The reply does not fit the contract:\n${formatViolations(violations, redactor)}`);
    if (failure !== undefined) terminal.note(`rehearsal: ${failure}`);
    return failure === undefined ? EXIT.success : EXIT.failedCheck;
  },
});
