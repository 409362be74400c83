import { Choreography, Role, type Run } from '@rehearsal/choreography';
import type { GrpcClient } from '@rehearsal/clients';
import type { Operation } from '@rehearsal/contract';
import { isValid, matchesItem } from '@rehearsal/core';
import { MockResponse, type WSMock } from '@rehearsal/mocks';
import { messageOf } from '@rehearsal/support';
import { brokerFor, callContractOf, eventContractOf, protocolFor, type NewRole } from './cast-roles';
import { firstEvent, type FirstEvent } from './first-events';
import { oneValueOf, sizeOf, smallestValue } from './smallest-value';
import { asWritten } from './test-code';

const MOST_CONSIDERED = 40;
/** A longer reply is left to the mock's own sample. */
const LONGEST_STUB = 300;

export interface FirstCall {
  readonly operation: string;
  readonly input: unknown;
  readonly reply?: unknown;
  /** How the stub gives the reply. */
  readonly replying: 'replyWith' | 'replyWithPartial' | 'replyWithStream';
  /** Whether the reply is the one message of a stream. */
  readonly isStreamed: boolean;
}

/** A call or an event that was seen to work, or why none did. */
export type Trial = { readonly role: NewRole } & (
  { readonly call: FirstCall } | { readonly event: FirstEvent } | { readonly problem: string }
);

function isEmpty(value: unknown): boolean {
  return typeof value === 'object' && Object.keys(value ?? {}).length === 0;
}

function callsOf(operation: Operation): FirstCall[] {
  try {
    const { request, response } = operation.codecs;
    const input = smallestValue(request);
    const reply = operation.oneWay ? undefined : oneValueOf(response);
    const streams = operation.wire.framed?.streams;
    const isWhole = reply === undefined || response.validate(reply).length === 0;
    const call = {
      operation: operation.name,
      input: streams?.request ? [input] : input,
      isStreamed: streams?.response ?? false,
      replying: streams?.response ? 'replyWithStream' : isWhole ? 'replyWith' : 'replyWithPartial',
      reply: sizeOf(reply) > LONGEST_STUB ? undefined : reply,
    };
    // It is tried in the form that the test file will have.
    const written = asWritten(call) as FirstCall;
    return [written, { ...written, reply: undefined }];
  } catch {
    return [];
  }
}

/** The best to learn from come first: those with a reply to stub and an input to see, and then the short. */
function candidatesOf(operations: readonly Operation[]): FirstCall[] {
  const cost = (call: FirstCall): number =>
    sizeOf(call) +
    (call.reply === undefined ? 600 : 0) +
    (isEmpty(call.input) ? 200 : 0) +
    (call.isStreamed || Array.isArray(call.input) ? 200 : 0);
  return operations
    .slice(0, MOST_CONSIDERED)
    .flatMap(callsOf)
    .sort((one, other) => cost(one) - cost(other));
}

/** As the test file will. Gives the reply, or the first message of its stream. */
async function makeCall(
  run: Run,
  role: string,
  { operation, input, reply, replying, isStreamed }: FirstCall,
): Promise<unknown> {
  const stub: Record<FirstCall['replying'], (reply: unknown) => MockResponse> = new MockResponse();
  if (reply !== undefined) run.mock<WSMock>(role).returnFor(operation, stub[replying](reply));
  const client = run.client<GrpcClient>(role);
  if (!isStreamed) return client.request(operation, input as never);
  const replies: unknown[] = [];
  for await (const one of client.stream(operation, input as never)) replies.push(one);
  return replies[0];
}

async function tryRole(run: Run, role: NewRole): Promise<Trial> {
  let problem = 'no request could be sampled from its contract';
  for (const call of candidatesOf(callContractOf(role)?.operations ?? [])) {
    try {
      await run.reset();
      const reply = await makeCall(run, role.name, call);
      const checks = [isValid(run), ...(call.reply === undefined ? [] : [matchesItem(reply, call.reply)])];
      for (const { pass, message } of checks) if (!pass) throw new Error(message());
      run.verify();
      return { role, call };
    } catch (error) {
      problem = `${call.operation} failed: ${messageOf(error)}`;
    }
  }
  return { role, problem };
}

/** Enacts the roles, all mocked, to find for each contract a call or an event for its first test. */
export async function firstCalls(roles: readonly NewRole[]): Promise<Trial[]> {
  const cast = roles.map(
    ({ name, contracts }) =>
      new Role(
        name,
        contracts.map(({ contract }) => contract),
        { fallback: 'sample' },
      ),
  );
  const broker = brokerFor(roles);
  const run = await new Choreography({
    roles: cast,
    brokers: broker === undefined ? {} : { [broker]: { protocol: protocolFor(roles) } },
  }).enact();
  try {
    const trials: Trial[] = [];
    for (const role of roles) {
      const events = eventContractOf(role);
      if (callContractOf(role)) trials.push(await tryRole(run, role));
      if (events) trials.push({ role, ...(await firstEvent(run, role.name, events)) });
    }
    return trials;
  } finally {
    await run.stop();
  }
}
