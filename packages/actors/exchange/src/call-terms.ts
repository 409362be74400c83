import type { Contract, Operation } from '@rehearsal/contract';
import type { CallTerms, OperationTerms } from '@rehearsal/core';
import { UsageError } from '@rehearsal/support';

function termsOfOperation(contract: Contract, { name, route }: Operation): OperationTerms {
  return {
    name,
    route,
    misfits(pattern, isReply) {
      const found = contract
        .variants(name)
        .map(({ codecs }) => codecs[isReply ? 'response' : 'request'].misfits(pattern));
      return found.find((misfits) => misfits.length === 0) ?? found[0] ?? [];
    },
  };
}

/** The variants of an event's type are the calls that may carry it. */
function takesEvent(contract: Contract, type: string): boolean {
  // With no contract, asking for a method and a path would make it an operation.
  if (/\s/.test(type)) return false;
  try {
    return contract
      .variants(type)
      .some((variant) => !contract.operations.some(({ name }) => name === variant.name));
  } catch (error) {
    if (error instanceof UsageError) return false;
    throw error;
  }
}

const known = new WeakMap<Contract, CallTerms>();

/** What a trace needs of a contract in order to check patterns. */
export function termsOf(contract: Contract, hasContract: boolean): CallTerms {
  const terms = known.get(contract) ?? {
    isOpen: !hasContract,
    operations: contract.operations.map((operation) => termsOfOperation(contract, operation)),
    takesEvent: (type: string) => takesEvent(contract, type),
  };
  // With no contract, the operations grow as they are named.
  if (hasContract) known.set(contract, terms);
  return terms;
}
