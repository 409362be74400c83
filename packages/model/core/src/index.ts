export { assertOn, decidingMessages, vouchForAbsence } from './assertions/absence';
export {
  findTrace,
  requireWhole,
  traceOf,
  wrongSubject,
  type Assertion,
  type TraceSource,
} from './assertions/assertion';
export {
  ClosingAssertion,
  closingAssertions,
  collectClosingAssertions,
  noteClosingAssertion,
  noteTestBodyEnded,
} from './assertions/closing-assertions';
export { hasMessage, type MessageCount } from './assertions/has-message';
export { hasMessagesInOrder } from './assertions/has-messages-in-order';
export { invalidReplies } from './assertions/invalid-replies';
export { isValid } from './assertions/is-valid';
export { matchesItem } from './assertions/matches-item';
export { refuseIfUncaught } from './assertions/refuse-if-uncaught';
export { refuseIfUnheard } from './assertions/refuse-if-unheard';
export { refuseIfUnread } from './assertions/refuse-if-unread';
export { resolveLimits, type Limits } from './limits';
export { hasArrived, reachedBy } from './messages/arrival';
export { NO_ROUTING_KEY, needsBodies } from './messages/beyond-spans';
export { citedBy, citing, problemWith, verifyNone, type Problem } from './messages/citations';
export { receiversOf } from './messages/describe-message';
export { CLOUD_EVENT_HEADERS } from './messages/cloud-event-headers';
export { codingNameOf } from './messages/coding-name';
export { isFailureStatus } from './messages/failure-status';
export { HEADER_ITEMS_FIELD } from './messages/header-items-field';
export { Item } from './messages/item';
export { holdsJsonLines } from './messages/json-lines';
export { isBrokerEvent } from './messages/message-facts';
export {
  COPY_NOTE,
  KEPT_IN_PART,
  type Content,
  type Delivery,
  type Headers,
  type MessageFate,
  type MessageKind,
  type Outcome,
  type Receiver,
} from './messages/message-parts';
export { Message, type ContentReader, type MessageRecord } from './messages/message';
export { roughOperation } from './messages/rough-operation';
export { plainValue } from './messages/plain-value';
export { UNKNOWN_KEY } from './messages/unknown-key';
export { unreadPartOf } from './messages/unread';
export {
  announceRun,
  observations,
  observe,
  type ErrorCited,
  type MatcherFailed,
  type MessageRecorded,
  type RunAnnounced,
} from './observations';
export { compareValues, valueDifferences, type Difference } from './patterns/compare-values';
export {
  closestOf,
  explainClosest,
  formatDifferences,
  formatMessages,
  formatPattern,
} from './patterns/explain';
export { namesReceiver } from './patterns/record-match';
export { awaitsCommit, choosesMessage } from './patterns/choose-messages';
export {
  checkPattern,
  isForFrames,
  isForReplies,
  matchesPattern,
  PATTERN_FIELDS,
  patternDifferences,
  type Expected,
  type MessagePattern,
} from './patterns/message-pattern';
export {
  fitTemplate,
  inferTemplate,
  isLooseName,
  isProcedureName,
  matchesOperation,
  withBracedHoles,
  withoutHoleNames,
  withUpperCaseMethod,
} from './patterns/path-template';
export { predicateAnswer } from './patterns/predicate-answer';
export { lineRedactor, redactOutput } from './secrets/redact-output';
export { Redactor } from './secrets/redactor';
export type { ServiceOptions, ServiceReadiness, StartedService, StartService } from './service-options';
export { Service } from './service';
export { expectAwait } from './testing/expect-await';
export { noteTestAction, onTestAction } from './testing/test-actions';
export { asSetUp, setTestHost, testHost, type RunningTest, type TestHost } from './testing/test-host';
export { Background } from './trace/background';
export { DEFAULT_CONVERSATION, type Correlation } from './trace/conversation-index';
export { Ending, Era } from './trace/era';
export { freeInFlight, holdBack } from './trace/held-messages';
export type { MessageOutline } from './trace/message-outline';
export { isSameRequest, OpenRequests, type SeenRequest } from './trace/open-requests';
export { Period } from './trace/period';
export type { Recorder } from './trace/recorder';
export { Recording } from './trace/recording';
export { digestsOf } from './trace/request-digests';
export { gapsByConversation, type Gap, type SpanCoverage, type SpanSource } from './trace/span-source';
export { storedAs, storeThrough, toStoredMessage, type StoredMessage } from './trace/stored-message';
export { TRACE_FORMAT, TraceFileWriter, type TraceFacts } from './trace/trace-file-writer';
export {
  addTraceFormat,
  isForeignTrace,
  LOAD_OPTION_NAMES,
  type LoadOptions,
  type SaveOptions,
  type TraceFormat,
} from './trace/trace-formats';
export { DEFAULT_WAIT, untilTrace } from './trace/trace-waits';
export type { SettleOptions, WaitOptions } from './trace/wait-options';
export { Trace, type TraceOptions } from './trace/trace';
export {
  beganBefore,
  isOfOneTest,
  newTraceparent,
  OUR_MARK,
  startOfIdsNow,
  traceIdOf,
} from './trace/traceparent';
export { formatViolations, ValidationError } from './validation-error';
export type { Violation } from './violation';
export { failureCodeOf } from './messages/failure-code';
export { carriedValue, streamedValues } from './trace/carried-value';
export { slipFor } from './vocabulary/slip';
export {
  isUndeclaredField,
  type CallTerms,
  type EventTerms,
  type FrameTerms,
  type OperationTerms,
} from './vocabulary/terms';
export { unknownMethod } from './vocabulary/unknown-method';
export { Vocabulary } from './vocabulary/vocabulary';
export { textOf } from './vocabulary/inquiry';
export { textOrBytes, TOMBSTONE } from './messages/record-parts';
export { withDeliveries } from './messages/with-deliveries';
export type { ItemPattern, Matching } from './typing/matching';
export type { BodyFor, ContractsOf } from './typing/pattern-reach';
export type {
  Between,
  DataOf,
  IfTyped,
  MemberOf,
  NameAmong,
  NameIn,
  OperationIn,
  OperationName,
  OrElse,
  RunTypes,
  TakenBy,
  TypedContract,
} from './typing/run-types';
export type { MessageFor, PatternFor, PatternsFor, RolesOf, TypedMessage } from './typing/typed-pattern';
export type { AnyItem } from './messages/any-item';
export type * as PatternTyping from './typing/pattern-typing';
