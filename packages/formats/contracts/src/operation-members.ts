import type { Contract, Operation } from '@rehearsal/contract';
import { unionOf } from '@rehearsal/shapes';

export function overloadsOf(contract: Contract, operation: Operation): Operation[] {
  return contract.variants(operation.name).filter(({ port }) => port === operation.port);
}

/** The lines of an operation's type, in which each member has the alternatives of all its overloads. */
export function membersOf(overloads: readonly Readonly<Partial<Record<string, string[]>>>[]): string {
  return Object.keys(overloads[0] ?? {})
    .map((member) => `    ${member}: ${unionOf(overloads.flatMap((members) => members[member] ?? []))};\n`)
    .join('');
}
