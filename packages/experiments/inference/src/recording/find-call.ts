import type { Run } from '@rehearsal/choreography';
import type { Operation } from '@rehearsal/contract';
import { suggest, UsageError } from '@rehearsal/support';

export interface Call {
  readonly role: string;
  readonly operation: Operation;
  /** Set for an event that the role receives: the broker's name, or null for the only one. */
  readonly broker?: string | null;
}

/** Takes `operation`, or `role.operation` where several roles have it. It may be an event that the role receives. */
export function findCall(run: Run, name: string): Call {
  const calls = run.roles.flatMap(({ name: role, options: { broker = null } }): Call[] => {
    const target = run.callees.find((callee) => callee.name === role);
    const served = target?.hasContract ? target.contract.operations : [];
    const received = run
      .eventContractOf(role)
      ?.operations.filter(({ events }) => events?.action === 'receive');
    return [
      ...served.map((operation) => ({ role, operation })),
      ...(received ?? []).map((operation) => ({ role, operation, broker })),
    ];
  });
  const fullName = ({ role, operation }: Call): string => `${role}.${operation.name}`;
  const [call, ...others] = calls.filter(({ role, operation }) =>
    (operation.events ? [operation.name] : operation.names).some(
      (own) => name === own || name === `${role}.${own}`,
    ),
  );
  if (call === undefined) {
    const known = calls.map((one) => (name.includes('.') ? fullName(one) : one.operation.name));
    throw new UsageError(`No role has the operation "${name}". ${suggest(name, known)}`);
  }
  if (others.length === 0) return call;
  throw new UsageError(
    `Several roles have "${name}". Name one of: ${[call, ...others].map(fullName).join(', ')}.`,
  );
}
