// What a report's page is given. Every text in it is redacted already.
// The page imports this file, so it imports only the types that page/tsconfig.json provides.

import type { Layout } from '@rehearsal/conformance';

export type Status = 'failed' | 'passed' | 'skipped' | 'info';

export type Fields = readonly (readonly [name: string, value: string])[];

export interface Mark {
  /**
   * `failed`: it made the test fail. `suspect`: no failure points to a message, and this is the first that went
   * wrong. `matched`: a check points to it, but no failure does.
   */
  readonly level: 'failed' | 'suspect' | 'matched';
  readonly reason: string;
  /** The name of the finding whose culprit it is, if that did not make the test fail. */
  readonly finding?: string | undefined;
}

export interface RawView {
  /** Base64 if `isBinary`. */
  readonly text: string;
  readonly isBinary: boolean;
  readonly isRedacted: boolean;
}

export interface MessageView {
  readonly kind: 'request' | 'response' | 'fault' | 'event' | 'frame';
  /** Its number in its trace, which failure texts quote. */
  readonly id: number;
  /** What stands after the `#`: the id, and letters if another trace of the diagram has such an id too. */
  readonly number: string;
  readonly time: number;
  readonly from: string;
  /** An event may have several receivers. */
  readonly to: readonly string[];
  readonly fromService?: string | undefined;
  readonly toService?: string | undefined;
  readonly label: string;
  readonly conversation: string;
  readonly status?: number | undefined;
  /** Such as `NOT_FOUND`, for a call that failed with a status of its own. */
  readonly failure?: string | undefined;
  readonly outcome: string;
  readonly injected: readonly string[];
  /** Those of its roles that a mock played. */
  readonly mocks: readonly string[];
  readonly violations: readonly string[];
  readonly facts: Fields;
  readonly headers: Fields;
  readonly trailers: Fields;
  /** The body, the parameters and the header blocks, each under its name. */
  readonly payload: Fields;
  readonly preview: string;
  readonly raw?: RawView | undefined;
  readonly mark?: Mark | undefined;
}

/** A line that a service printed, or what happened to it. */
export interface NoteView {
  readonly kind: 'output' | 'life';
  readonly time: number;
  readonly service: string;
  /** Those that the service plays. */
  readonly roles: readonly string[];
  readonly text: string;
}

/** A line across a diagram. */
export interface DividerView {
  /** `run`: the messages up to the next such divider are one run. `gap`: messages are left out here. */
  readonly kind: 'run' | 'gap';
  /** The place in `messages` of the one that follows it, or their number if none does. */
  readonly before: number;
  readonly text: string;
}

export interface SequenceView {
  readonly title: string;
  readonly messages: readonly MessageView[];
  /** In the order in which they are drawn. */
  readonly dividers: readonly DividerView[];
  readonly notes: readonly NoteView[];
  readonly leftOut: number;
}

/** The verdict of one check. */
export interface Finding {
  readonly name: string;
  readonly verdict: string;
  /** `failed` only if it made the test fail. Any other that did not pass is `info`. */
  readonly status: Status;
  readonly text: string;
}

/** The first message of a conversation that the model does not allow. */
export interface DeviationView {
  readonly message: MessageView;
  // The ids of elements.
  readonly deviating: readonly string[];
  readonly expected: readonly string[];
  /** The expected messages, in words. */
  readonly allowed: readonly string[];
}

export interface ModelView extends Finding {
  readonly drawings: readonly Layout[];
  /** What coverage counts. */
  readonly parts: readonly { readonly id: string; readonly name: string; readonly kind: 'task' | 'branch' }[];
  // The ids of elements.
  readonly reached: readonly string[];
  readonly deviating: readonly string[];
  readonly expected: readonly string[];
  readonly deviations: readonly DeviationView[];
  /** With those that are left out. */
  readonly deviationCount: number;
  /** It adds up several checks, and has no verdict. */
  readonly isCoverage?: boolean;
}

export interface RuleView extends Finding {
  readonly svg: string;
  readonly points: readonly { readonly name: string; readonly message: MessageView }[];
}

/** Whole lines. `compared`: the relation looks at these fields. `differing`: they break it, or differ from the source's. */
export type TintedText = readonly {
  readonly text: string;
  readonly tint?: 'compared' | 'differing' | undefined;
}[];

export interface ComparedMessageView {
  readonly message: MessageView;
  /** Those in which it differs from its counterpart. */
  readonly fields: Fields;
  /** The relation broke at this message. */
  readonly isCulprit: boolean;
}

/** A message of the source beside its counterpart in a follow-up. */
export interface ComparisonRow {
  readonly source?: ComparedMessageView | undefined;
  readonly followUp?: ComparedMessageView | undefined;
  readonly standing: 'same' | 'different' | 'reordered' | 'ignored';
  readonly isParting: boolean;
  readonly leftOutBefore: number;
}

export interface ExecutionView {
  readonly name: string;
  readonly input: TintedText;
  readonly output: TintedText;
  /** It is a follow-up that broke the relation. */
  readonly isBreaking: boolean;
  /** Its messages beside the source's. The source has rows only if there is no follow-up. */
  readonly rows: readonly ComparisonRow[];
}

export interface RelationView extends Finding {
  readonly reason: string | undefined;
  /** The source, and then every follow-up. */
  readonly executions: readonly ExecutionView[];
}

export interface ScalabilityView extends Finding {
  readonly svg: string;
}

export interface MutantView {
  readonly id: string;
  readonly operator: string;
  readonly status: 'killed' | 'timed-out' | 'survived' | 'never-fired' | 'not-run';
  /** The one that killed it, or else those that saw its message. */
  readonly tests: readonly string[];
}

export interface MutationView {
  readonly score: string;
  readonly counts: Readonly<Record<MutantView['status'], number>>;
  readonly mutants: readonly MutantView[];
}

export interface EntryDetail {
  readonly failures?: readonly string[];
  readonly sequences?: readonly SequenceView[];
  readonly models?: readonly ModelView[];
  readonly rules?: readonly RuleView[];
  readonly relations?: readonly RelationView[];
  readonly explorations?: readonly ScalabilityView[];
  readonly mutation?: MutationView;
}

/** One line of the report's list: a test, a stored file, or a summary. */
export interface Entry {
  readonly title: string;
  /** The test file, or the heading of a kind of summary. */
  readonly group: string;
  readonly status: Status;
  readonly duration?: number | undefined;
  /** A few words for the list, such as `12 messages`. */
  readonly remark?: string | undefined;
  /** Its `EntryDetail` as JSON, gzipped, in base64. The page unpacks only what is opened. */
  readonly packed?: string | undefined;
}

export interface ReportData {
  readonly title: string;
  readonly time: number;
  readonly entries: readonly Entry[];
}
