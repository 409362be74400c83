import { Item, RuleMonitor, Trace, type Rule } from 'choreo-rehearsal';
import type { Step } from './brute-force';

export function record(trace: Trace, { body, time }: Step, operation?: string): void {
  trace.recorder.record({ kind: 'request', operation, time, content: { body: Item.fromValue(body) } });
}

/** Feeds a live trace one message at a time. `failedAt` is how many it held when the monitor failed. */
export function monitorSteps(
  rule: Rule,
  steps: readonly Step[],
): { failedAt: number | undefined; verdicts: string[] } {
  const trace = new Trace();
  const monitor = new RuleMonitor(trace, rule);
  let failedAt = monitor.violations.length > 0 ? 0 : undefined;
  const verdicts = steps.map((step) => {
    record(trace, step);
    if (monitor.violations.length > 0) failedAt ??= trace.length;
    return rule.check(trace).verdict;
  });
  monitor.stop();
  return { failedAt, verdicts };
}
