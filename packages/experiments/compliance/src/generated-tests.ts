import type { Client } from '@rehearsal/clients';
import type { Contract, Operation } from '@rehearsal/contract';
import type { Message } from '@rehearsal/core';
import { isSuccess, replyProblem } from '@rehearsal/metamorphic';
import {
  checkCount,
  checkOptionNames,
  formatValue,
  loadDependency,
  messageOf,
  plural,
  UsageError,
} from '@rehearsal/support';
import type { RoleFinding } from './finding';
import { KnownValues } from './known-values';
import type { GenerateOptions } from './role-options';
import type { Subject } from './subject';

/** Sends requests to one operation, and remembers how they fared. */
class Trial {
  /** Of the latest request that got a wrong answer, which after shrinking is the smallest. */
  problem: string | undefined;
  /** The latest request that was carried out. */
  accepted: { readonly request: unknown } | undefined;
  readonly refusals: Message[] = [];

  constructor(
    private readonly client: Client,
    readonly operation: Operation,
    readonly seed: number,
  ) {}

  /** Resolves to the reply, if it is a right one. */
  async send(request: unknown): Promise<Message | undefined> {
    const { client, operation, seed } = this;
    const reply = await client.exchange(operation.name, request).catch(messageOf);
    const problem = typeof reply === 'string' ? reply : replyProblem(reply, operation);
    if (typeof reply === 'string' || problem !== undefined) {
      const shown = formatValue(client.trace.redactor.value(request, 'body'), 1000);
      this.problem = `For the request ${shown} (seed ${seed}):\n${problem}`;
      return undefined;
    }
    if (isSuccess(reply)) this.accepted = { request };
    else this.refusals.push(reply);
    return reply;
  }

  async generate(runs: number): Promise<void> {
    const fc = loadDependency<typeof import('fast-check')>('fast-check');
    const { operation, seed } = this;
    const isAnswered = async (request: unknown): Promise<boolean> => (await this.send(request)) !== undefined;
    await fc.check(fc.asyncProperty(operation.arbitrary('request'), isAnswered), { seed, numRuns: runs });
    // The plausible sample goes last: a failure of it could not be shrunk.
    if (this.problem === undefined) await this.send(operation.sample('request', { seed }));
  }

  /** A look-up rightly refuses made-up ids, so it is tried on what each of the other operations gives out. */
  async follow(others: readonly Trial[]): Promise<void> {
    for (const other of others) {
      if (this.accepted || this.problem !== undefined) return;
      if (other.accepted === undefined) continue;
      const known = new KnownValues();
      // What it accepted once, it may now refuse as a duplicate, and yet know.
      const { request } = other.accepted;
      const reply = await other.send(request);
      known.learn([request, reply && isSuccess(reply) ? reply.body?.value : undefined]);
      const filled = known.fill(this.operation, this.operation.sample('request', { seed: this.seed }));
      if (filled !== undefined) await this.send(filled);
    }
  }
}

function describeRefusals({ operation, refusals }: Trial, canBeAllowed: boolean): string {
  const allow = canBeAllowed ? `, or list it in generate.allowRefused` : '';
  return [
    `It refused all ${plural(refusals.length, 'request')}, which proves nothing. The last reply: ${String(refusals.at(-1))}`,
    `If it needs credentials, give them in the client option. If it needs real data, add a test in which ${operation.name} succeeds${allow}.`,
  ].join('\n');
}

/** Checks the options at once, and gives the function that sends the requests. */
export function generatedTests(
  contract: Contract,
  options: GenerateOptions,
): (subject: Subject) => Promise<RoleFinding[]> {
  checkOptionNames('generate', options, ['operations', 'runs', 'seed', 'allowRefused']);
  const runs = checkCount('runs', options.runs ?? 30);
  const named = (names: readonly string[]): Operation[] => names.map((name) => contract.operation(name));
  const operations = options.operations ? named(options.operations) : contract.operations;
  const excused = named(options.allowRefused ?? []).map(({ name }) => name);
  if (operations.length === 0) throw new UsageError('generate has no operation to call.');
  return async (subject) => {
    const proven = new Set(subject.carriedOut);
    const trials = operations.map(
      (operation) => new Trial(subject.given.client, operation, options.seed ?? 1),
    );
    for (const trial of trials) {
      await subject.reset();
      await trial.generate(runs);
    }
    const isUnproven = ({ operation, accepted }: Trial): boolean => !accepted && !proven.has(operation.name);
    for (const trial of trials.filter(isUnproven)) await trial.follow(trials);

    const hasServed = proven.size > 0 || trials.some(({ accepted }) => accepted);
    return trials.flatMap((trial): RoleFinding[] => {
      const { name } = trial.operation;
      const isRefused = isUnproven(trial) && !(hasServed && excused.includes(name));
      const message = trial.problem ?? (isRefused ? describeRefusals(trial, hasServed) : undefined);
      return message === undefined
        ? []
        : [{ check: 'behaviour', subject: `generated requests to ${name}`, message }];
    });
  };
}
