import {
  beganBefore,
  DEFAULT_WAIT,
  isOfOneTest,
  onTestAction,
  type Gap,
  type SettleOptions,
  type SpanSource,
  type Trace,
} from '@rehearsal/core';
import { recordSpans, type CastSettings, type Span } from '@rehearsal/otlp';
import { checkDuration, clock, TimeoutError } from '@rehearsal/support';
import type { SpanSink } from './serve-otlp';

/** What an export may take beyond its delay, on a busy machine. */
const MARGIN = 450;
/** A span that seems later than this comes from another clock, or is replayed. */
const LONGEST_LAG = 10_000;
const MOST_SPANS = 2_000_000;
const POLL = 25;

const ON_THEIR_WAY: Gap = {
  reason:
    'Spans may still be on their way. Await waitFor() for a message, or settled() just before this check.',
};
const NONE_HEARD: Gap = {
  reason:
    "No span has reached the receiver. Do the services have an OpenTelemetry SDK, and the receiver's env?",
};

/** Keeps a live trace in step with the spans so far, and knows whether more may be on their way. */
export class ArrivingSpans implements SpanSource, SpanSink {
  /** How long the SDKs keep a span before they send it. */
  exportDelay: number;
  #settings: CastSettings | undefined;
  #spans: Span[] = [];
  #gaps: readonly Gap[] = [];
  #losses: Gap[] = [];
  /** The trace ids from before the last reset. */
  readonly #over = new Set<string>();
  readonly #heard = new Set<string>();
  #longestSeen = 0;
  #lastActivity = -Infinity;
  #isSettled = false;
  #isOpen = false;
  #stopWatching: (() => void) | undefined;
  #cancelRewrite: (() => void) | undefined;
  #rewriteCost = 0;

  constructor(
    private readonly trace: Trace,
    exportDelay: number,
  ) {
    this.exportDelay = exportDelay;
    trace.recorder.spanSource = this;
    // As with a file, there are no contracts, and only the messages say what names there are.
    Object.assign(trace.vocabulary, { isFromFile: true, heardInSpans: this.#heard });
    this.#forgetAtReset();
  }

  /** An SDK that was given its delay in code keeps to that, so the longest that was seen counts too. */
  get lag(): number {
    return Math.ceil(Math.max(this.exportDelay, this.#longestSeen) + MARGIN);
  }

  get gaps(): readonly Gap[] {
    const isSilent = this.#heard.size + this.#spans.length === 0;
    const isArriving = this.#isOpen && !this.#isSettled;
    return [
      ...this.#losses,
      ...(isArriving ? [ON_THEIR_WAY] : []),
      ...(isSilent ? [NONE_HEARD] : []),
      ...this.#gaps,
    ];
  }

  open(settings: CastSettings): void {
    this.#settings = settings;
    this.#isOpen = true;
    this.#stopWatching = onTestAction(() => this.#noteActivity());
  }

  /** @param isDrained Whether all that was sent has had the time to come. */
  close(isDrained: boolean): void {
    if (!isDrained)
      this.noteLoss(
        'The receiver was stopped while spans may have been on their way. Await settled() first.',
      );
    this.#isOpen = false;
    this.#stopWatching?.();
    this.#flush();
  }

  get isSettled(): boolean {
    return this.#isSettled;
  }

  add(spans: readonly Span[]): void {
    const now = clock.now();
    for (const span of spans) {
      const late = now - span.end / 1000;
      if (late < LONGEST_LAG && late > this.exportDelay + MARGIN)
        this.#longestSeen = Math.max(this.#longestSeen, late);
      if (this.#isFromBeforeReset(span)) continue;
      if (this.#spans.length >= MOST_SPANS)
        return this.noteLoss(`More than ${MOST_SPANS} spans came. Call reset() more often.`);
      this.#spans.push(span);
      this.#noteActivity(now);
    }
    // Resting for longer than the work takes keeps its share of the time bounded, however many batches come.
    this.#cancelRewrite ??= clock.after(4 * this.#rewriteCost, () => this.#flush(), { keepAlive: false });
  }

  noteLoss(reason: string): void {
    if (this.#losses.every((loss) => loss.reason !== reason) && this.#losses.length < 10)
      this.#losses.push({ reason });
  }

  async settled({ quietFor = 0, timeout }: SettleOptions): Promise<void> {
    const began = clock.now();
    const quiet = (): number => this.lag + checkDuration('quietFor', quietFor);
    const patience = checkDuration('timeout', timeout ?? DEFAULT_WAIT + 2 * quiet());
    while (this.#isOpen) {
      await clock.sleep(POLL);
      // After a stall the timer fires before the sockets that are already readable get their turn.
      await clock.nextTurn();
      const isLast = clock.now() >= began + patience;
      const isQuiet = clock.now() >= Math.max(began, this.#lastActivity) + quiet();
      if (isQuiet) this.#flush();
      // A missing parent may be a span that has not ended yet.
      if (isQuiet && (this.#gaps.length === 0 || isLast)) break;
      if (isLast)
        throw new TimeoutError(
          `The spans did not settle within ${patience} ms: it was never quiet for ${quiet()} ms.`,
        );
    }
    // The test may go on by means that we cannot see, but not without a turn of the event loop.
    this.#isSettled = true;
    clock.atNextTurn(() => (this.#isSettled = false));
  }

  /** Waits for the spans of what has happened so far. Unlike `settled`, it needs no silence. */
  async drain(): Promise<void> {
    if (this.#isOpen && !this.#isSettled) await clock.sleep(this.lag);
  }

  /** A trace that no test of ours began may go on for ever, as a consumer's loop does, so its new spans count. */
  #isFromBeforeReset({ traceId, start }: Span): boolean {
    const { began, time } = this.trace.era;
    const headers = { traceparent: `00-${traceId}` };
    if (isOfOneTest(headers)) return beganBefore(headers, began);
    return this.#over.has(traceId) && start / 1000 < time;
  }

  #noteActivity(time = clock.now()): void {
    this.#lastActivity = time;
    this.#isSettled = false;
  }

  #flush(): void {
    const settings = this.#settings;
    if (this.#cancelRewrite === undefined || settings === undefined) return;
    this.#cancelRewrite();
    this.#cancelRewrite = undefined;
    const began = clock.now();
    this.trace.recorder.rewrite((recording) => {
      const { heard, gaps } = recordSpans(this.#spans, recording, settings, this.#heard);
      this.#gaps = gaps;
      for (const role of heard) this.#heard.add(role);
      for (const role of heard) this.trace.vocabulary.addParty(role);
    });
    this.#rewriteCost = clock.now() - began;
  }

  #forgetAtReset(): void {
    const { era } = this.trace;
    const stop = this.trace.feed.subscribe(() => {
      if (!era.isOver) return;
      stop();
      for (const { traceId } of this.#spans) this.#over.add(traceId);
      [this.#spans, this.#gaps, this.#losses, this.#rewriteCost] = [[], [], [], 0];
      this.#forgetAtReset();
    });
  }
}
