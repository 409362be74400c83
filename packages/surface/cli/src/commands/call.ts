import { clientFor, type ClientOptions } from '@rehearsal/clients';
import type { Contract, Operation } from '@rehearsal/contract';
import { HEADER_ITEMS_FIELD, ValidationError, type Message } from '@rehearsal/core';
import { completeValue } from '@rehearsal/shapes';
import { UsageError } from '@rehearsal/support';
import { defineCommand, EXIT } from '../command';
import { CALLER_FLAGS, contractFrom, loadOptionsOf } from '../flags/contract-flags';
import { headerItemsOf, readJsonArgument, readJsonFrames } from '../flags/json-argument';
import { printingFrames, printReply } from '../print-reply';
import { framedWireOf } from '../printed-value';

interface Answer {
  readonly reply: Message;
  /** Why it is no success. */
  readonly failure: string | undefined;
}

async function argumentsOf(
  operation: Operation,
  json: string | undefined,
  sample: boolean | undefined,
  limits: ClientOptions['limits'],
): Promise<unknown[]> {
  const { request } = operation.codecs;
  const shape = sample ? request.shape() : undefined;
  const framed = framedWireOf(operation);
  const reading = { limits, isBinary: framed !== undefined };
  if (framed?.streams.request) {
    const frames = json === undefined ? (sample ? [{}] : []) : await readJsonFrames(json, reading);
    return [shape ? frames.map((frame) => completeValue(shape, frame)) : frames];
  }
  const given = json === undefined ? undefined : await readJsonArgument(json, reading);
  const args: unknown[] =
    Array.isArray(given) && request.takesFieldsInOrder ? given : given === undefined ? [] : [given];
  return shape ? [completeValue(shape, request.fromArguments(args))] : args;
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
    'gives the fields in order. A fault or an error status is printed too, and the exit code is 1.\n' +
    'For gRPC, a stream to send is an array or one object on each line, and a stream that comes is a line for each frame.',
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
    `call http://localhost:50051 GetProduct '{"id": 7}'`,
  ],

  async run([source, name, json], flags, terminal) {
    const options = loadOptionsOf(flags);
    const contract = await contractFrom(source, flags);
    const operation = contract.operation(name, { port: flags['wsdl-port'] });
    const args = await argumentsOf(operation, json, flags.sample, options.limits);
    const isStream = framedWireOf(operation)?.streams.response;
    try {
      const { reply, failure } = await send(contract, name, args, {
        ...options,
        endpoint: flags.endpoint,
        port: flags['wsdl-port'],
        validate: !flags['no-validate'],
        [HEADER_ITEMS_FIELD]: headerItemsOf(flags['soap-header']),
        ...(isStream && printingFrames(operation, flags.timeout, terminal)),
      });
      printReply(operation, reply, terminal);
      if (failure !== undefined) terminal.note(`rehearsal: ${failure}`);
      return failure === undefined ? EXIT.success : EXIT.failedCheck;
    } catch (error) {
      if (error === terminal.unreadSignal.reason) return EXIT.success;
      throw error;
    }
  },
});
