import type { Trace } from '@rehearsal/core';
import { plural, type Result } from '@rehearsal/support';
import type { Coverage } from './analysis/coverage';
import type { ExpectedMessage } from './interaction';
import type {
  ConformanceVerdict,
  ConversationResult,
  Deviation,
  Replayed,
} from './replay/check-conversation';
import { explainConversation, toConversationResult } from './replay/explain-conversation';

const MOST_EXPLAINED = 3;

interface Findings {
  readonly file: string;
  readonly roles: readonly string[];
  readonly trace: Trace;
  readonly conversations: readonly Replayed[];
  /** What a conversation with no messages comes to. */
  readonly silence: () => Replayed;
  readonly coverage: Coverage;
}

/** What `model.check` found. As a string, it explains the verdict. */
export class ConformanceResult implements Result {
  /** The worst of its conversations' verdicts. */
  readonly verdict: ConformanceVerdict;
  /** Those with a message between the model's roles. */
  readonly conversations: readonly ConversationResult[];
  /** The earliest deviation. */
  readonly deviation: Deviation | undefined;
  /** What the first incomplete conversation waits for. */
  readonly owed: readonly ExpectedMessage[];
  /** What this trace reached. */
  readonly coverage: Coverage;
  readonly #findings: Findings;
  readonly #failures: readonly Replayed[];

  /** @internal */
  constructor(findings: Findings) {
    const { conversations, silence, trace } = findings;
    const judged = conversations.length > 0 ? conversations : [silence()];
    const deviating = judged
      .filter(({ deviation }) => deviation)
      .sort((one, other) => (one.deviation?.message.id ?? 0) - (other.deviation?.message.id ?? 0));
    const incomplete = judged.filter(({ verdict }) => verdict === 'incomplete');
    this.#findings = findings;
    this.#failures = [...deviating, ...incomplete];
    this.verdict = this.#failures[0]?.verdict ?? (trace.incomplete ? 'incomplete' : 'conforms');
    this.conversations = conversations.map(toConversationResult);
    this.deviation = deviating[0]?.deviation;
    this.owed = incomplete[0]?.owed ?? [];
    this.coverage = findings.coverage;
  }

  /** A trace with no message of the model proves nothing, even if the model allows that. */
  get passed(): boolean {
    return this.verdict === 'conforms' && this.conversations.length > 0;
  }

  toString(): string {
    return this.message;
  }

  get message(): string {
    const { file, trace } = this.#findings;
    const total = plural(this.conversations.length, 'conversation');
    if (this.conversations.length === 0) return this.#explainSilence();
    if (this.verdict === 'conforms') {
      const messages = this.conversations.reduce((sum, { accepted }) => sum + accepted.length, 0);
      const ignored = trace.length > messages ? `; ${trace.length - messages} ignored` : '';
      return `The trace conforms to ${file}: ${plural(messages, 'message')} in ${total}${ignored}.`;
    }
    const { missingSpans } = trace;
    if (missingSpans !== undefined && this.verdict === 'incomplete')
      return `Whether the trace conforms to ${file} is not known. ${missingSpans}`;
    const failures = this.#failures;
    const heading =
      this.verdict === 'deviates' ? `The trace deviates from ${file}` : `The trace stops short of ${file}`;
    const more = failures.length - MOST_EXPLAINED;
    return [
      this.conversations.length > 1 && failures.length > 0
        ? `${heading}; ${failures.length} of ${total} failed.`
        : `${heading}.`,
      ...(trace.truncated ? ['The trace file was cut off, so its end is unknown.'] : []),
      ...(missingSpans === undefined ? [] : [missingSpans]),
      ...failures.slice(0, MOST_EXPLAINED).map(explainConversation),
      ...(more > 0 ? [`${plural(more, 'more conversation')} failed.`] : []),
    ].join('\n\n');
  }

  /** Plain data, with secrets redacted. It lists only the conversations that failed. */
  toJSON(): Record<string, unknown> {
    const failures = this.#failures.map(({ conversation, verdict, deviation, owed }) => ({
      conversation: this.#findings.trace.redactor.id(conversation),
      verdict,
      ...(deviation
        ? { message: deviation.message.toJSON(), blame: deviation.blame, allowed: deviation.allowed }
        : { owed }),
    }));
    const { verdict, conversations, coverage } = this;
    return { model: this.#findings.file, verdict, conversations: conversations.length, failures, coverage };
  }

  #explainSilence(): string {
    const { file, roles, trace } = this.#findings;
    const heading = `No message of ${file} is in the trace`;
    if (trace.missingSpans !== undefined) return `${heading}. ${trace.missingSpans}`;
    if (trace.length === 0) return `${heading}, which is empty.`;
    const seen = new Set(trace.messages.flatMap(({ from, to }) => [from ?? '(unknown)', to ?? '(unknown)']));
    return [
      `${heading}, which has ${plural(trace.length, 'message')}.`,
      `  The model's roles: ${roles.join(', ')}`,
      `  The trace's roles: ${[...seen].join(', ')}`,
      'Where names differ, map them with the roles and operations options.',
    ].join('\n');
  }
}
