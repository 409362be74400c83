import type { Client } from '@rehearsal/clients';
import type { Contract, Operation } from '@rehearsal/contract';
import { citedBy, Message, problemWith, type Problem } from '@rehearsal/core';
import { OperationTests, type Relation } from '@rehearsal/metamorphic';
import { formatValue, messageOf, plural, UsageError } from '@rehearsal/support';
import { findingOf, type RoleFinding } from './finding';
import { KnownValues } from './known-values';
import type { GenerateOptions } from './role-options';
import type { Subject } from './subject';

/** The generated tests of one operation, up to the first that fails. */
class Trial extends OperationTests {
  problem: Problem | undefined;

  constructor(
    private readonly caller: Client,
    operation: Operation,
    private readonly seed: number,
  ) {
    super(caller, operation);
  }

  async generate(runs: number): Promise<void> {
    for (const test of this.fromContract(this.seed)) await this.#check(test, runs);
  }

  /** A look-up rightly refuses made-up ids, so it is tried on what each of the other operations gives out. */
  async follow(others: readonly Trial[]): Promise<void> {
    for (const other of others) {
      if (this.accepted || this.problem !== undefined) return;
      if (other.accepted === undefined) continue;
      // The resets since have wiped it. What it accepted once, it may also refuse as a duplicate, and yet know.
      await other.#check(other.of('answers an accepted request again', [other.accepted.request]));
      const known = new KnownValues();
      known.learn([other.accepted.request, other.accepted.reply.body?.value]);
      const filled = known.fill(this.operation, this.operation.sample('request', { seed: this.seed }));
      if (filled !== undefined)
        await this.#check(this.of(`answers what ${other.operation.name} gave out`, [filled]));
    }
  }

  async #check(test: Relation, runs?: number): Promise<void> {
    if (this.problem !== undefined) return;
    const { counterexample } = await test.check({ runs, seed: this.seed });
    if (counterexample === undefined) return;
    const { source, reason, error } = counterexample;
    const request = formatValue(this.caller.trace.redactor.value(source.input, 'body'), 1000);
    this.problem = problemWith(
      source.output instanceof Message ? source.output : citedBy(error),
      `For the request ${request} (seed ${this.seed}):\n${error === undefined ? reason : messageOf(error)}`,
    );
  }
}

function describeRefusals({ operation, refusals }: Trial, canBeAllowed: boolean): Problem {
  const allow = canBeAllowed ? `, or list it in generate.allowRefused` : '';
  const lines = [
    `It refused all ${plural(refusals.length, 'request')}, which proves nothing. The last reply: ${String(refusals.at(-1))}`,
    `If it needs credentials, give them in the client option. If it needs real data, add a test in which ${operation.name} succeeds${allow}.`,
  ];
  return problemWith(refusals.at(-1), lines.join('\n'));
}

/** Checks the options at once, and gives the function that runs the generated tests and tells what they found. */
export function generatedFindings(
  contract: Contract,
  options: GenerateOptions,
  runs: number,
): (subject: Subject, published: () => Promise<Problem[]>) => Promise<RoleFinding[]> {
  const named = (names: readonly string[]): Operation[] => names.map((name) => contract.operation(name));
  const operations = options.operations ? named(options.operations) : contract.operations;
  const excused = named(options.allowRefused ?? []).map(({ name }) => name);
  if (operations.length === 0) throw new UsageError('generate has no operation to call.');
  return async (subject, published) => {
    const proven = new Set(subject.carriedOut);
    const trials = operations.map(
      (operation) => new Trial(subject.given.client, operation, options.seed ?? 1),
    );
    for (const trial of trials) {
      await subject.reset();
      await trial.generate(runs);
      trial.problem ??= (await published())[0];
    }
    const isUnproven = ({ operation, accepted }: Trial): boolean => !accepted && !proven.has(operation.name);
    for (const trial of trials.filter(isUnproven)) await trial.follow(trials);

    const hasServed = proven.size > 0 || trials.some(({ accepted }) => accepted);
    return trials.flatMap((trial): RoleFinding[] => {
      const { name } = trial.operation;
      const isRefused = isUnproven(trial) && !(hasServed && excused.includes(name));
      const problem = trial.problem ?? (isRefused ? describeRefusals(trial, hasServed) : undefined);
      return problem === undefined
        ? []
        : [findingOf('behaviour', `generated requests to ${name}`, [problem])];
    });
  };
}
