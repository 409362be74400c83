import type { Assertion } from '@rehearsal/core';
import { checkChoice, checkOptionNames, VerificationError } from '@rehearsal/support';
import { checkResult } from './scalability-result';

export type ToleratedVerdict = 'inconclusive' | 'degrades';

export interface ScalesOptions {
  /** The verdicts that pass beside `scales`. */
  readonly allow?: ToleratedVerdict | readonly ToleratedVerdict[] | undefined;
}

export function allowedVerdicts({ allow = [] }: ScalesOptions): string[] {
  return [
    'scales',
    ...[allow].flat().map((verdict) => checkChoice('allow', verdict, ['inconclusive', 'degrades'])),
  ];
}

/** An inconclusive result that is not allowed throws, so that it fails under `.not` too. */
export function doesScale(subject: unknown, options: ScalesOptions = {}): Assertion {
  checkOptionNames('toScale', options, ['allow']);
  const result = checkResult('toScale', subject);
  const pass = allowedVerdicts(options).includes(result.verdict);
  if (!pass && result.verdict === 'inconclusive') {
    throw new VerificationError(
      `${result.toString()}\n\nTo let such a result pass, give allow: 'inconclusive'.`,
    );
  }
  return { pass, message: () => result.toString() };
}
