import type { Run } from '@rehearsal/choreography';
import type { Operation } from '@rehearsal/contract';
import { suggest, UsageError } from '@rehearsal/support';

export interface Call {
  readonly role: string;
  readonly operation: Operation;
}

/** Takes `operation`, or `role.operation` where several roles have it. */
export function findCall(run: Run, name: string): Call {
  const calls = run.roles.flatMap(({ name: role }) => {
    const target = run.callees.find((callee) => callee.name === role);
    return target?.hasContract ? target.contract.operations.map((operation) => ({ role, operation })) : [];
  });
  const fullName = ({ role, operation }: Call): string => `${role}.${operation.name}`;
  const [call, ...others] = calls.filter((one) => fullName(one) === name || one.operation.name === name);
  if (call === undefined) {
    const known = calls.map((one) => (name.includes('.') ? fullName(one) : one.operation.name));
    throw new UsageError(`No role has the operation "${name}". ${suggest(name, known)}`);
  }
  if (others.length === 0) return call;
  throw new UsageError(
    `Several roles have "${name}". Name one of: ${[call, ...others].map(fullName).join(', ')}.`,
  );
}
