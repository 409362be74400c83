import type { ClosingAssertion, Problem, Trace } from '@rehearsal/core';
import { problemOf, RuleMonitor, type Rule } from '@rehearsal/rules';
import type { Part } from './part';

/** The rules that a run watches. They outlast its resets. */
export class Monitors implements Part {
  readonly all: RuleMonitor[] = [];

  constructor(private readonly trace: Trace) {}

  add(rules: Rule | readonly Rule[]): RuleMonitor {
    const monitor = new RuleMonitor(this.trace, rules);
    this.all.push(monitor);
    return monitor;
  }

  problems(): Problem[] {
    return this.all.flatMap((monitor) => monitor.problems());
  }

  /** The rules that still wait for a message, as the violations that they are if none comes. */
  unmet(closing?: readonly ClosingAssertion[]): Problem[] {
    const rules = this.all.flatMap((monitor) => monitor.unmet(closing));
    return rules.map((rule) => problemOf(rule.judge(this.trace.snapshot())));
  }

  stop(): void {
    for (const monitor of this.all) monitor.stop();
  }
}
