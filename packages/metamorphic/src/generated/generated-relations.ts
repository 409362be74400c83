import { replyProblem } from '@rehearsal/choreography';
import type { Client } from '@rehearsal/clients';
import type { Contract, Operation } from '@rehearsal/contracts';
import { checkOptionNames, VerificationError, type Message } from '@rehearsal/core';
import { NotApplicable } from '../execution';
import { Expectation, HOLDS, violated } from '../expectation';
import { Relation } from '../relation';
import type { AnyDefinition, AnySystem, Inputs } from '../relation-definition';
import { CLAIM } from '../running/plan';
import { isErrorReply } from '../values/plain-output';
import type { AttachedRelation, GeneratedTestOptions } from './generated-options';

function replyTests(
  client: Client,
  operation: Operation,
  { inputs = {}, reset }: GeneratedTestOptions,
  seed: number,
): Relation[] {
  const test = (name: string, source: Inputs<unknown>, mustAccept: boolean): Relation => {
    const problemOf = (reply: Message): string | undefined =>
      replyProblem(reply, operation) ??
      (mustAccept && isErrorReply(reply) ? `It refused the request: ${String(reply)}` : undefined);
    const expect = Expectation.ofEach(
      'a valid reply',
      ({ output }) => {
        const problem = problemOf(output as Message);
        return problem === undefined ? HOLDS : violated(problem);
      },
      false,
    );
    const run = (request: unknown): Promise<Message> => client.exchange(operation.name, request);
    return new Relation({
      name: `${operation.name} ${name}`,
      source,
      prepare: () => reset?.(client),
      run,
      expect,
    });
  };
  const given = Object.hasOwn(inputs, operation.name) ? inputs[operation.name] : undefined;
  return [
    test('answers generated requests', operation, false),
    test('answers a sample', [operation.sample('request', { seed })], false),
    ...(given ? [test('accepts the given inputs', given, true)] : []),
  ];
}

function attach(
  client: Client,
  contract: Contract,
  attached: AttachedRelation,
  options: GeneratedTestOptions,
): Relation {
  checkOptionNames(`The relation "${attached.name}"`, attached, [...CLAIM, 'operation', 'followUpOperation']);
  const { operation, followUpOperation = operation, ...claim } = attached;
  const [first, later] = [contract.operation(operation), contract.operation(followUpOperation)];
  const { inputs = {}, reset, knownGood } = options;
  const systemOf = (sender: Client): AnySystem => ({
    async prepare() {
      await reset?.(sender);
      return [first];
    },
    async run(request, queue) {
      const isSource = (queue as Operation[]).pop() !== undefined;
      const reply = await sender.exchange((isSource ? first : later).name, request);
      const problem = replyProblem(reply, isSource ? first : later);
      if (problem !== undefined) throw new VerificationError(problem);
      if (!isErrorReply(reply)) return reply.body?.value;
      throw isSource
        ? new NotApplicable('the source was refused')
        : new VerificationError(`It was refused: ${String(reply)}`);
    },
  });
  return new Relation({
    ...(claim as AnyDefinition),
    ...systemOf(client),
    source: (Object.hasOwn(inputs, first.name) && inputs[first.name]) || first,
    knownGood: knownGood && systemOf(knownGood),
  });
}

/** Every test, as a relation: those of single replies first. */
export function generatedRelations(
  client: Client,
  contract: Contract,
  options: GeneratedTestOptions,
  seed: number,
): Relation[] {
  const inputs = Object.entries(options.inputs ?? {}).map(
    ([name, given]) => [contract.operation(name).name, given] as const,
  );
  const named = { ...options, inputs: Object.fromEntries(inputs) };
  const operations = options.operations?.map((name) => contract.operation(name)) ?? contract.operations;
  const attached =
    options.relations?.filter(({ operation }) => operations.includes(contract.operation(operation))) ?? [];
  return [
    ...operations.flatMap((operation) => replyTests(client, operation, named, seed)),
    ...attached.map((one) => attach(client, contract, one, named)),
  ];
}
