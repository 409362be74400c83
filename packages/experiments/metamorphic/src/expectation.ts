import type { Message, MessagePattern } from '@rehearsal/core';
import type { Execution } from './execution';
import type { OutlineRules } from './values/outline';

/** Where two executions part. A side is missing if only the other has such a message. */
export interface Parting {
  readonly source?: Message | undefined;
  readonly followUp?: Message | undefined;
}

/** A value that breaks an expectation. Its steps start at the part of the output that is compared. */
export interface Spot {
  readonly execution: Execution;
  readonly steps: readonly string[];
}

export type Finding =
  | { readonly verdict: 'holds' }
  | { readonly verdict: 'vacuous'; readonly reason: string }
  | {
      readonly verdict: 'violated';
      readonly reason: string;
      readonly followUp?: Execution | undefined;
      readonly parting?: Parting | undefined;
      readonly spots?: readonly Spot[] | undefined;
    };

export const HOLDS: Finding = { verdict: 'holds' };

export function vacuous(reason: string): Finding {
  return { verdict: 'vacuous', reason };
}

export function violated(reason: string, followUp?: Execution, parting?: Parting): Finding {
  return { verdict: 'violated', reason, followUp, parting };
}

/** Says which values a violation is about, for the report to tint. */
export function spotting(finding: Finding, spots: readonly Spot[]): Finding {
  return finding.verdict === 'violated' ? { ...finding, spots } : finding;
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

/** The options that say what is compared of an output. */
export interface OutputScope {
  readonly at?: string | ((output: never) => unknown) | undefined;
  readonly key?: string | ((item: never) => unknown) | undefined;
  readonly ignore?: string | readonly string[] | undefined;
  /** The part is a list, which need not be named if the output has only one. */
  readonly isList?: boolean;
}

/** Which messages are compared, and how. */
export interface MessageScope {
  readonly rules: OutlineRules;
  readonly choose: (execution: Execution) => Message[];
}

export interface Needs {
  readonly outputScope?: OutputScope;
  readonly messageScope?: MessageScope;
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
