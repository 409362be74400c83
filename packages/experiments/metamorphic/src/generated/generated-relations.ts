import type { Client } from '@rehearsal/clients';
import type { Contract, Operation } from '@rehearsal/contract';
import { carriedValue, citing } from '@rehearsal/core';
import { checkOptionNames, VerificationError } from '@rehearsal/support';
import { NotApplicable } from '../execution';
import { Relation } from '../relation';
import type { AnyDefinition, AnySystem, SourceInputs } from '../relation-definition';
import { CLAIM } from '../running/plan';
import type { AttachedRelation, GeneratedTestOptions } from './generated-options';
import { OperationTests } from './operation-tests';
import { isSuccess, replyProblem } from './reply-problem';

export interface GeneratedRelations {
  /** Those of single replies come first. */
  readonly relations: readonly Relation[];
  /** Whether the service has carried out a request of any of them so far. */
  readonly hasAccepted: () => boolean;
}

interface Setting extends GeneratedTestOptions {
  /** Hears of each request of an attached relation that the service carried out. */
  readonly onAccepted: () => void;
}

function inputsFor(
  contract: Contract,
  operation: Operation,
  all: GeneratedTestOptions['inputs'] = {},
): SourceInputs<unknown> | undefined {
  return Object.entries(all).filter(([name]) => contract.operation(name) === operation)[0]?.[1];
}

function statedTests(tests: OperationTests, contract: Contract, options: GeneratedTestOptions): Relation[] {
  const accepted = inputsFor(contract, tests.operation, options.inputs);
  const refused = inputsFor(contract, tests.operation, options.refusedInputs);
  return [
    ...(accepted === undefined ? [] : [tests.of('accepts its inputs', accepted, false)]),
    ...(refused === undefined ? [] : [tests.of('refuses what it must', refused, true)]),
  ];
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
      if (problem !== undefined) throw citing(new VerificationError(problem), reply);
      if (reply.failed && isSource) throw new NotApplicable('the source was refused');
      if (reply.failed) throw citing(new VerificationError(`It was refused: ${String(reply)}`), reply);
      if (sender === client && isSuccess(reply)) options.onAccepted();
      return carriedValue(reply);
    },
  });
  return new Relation({
    ...(claim as AnyDefinition),
    ...systemOf(client),
    source: inputsFor(contract, first, inputs) ?? first,
    knownGood: knownGood && systemOf(knownGood),
  });
}

/** Every test, as a relation. */
export function generatedRelations(
  client: Client,
  contract: Contract,
  options: GeneratedTestOptions,
  seed: number,
): GeneratedRelations {
  const operations = options.operations?.map((name) => contract.operation(name)) ?? contract.operations;
  const attached =
    options.relations?.filter(({ operation }) => operations.includes(contract.operation(operation))) ?? [];
  const replies = operations.map((operation) => new OperationTests(client, operation, options.reset));
  let isAccepted = false;
  const setting = { ...options, onAccepted: () => (isAccepted = true) };
  return {
    relations: [
      ...replies.flatMap((tests) => [...tests.fromContract(seed), ...statedTests(tests, contract, options)]),
      ...attached.map((one) => attach(client, contract, one, setting)),
    ],
    hasAccepted: () => isAccepted || replies.some(({ accepted }) => accepted),
  };
}
