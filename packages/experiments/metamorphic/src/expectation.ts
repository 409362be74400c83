import type { Message, MessagePattern } from '@rehearsal/core';
import type { Execution } from './execution';

/** Where two executions part. A side is missing if only the other has such a message. */
export interface Parting {
  readonly source?: Message | undefined;
  readonly followUp?: Message | undefined;
}

export type Finding =
  | { readonly verdict: 'holds' }
  | { readonly verdict: 'vacuous'; readonly reason: string }
  | {
      readonly verdict: 'violated';
      readonly reason: string;
      readonly followUp?: Execution | undefined;
      readonly parting?: Parting | undefined;
    };

export const HOLDS: Finding = { verdict: 'holds' };

export function vacuous(reason: string): Finding {
  return { verdict: 'vacuous', reason };
}

export function violated(reason: string, followUp?: Execution, parting?: Parting): Finding {
  return { verdict: 'violated', reason, followUp, parting };
}

/** Thrown by what reads an output, when the output is not of the form that the expectation needs. */
export class Misfit extends Error {}

/** The first violation; else it holds if it held once. */
export function combine(findings: readonly Finding[]): Finding {
  const first = (verdict: Finding['verdict']): Finding | undefined =>
    findings.find((finding) => finding.verdict === verdict);
  return first('violated') ?? first('holds') ?? first('vacuous') ?? vacuous('there was no follow-up');
}

/** `isStateOnly`: the source is the state before a run, and no execution of its own. */
type Judge = (
  source: Execution,
  followUps: readonly Execution[],
  isStateOnly: boolean,
) => Finding | Promise<Finding>;

/** Paths that an option names, and the data that they are looked up in. */
export interface FieldUse {
  readonly option: string;
  readonly paths: readonly string[];
  read(execution: Execution): unknown;
}

export interface Needs {
  /** These two are checked for slips. */
  readonly patterns?: readonly MessagePattern[];
  readonly fields?: readonly FieldUse[];
  readonly readsMessages?: boolean;
  /** It speaks of each execution by itself, and so needs no follow-up. */
  readonly standsAlone?: boolean;
}

/** How executions must relate. The catalogue makes these: `subset()`, `conserved()`, `sameMessages()` and so on. */
export class Expectation {
  readonly name: string;
  /** @internal */
  readonly needs: Needs;
  readonly #judge: Judge;

  /** @internal */
  constructor(name: string, judge: Judge, needs: Needs = {}) {
    this.name = name;
    this.needs = needs;
    this.#judge = judge;
  }

  /** @internal Compares the source with each follow-up in turn. */
  static pairwise(
    name: string,
    judge: (source: Execution, followUp: Execution) => Finding,
    needs?: Needs,
  ): Expectation {
    return new Expectation(
      name,
      (source, followUps) =>
        combine(followUps.map((followUp) => blame(followUp, () => judge(source, followUp)))),
      needs,
    );
  }

  /** @internal Judges the source and each follow-up by itself. */
  static ofEach(
    name: string,
    judge: (execution: Execution, side: keyof Parting) => Finding,
    needs: Needs = {},
  ): Expectation {
    return new Expectation(
      name,
      (source, followUps, isStateOnly) =>
        combine([
          ...(isStateOnly ? [] : [judge(source, 'source')]),
          ...followUps.map((followUp) => blame(followUp, () => judge(followUp, 'followUp'))),
        ]),
      { ...needs, standsAlone: true },
    );
  }

  /** @internal */
  async judge(source: Execution, followUps: readonly Execution[], isStateOnly: boolean): Promise<Finding> {
    try {
      return await this.#judge(source, followUps, isStateOnly);
    } catch (error) {
      if (error instanceof Misfit) return violated(error.message);
      throw error;
    }
  }
}

function blame(followUp: Execution, judge: () => Finding): Finding {
  try {
    const finding = judge();
    return finding.verdict === 'violated' ? { ...finding, followUp } : finding;
  } catch (error) {
    if (error instanceof Misfit) return violated(error.message, followUp);
    throw error;
  }
}
