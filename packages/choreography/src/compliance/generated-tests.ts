import type { Client } from '@rehearsal/clients';
import type { Contract, Operation } from '@rehearsal/contracts';
import {
  checkCount,
  checkOptionNames,
  formatValue,
  loadDependency,
  messageOf,
  UsageError,
} from '@rehearsal/core';
import type { RoleFinding } from './finding';
import { replyProblem } from './reply-problem';
import type { GenerateOptions } from './role-options';

async function checkOperation(
  client: Client,
  operation: Operation,
  runs: number,
  seed: number,
): Promise<RoleFinding[]> {
  const fc = loadDependency<typeof import('fast-check')>('fast-check');
  let problem: string | undefined;
  const property = fc.asyncProperty(operation.arbitrary('request'), async (request) => {
    const found = await client
      .exchange(operation.name, request)
      .then((reply) => replyProblem(reply, operation), messageOf);
    problem = found ?? problem;
    return found === undefined;
  });
  const examples: [unknown][] = [[operation.sample('request', { seed })]];
  // The plausible sample goes last: a failure of it could not be shrunk.
  for (const parameters of [{ numRuns: runs }, { numRuns: 1, examples }]) {
    const { failed, counterexample } = await fc.check(property, { seed, ...parameters });
    if (!failed) continue;
    const request = formatValue(client.trace.redactor.value(counterexample?.[0], 'body'), 1000);
    const message = `For the request ${request} (seed ${seed}):\n${problem}`;
    return [{ check: 'behaviour', subject: `generated requests to ${operation.name}`, message }];
  }
  return [];
}

/** Checks the options at once, and gives the function that sends the requests. */
export function generatedTests(
  contract: Contract,
  options: GenerateOptions,
): (client: Client, reset: () => Promise<void>) => Promise<RoleFinding[]> {
  checkOptionNames('generate', options, ['operations', 'runs', 'seed']);
  const runs = checkCount('runs', options.runs ?? 30);
  const operations = options.operations?.map((name) => contract.operation(name)) ?? contract.operations;
  if (operations.length === 0) throw new UsageError('generate has no operation to call.');
  return async (client, reset) => {
    const findings: RoleFinding[] = [];
    for (const operation of operations) {
      await reset();
      findings.push(...(await checkOperation(client, operation, runs, options.seed ?? 1)));
    }
    return findings;
  };
}
