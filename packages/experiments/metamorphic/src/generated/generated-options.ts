import type { Arbitrary } from 'fast-check';
import type { Client } from '@rehearsal/clients';
import type { Execution, Random } from '../execution';
import type { RelationClaim } from '../relation-definition';

export type MakeRequest<Input, Output> = (
  input: Input,
  source: Execution<Input, Output>,
  random: Random,
) => unknown;

/** A relation on one operation. An input is a request, and an output is the plain value of its reply. */
export interface AttachedRelation<Input = never, Output = never> extends Omit<
  RelationClaim<Input, Output>,
  'followUp' | 'followUps'
> {
  readonly operation: string;
  /** Where the follow-ups go. Default: the same operation. */
  readonly followUpOperation?: string | undefined;
  readonly followUp?: MakeRequest<Input, Output> | undefined;
  readonly followUps?: MakeRequest<Input, Output> | readonly MakeRequest<Input, Output>[] | undefined;
}

export interface GeneratedTestOptions {
  /** Default: all of the contract's. */
  readonly operations?: readonly string[] | undefined;
  /** By operation: requests that the service must accept, for what a contract cannot say, such as sizes that agree. */
  readonly inputs?: Readonly<Record<string, Arbitrary<unknown> | readonly unknown[]>> | undefined;
  /** By operation: requests that fit the contract, but must be answered with one of its faults. */
  readonly refusedInputs?: GeneratedTestOptions['inputs'];
  /** They start from the operation's `inputs`, or else from the contract's requests. */
  readonly relations?: readonly AttachedRelation[] | undefined;
  /** A client of a version known to be good. A relation that it fails too is set aside for that input, and reported. */
  readonly knownGood?: Client | undefined;
  /** Called before each source request, with the client that will send it. */
  readonly reset?: ((client: Client) => unknown) | undefined;
}
