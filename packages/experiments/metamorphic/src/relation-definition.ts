import type { Arbitrary } from 'fast-check';
import type { Operation } from '@rehearsal/contract';
import type { SettleOptions, Trace, TraceSource } from '@rehearsal/core';
import type { Rule } from '@rehearsal/rules';
import type { Disturbance } from './catalogue/disturbances';
import type { Execution, Random } from './execution';
import type { Expectation } from './expectation';

export type Awaitable<Value> = Value | PromiseLike<Value>;

/** An arbitrary, a list, a contract's operation, or a trace, whose requests and events are the inputs. */
export type SourceInputs<Input> = Arbitrary<Input> | readonly Input[] | Operation | Trace;

/** Makes a follow-up's input. `undefined` skips the case. */
export type FollowUp<Input, Output> = (
  input: Input,
  source: Execution<Input, Output>,
  random: Random,
) => Awaitable<Input | undefined>;

/** Called for each follow-up. It returns false or throws where the relation is broken. */
export type Comparison<Input, Output> = (
  source: Execution<Input, Output>,
  followUp: Execution<Input, Output>,
  followUps: readonly Execution<Input, Output>[],
) => Awaitable<boolean | void>;

/** How to run the system. */
export interface SystemUnderTest<Input, Result, Prepared, Output> {
  /** Called before each execution. */
  readonly reset?: (() => unknown) | undefined;
  /** Sets a case up, and again after each `reset`. Its messages belong to no execution. */
  readonly prepare?: ((input: Input) => Awaitable<Prepared>) | undefined;
  /** Only a relation that is checked on recorded traces can do without. */
  readonly run?: ((input: Input, prepared: Prepared) => Awaitable<Result>) | undefined;
  /** Reads the output once the system has settled. With no follow-up, it is read before and after `run`. */
  readonly state?: ((input: Input, prepared: Prepared) => Awaitable<Output>) | undefined;
  /** A run, an interceptor, a broker or a trace. It is settled after each execution, which gets its own slice. */
  readonly observe?: TraceSource | undefined;
  readonly settle?: SettleOptions | undefined;
  /** @internal Paths to redact. */
  readonly secrets?: readonly string[] | undefined;
}

/** What a relation says, apart from how the system is run. */
export interface RelationClaim<Input, Output> {
  readonly name: string;
  /** A precondition on the source's input. Inputs that fail it are not run. */
  readonly given?: ((input: Input) => boolean) | undefined;
  readonly followUp?: FollowUp<Input, Output> | undefined;
  readonly followUps?:
    | readonly FollowUp<Input, Output>[]
    | ((input: Input, source: Execution<Input, Output>, random: Random) => Awaitable<readonly Input[]>)
    | undefined;
  /** A precondition on the executions. Follow-ups that fail it are left out. */
  readonly when?:
    ((source: Execution<Input, Output>, followUp: Execution<Input, Output>) => boolean) | undefined;
  /** All of a list must hold. */
  readonly expect:
    | Expectation
    | Rule
    | Comparison<Input, Output>
    | readonly (Expectation | Rule | Comparison<Input, Output>)[];
}

export interface RelationDefinition<Input, Result = unknown, Prepared = undefined, Output = Result>
  extends SystemUnderTest<Input, Result, Prepared, Output>, RelationClaim<NoInfer<Input>, NoInfer<Output>> {
  /** The source inputs, or a function that gives them when the check starts. */
  readonly source?: SourceInputs<Input> | (() => Awaitable<SourceInputs<Input>>) | undefined;
  /** Runs each follow-up under a fault; with a list, under each in turn. The input may then stay the same. */
  readonly disturb?: Disturbance | readonly Disturbance[] | undefined;
  /** A version known to be good. A case that it fails too is set aside, and reported. */
  readonly knownGood?: NoInfer<SystemUnderTest<Input, Result, Prepared, Output>> | undefined;
}

export interface RelationCheckOptions {
  /** How many source inputs to try. Default: 20, or all of a list or a trace. */
  readonly runs?: number | undefined;
  /** Default: 1. */
  readonly seed?: number | undefined;
  /** How many simpler inputs to try after a violation. Default: 300. */
  readonly maxShrinks?: number | undefined;
  /** @internal By the clock: when to stop shrinking, and when to give up on the remaining cases. */
  readonly deadlines?: { readonly shrinking: number; readonly cases: number } | undefined;
}

/** A definition once its types have done their work. */
export type AnyDefinition = RelationDefinition<unknown, unknown, unknown, unknown>;
export type AnySystem = SystemUnderTest<unknown, unknown, unknown, unknown>;
