import { describeSort, type MessageSort } from '@rehearsal/metamorphic';

export const OPERATORS = ['omit', 'duplicate', 'reorder', 'misroute', 'fault', 'change', 'swap'] as const;

export type MutationOperator = (typeof OPERATORS)[number];

/** One bug that a sender could have. It is plain data, and holds no payload but the choices of an enumeration. */
export interface MessageMutant {
  /** Says what it does, and is the same on every run: `accounts AccountDebited event: change data.amount`. */
  readonly id: string;
  readonly operator: MutationOperator;
  /** It strikes every message of this sort. */
  readonly message: MessageSort;
  /** The field that `change` changes, or the two that `swap` swaps. */
  readonly fields?: readonly string[] | undefined;
  /** For `change`: the values to choose from, where the contract allows none next to the real one. */
  readonly values?: readonly (string | number)[] | undefined;
  /** Where `misroute` sends it. */
  readonly topic?: string | undefined;
}

export function mutantOf(
  message: MessageSort,
  operator: MutationOperator,
  details: Pick<MessageMutant, 'fields' | 'values' | 'topic'> = {},
): MessageMutant {
  const fields = details.fields?.map((field) => field || 'the body').join(' and ');
  return {
    id: `${describeSort(message)}: ${operator}${fields ? ` ${fields}` : ''}`,
    operator,
    message,
    ...details,
  };
}
