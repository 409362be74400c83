import type { SettleOptions } from './wait-options';

/** A sign that spans are missing, and with them perhaps messages. */
export interface Gap {
  /** A whole sentence. */
  readonly reason: string;
  /** Left out, any conversation may lack something. */
  readonly conversation?: string | undefined;
}

/** What the spans behind a trace leave open. */
export interface SpanCoverage {
  /** The roles that sent spans. */
  readonly heard: readonly string[];
  readonly gaps: readonly Gap[];
}

/** Fills a live trace from spans, which come late and in any order. */
export interface SpanSource {
  /** How long a span may take from its end to its arrival, in ms. */
  readonly lag: number;
  readonly gaps: readonly Gap[];
  settled(options: SettleOptions): Promise<void>;
}

export function describeGaps([first, ...others]: readonly Gap[]): string | undefined {
  const more = new Set(others.map(({ reason }) => reason).filter((reason) => reason !== first?.reason)).size;
  return (
    first && `The trace is incomplete. ${first.reason}${more > 0 ? ` There are ${more + 1} such gaps.` : ''}`
  );
}

/** Gives the gaps that may touch a conversation. */
export function gapsByConversation(gaps: readonly Gap[]): (conversation: string) => Gap[] {
  const groups = new Map<string | undefined, Gap[]>();
  for (const gap of gaps) {
    if (!groups.has(gap.conversation)) groups.set(gap.conversation, []);
    groups.get(gap.conversation)?.push(gap);
  }
  return (conversation) => [...(groups.get(undefined) ?? []), ...(groups.get(conversation) ?? [])];
}
