import type { Trace } from '@rehearsal/core';
import { asResult, indent, type Result } from '@rehearsal/support';
import type { Controller } from './controller';

export interface AnalysisResult extends Result<'holds' | 'violated'> {
  /** The same as `passed`. */
  readonly holds: boolean;
  /** What was left out or assumed to reach the answer. With none, it is exact. */
  readonly caveats: readonly string[];
}

export interface SatisfiabilityResult extends AnalysisResult {
  /** If it holds, a trace that shows so. */
  readonly witness?: Trace | undefined;
  /** If not, the names of a smallest set of rules that clash. */
  readonly clash?: readonly string[] | undefined;
}

export interface TriggerabilityResult extends AnalysisResult {
  /** The answer for each rule that has a consequent. */
  readonly rules: readonly (SatisfiabilityResult & { readonly rule: string })[];
}

export interface RefinementResult extends AnalysisResult {
  /** A trace that meets these rules and breaks the others. */
  readonly counterexample?: Trace | undefined;
}

export interface ControllabilityResult extends AnalysisResult {
  readonly controller?: Controller | undefined;
  /** The names of a smallest set of rules that the system cannot keep. */
  readonly clash?: readonly string[] | undefined;
  /** A play against those rules, after which no outputs can satisfy them. */
  readonly counterexample?: Trace | undefined;
}

export function listTrace(trace: Trace): string {
  return indent(trace.length === 0 ? '(no messages)' : trace.toString());
}

export function listNames(names: readonly string[]): string {
  return indent(names.map((name) => `"${name}"`).join('\n'));
}

export function answer<Evidence extends object>(
  holds: boolean,
  text: string,
  caveats: readonly string[],
  evidence: Evidence,
): AnalysisResult & Evidence {
  const limits = caveats.length === 0 ? '' : `\n\nThe answer has limits:\n${indent(caveats.join('\n'))}`;
  const verdict: AnalysisResult['verdict'] = holds ? 'holds' : 'violated';
  return Object.assign(asResult({ verdict, holds, message: text + limits, caveats }, 'holds'), evidence);
}
