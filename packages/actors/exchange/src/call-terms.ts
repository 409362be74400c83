import type { Contract, Operation } from '@rehearsal/contract';
import type { CallTerms, OperationTerms } from '@rehearsal/core';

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

const known = new WeakMap<Contract, CallTerms>();

/** What a trace needs of a contract in order to check patterns. */
export function termsOf(contract: Contract, hasContract: boolean): CallTerms {
  const terms = known.get(contract) ?? {
    isOpen: !hasContract,
    operations: contract.operations.map((operation) => termsOfOperation(contract, operation)),
  };
  // With no contract, the operations grow as they are named.
  if (hasContract) known.set(contract, terms);
  return terms;
}
