import type { Client } from '@rehearsal/clients';
import type { Contract, Operation } from '@rehearsal/contract';
import type { Message } from '@rehearsal/core';
import { checkOptionNames, VerificationError } from '@rehearsal/support';
import { NotApplicable, type Execution } from '../execution';
import { Expectation, HOLDS, violated, type Finding } from '../expectation';
import { Relation } from '../relation';
import type { AnyDefinition, AnySystem, Inputs } from '../relation-definition';
import { CLAIM } from '../running/plan';
import { isErrorReply } from '../values/plain-output';
import type { AttachedRelation, GeneratedTestOptions } from './generated-options';
import { replyProblem } from './reply-problem';

interface Setting extends GeneratedTestOptions {
  readonly seed: number;
  /** Hears of each request that the service did not refuse. */
  readonly onAccepted: () => void;
}

function inputsFor(
  contract: Contract,
  operation: Operation,
  all: GeneratedTestOptions['inputs'] = {},
): Inputs<unknown> | undefined {
  return Object.entries(all).filter(([name]) => contract.operation(name) === operation)[0]?.[1];
}

/** @param mustRefuse Undefined if a reply and a declared fault are both right. */
function rightReply(operation: Operation, { onAccepted }: Setting, mustRefuse?: boolean): Expectation {
  const judge = ({ output }: Execution): Finding => {
    const reply = output as Message;
    const problem = replyProblem(reply, operation);
    if (problem !== undefined) return violated(problem);
    if (!isErrorReply(reply)) onAccepted();
    if (isErrorReply(reply) === (mustRefuse ?? isErrorReply(reply))) return HOLDS;
    return violated(`It ${mustRefuse ? 'accepted' : 'refused'} the request.`);
  };
  return Expectation.ofEach('a valid reply', judge);
}

function replyTests(client: Client, contract: Contract, operation: Operation, options: Setting): Relation[] {
  const { seed } = options;
  const kinds: [string, Inputs<unknown> | undefined, boolean?][] = [
    ['answers generated requests', operation],
    ['answers a sample', [operation.sample('request', { seed })]],
    ['accepts its inputs', inputsFor(contract, operation, options.inputs), false],
    ['refuses what it must', inputsFor(contract, operation, options.refusedInputs), true],
  ];
  return kinds
    .filter(([, source]) => source !== undefined)
    .map(
      ([title, source, mustRefuse]) =>
        new Relation({
          name: `${operation.name} ${title}`,
          source,
          secrets: client.trace.redactor.paths,
          prepare: () => options.reset?.(client),
          run: (request) => client.exchange(operation.name, request),
          expect: rightReply(operation, options, mustRefuse),
        }),
    );
}

function attach(client: Client, contract: Contract, attached: AttachedRelation, options: Setting): Relation {
  checkOptionNames(`The relation "${attached.name}"`, attached, [...CLAIM, 'operation', 'followUpOperation']);
  const { operation, followUpOperation = operation, ...claim } = attached;
  const [first, later] = [contract.operation(operation), contract.operation(followUpOperation)];
  const { inputs, reset, knownGood } = options;
  const systemOf = (sender: Client): AnySystem => ({
    secrets: sender.trace.redactor.paths,
    async prepare() {
      await reset?.(sender);
      return [first];
    },
    async run(request, queue) {
      const isSource = (queue as Operation[]).pop() !== undefined;
      const reply = await sender.exchange((isSource ? first : later).name, request);
      const problem = replyProblem(reply, isSource ? first : later);
      if (problem !== undefined) throw new VerificationError(problem);
      if (reply.failed && isSource) throw new NotApplicable('the source was refused');
      if (reply.failed) throw new VerificationError(`It was refused: ${String(reply)}`);
      if (sender === client) options.onAccepted();
      return reply.body?.value;
    },
  });
  return new Relation({
    ...(claim as AnyDefinition),
    ...systemOf(client),
    source: inputsFor(contract, first, inputs) ?? first,
    knownGood: knownGood && systemOf(knownGood),
  });
}

/** Every test, as a relation: those of single replies first. */
export function generatedRelations(client: Client, contract: Contract, options: Setting): Relation[] {
  const operations = options.operations?.map((name) => contract.operation(name)) ?? contract.operations;
  const attached =
    options.relations?.filter(({ operation }) => operations.includes(contract.operation(operation))) ?? [];
  return [
    ...operations.flatMap((operation) => replyTests(client, contract, operation, options)),
    ...attached.map((one) => attach(client, contract, one, options)),
  ];
}
