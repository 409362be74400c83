import {
  citedBy,
  citing,
  freeInFlight,
  noteClosingAssertion,
  problemWith,
  traceOf,
  type ClosingAssertion,
  type Era,
  type Message,
  type Problem,
  type Trace,
  type TraceSource,
} from '@rehearsal/core';
import { checkOptionNames, clock, messageOf, UsageError, VerificationError } from '@rehearsal/support';
import { checkRules, type Rule } from '../rule';
import { checkRuleNames, misnamedIn, refuseUnreadBreach } from '../rule-names';
import { culpritsOf, problemOf, type RuleResult } from '../rule-result';
import { checkWaitOptions, DEADLINE_POLL, describeFailures, type RuleWaitOptions } from './await-verdict';
import { judgeTrace } from './judge-trace';
import { Obligations } from './obligations';
import { awaitDecision, isViolated, violationOf, vouchForRules } from './vouch-for-rules';

export interface RuleMonitorOptions {
  /** Hears of each rule's first violation, as soon as it is final. */
  readonly onViolation?: ((result: RuleResult) => void) | undefined;
  /** Whether a violation fails every wait on the trace, until it is reset. Default: true. */
  readonly interrupt?: boolean | undefined;
}

/** Watches a live trace, and fails as soon as no later message could put a violation right. */
export class RuleMonitor implements Disposable {
  readonly rules: readonly Rule[];
  readonly #trace: Trace;
  readonly #options: RuleMonitorOptions;
  readonly #watched = new Map<Rule, Obligations>();
  readonly #misnamed = new Set<Rule>();
  readonly #unsubscribe: () => void;
  #violations: RuleResult[] = [];
  /** What a function of the user's threw while a message was being read. */
  #crash: Error | undefined;
  #era: Era | undefined;
  #isDue = false;
  #stoppedAt: number | undefined;
  #lastWord: ClosingAssertion | undefined;
  #cancelPoll: (() => void) | undefined;

  constructor(source: TraceSource, rules: Rule | readonly Rule[], options: RuleMonitorOptions = {}) {
    checkOptionNames('RuleMonitor', options, ['onViolation', 'interrupt']);
    this.rules = checkRules(rules);
    this.#trace = traceOf('RuleMonitor', source);
    if (this.#trace.spanSource)
      throw new UsageError(
        'A monitor cannot watch spans, since they come late and in any order. Use: await expect(...).toSatisfyRule(rules).',
      );
    this.#options = options;
    if (this.#trace.vocabulary.isComplete)
      for (const { compiled } of this.rules) checkRuleNames(compiled, this.#trace, true);
    this.#unsubscribe = this.#trace.feed.subscribe((changed) => this.#hear(changed));
    this.#hear();
  }

  /** The final violations since the trace was last reset: at most one for each rule. */
  get violations(): readonly RuleResult[] {
    this.#advance();
    return [...this.#violations];
  }

  /** @internal The violations, the failure of a function of the user's, and the rules that cannot be judged. */
  problems(): Problem[] {
    const problems = [...this.violations.map(problemOf), ...(this.#crash ? [this.#crash.message] : [])];
    for (const rule of this.#stoppedAt === undefined ? this.#watched.keys() : []) {
      try {
        refuseUnreadBreach(rule.compiled, this.#trace);
      } catch (error) {
        problems.push(
          problemWith(citedBy(error), `The rule "${rule.name}" cannot be judged. ${messageOf(error)}`),
        );
      }
    }
    return problems;
  }

  /**
   * @internal The patterns that no message can match. Each rule's is told once.
   * @param isEarly Whether more tests are to come, which may yet use a name.
   */
  misnamed(isEarly: boolean): string[] {
    return this.rules.flatMap((rule) => {
      const error = this.#misnamed.has(rule) ? undefined : misnamedIn(rule.compiled, this.#trace, isEarly);
      if (error && isEarly) this.#misnamed.add(rule);
      return error?.message ?? [];
    });
  }

  /**
   * @internal The rules that would be violated if the story ended here, unless the test keeps it from going on.
   * @param closing The assertions with which the test ended. To stop a monitor is one.
   */
  unmet(closing: readonly ClosingAssertion[] = []): Rule[] {
    const trace = this.#trace;
    const isWatching = this.#stoppedAt === undefined || closing.some((one) => one === this.#lastWord);
    if (!isWatching || freeInFlight(trace).length < trace.inFlight.length) return [];
    return [...this.#watched.keys()].filter(
      ({ compiled }) => judgeTrace(compiled, trace).verdict === 'pending',
    );
  }

  /** @internal The violations that only the messages of hooks have brought about. */
  setUpProblems(): Problem[] {
    const { ending, recording } = this.#trace.era;
    const ofTest = this.#trace.reopened(recording.messages.filter((message) => ending?.owns(message)));
    const rules = this.#stoppedAt === undefined ? this.rules.filter((rule) => !isViolated(rule, ofTest)) : [];
    return rules.flatMap((rule) => violationOf([rule], this.#trace) ?? []);
  }

  /** Waits while a rule is pending or vacuous, and rejects unless every one is satisfied. */
  async verify(options: RuleWaitOptions = {}): Promise<void> {
    checkWaitOptions('verify', options);
    const { violations } = this;
    if (this.#crash) throw this.#crash;
    const results =
      violations.length > 0 ? violations : await awaitDecision(this.rules, this.#trace, options);
    const failure = describeFailures(results, this.#trace, options);
    if (failure !== undefined) throw citing(new VerificationError(failure), results.flatMap(culpritsOf));
    vouchForRules(this.#trace, this.rules);
    this.#trace.eras.noteVerified();
    const late = this.#trace.eras.takeProblems();
    if (late.length > 0) throw new VerificationError(late.join('\n\n'));
  }

  /** Stops watching. What it has found stays. */
  stop(): void {
    this.#advance();
    // Leaving the block of a `using` is no reason to miss what the test has set off.
    if (this.#stoppedAt === undefined) {
      const unbroken = [...this.#watched.keys()];
      this.#lastWord = noteClosingAssertion(this.#trace, (later) => violationOf(unbroken, later));
    }
    this.#stoppedAt ??= clock.now();
    this.#unsubscribe();
    this.#cancelPoll?.();
  }

  [Symbol.dispose](): void {
    this.stop();
  }

  #hear(changed?: Message): void {
    if (this.#era?.isOver !== false) this.#restart();
    if (changed) for (const obligations of this.#watched.values()) obligations.notice(changed);
    if (this.#isDue) return;
    this.#isDue = true;
    // An actor records a message first, and only then marks it as in flight.
    void Promise.resolve().then(() => this.#advance());
  }

  #restart(): void {
    const era = (this.#era = this.#trace.era);
    for (const rule of this.rules) era.judges.add((messages) => this.#lateViolation(rule, era, messages));
    this.#violations = [];
    this.#crash = undefined;
    for (const rule of this.rules) this.#watched.set(rule, new Obligations(rule.compiled, this.#trace));
  }

  /** One that the test's own messages did not show when it ended. */
  #lateViolation(rule: Rule, { ending }: Era, messages: readonly Message[]): Problem | undefined {
    if (ending === undefined || (this.#stoppedAt ?? Infinity) < ending.time) return undefined;
    const inTime = this.#trace.reopened(messages.filter(({ time }) => time < ending.time));
    return isViolated(rule, inTime) ? undefined : violationOf([rule], this.#trace.reopened(messages));
  }

  #advance(): void {
    this.#isDue = false;
    if (this.#stoppedAt !== undefined) return;
    for (const [rule, obligations] of this.#watched) {
      try {
        if (obligations.advance()) this.#confirm(rule, obligations);
      } catch (error) {
        this.#watched.delete(rule);
        this.#crash ??= new VerificationError(`The monitor of "${rule.name}" failed: ${messageOf(error)}`, {
          cause: error,
        });
        this.#trace.feed.interrupt(this.#crash);
      }
    }
    this.#cancelPoll?.();
    if (![...this.#watched.values()].some((obligations) => obligations.hasDeadline)) return;
    this.#cancelPoll = clock.after(DEADLINE_POLL, () => this.#advance(), { keepAlive: false });
  }

  /** Conversations can merge after their messages were read, so a fresh check has the last word. */
  #confirm(rule: Rule, obligations: Obligations): void {
    const result = rule.judge(this.#trace);
    obligations.forget();
    if (result.verdict !== 'violated') return;
    this.#watched.delete(rule);
    this.#violations.push(result);
    if (this.#options.interrupt ?? true)
      this.#trace.feed.interrupt(citing(new VerificationError(result.message), culpritsOf(result)));
    this.#options.onViolation?.(result);
  }
}
