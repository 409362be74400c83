export { checkCount, checkDuration, checkPositive, checkSeed, checkShare } from './errors/check-number';
export {
  ConnectionError,
  ContractError,
  FileError,
  LimitError,
  ProcessError,
  ProtocolError,
  RehearsalError,
  TimeoutError,
  UsageError,
  VerificationError,
  type Place,
} from './errors/errors';
export { codeOf, messageOf } from './errors/foreign-error';
export { checkChoice, checkOptionNames, nearName, suggest } from './errors/near-name';
export { formatViolations, ValidationError, type Violation } from './errors/validation-error';
export { resolveLimits, type Limits } from './limits';
export { hasArrived, reachedBy, type Receiver } from './messages/arrival';
export { describeRoute, receiversOf } from './messages/describe-message';
export { isFailureStatus } from './messages/failure-status';
export { KEPT_IN_PART } from './messages/message-parts';
export { Item } from './messages/item';
export { Message } from './messages/message';
export type {
  Content,
  ContentReader,
  Delivery,
  Headers,
  MessageFate,
  MessageKind,
  MessageRecord,
  Outcome,
} from './messages/message-parts';
export { plainValue } from './messages/plain-value';
export { compareValues, valueDifferences, type Difference } from './patterns/compare-values';
export {
  closestMessage,
  closestOf,
  explainClosest,
  formatDifferences,
  formatMessages,
  formatPattern,
} from './patterns/explain';
export {
  checkPattern,
  isForReplies,
  matchesPattern,
  messagesMatching,
  PATTERN_FIELDS,
  patternDifferences,
  type Expected,
  type MessagePattern,
} from './patterns/message-pattern';
export {
  fitTemplate,
  inferTemplate,
  isHttpName,
  isLooseName,
  matchesOperation,
  withBracedHoles,
  withUpperCaseMethod,
} from './patterns/path-template';
export { clock } from './runtime/clock';
export { entryFile } from './runtime/entry-file';
export { lazy } from './runtime/lazy';
export { loadDependency, loadOutsideSandbox } from './runtime/load-dependency';
export { observations, observe, type MatcherFailed, type MessageRecorded } from './runtime/observations';
export { SeededRandom } from './runtime/seeded-random';
export { TaskQueue } from './runtime/task-queue';
export { Service } from './service';
export type { ServiceOptions, ServiceReadiness, StartedService, StartService } from './service-options';
export { decodeText, encodeText } from './text/decode-text';
export { checkFormatVersion } from './text/format-version';
export { indent } from './text/indent';
export { parseYaml, type ParsedYaml } from './text/parse-yaml';
export { plural } from './text/plural';
export { readYamlFile, type YamlFormat } from './text/read-yaml-file';
export * from './files';
export { schemaProblems } from './text/schema-problems';
export { readLines } from './text/read-lines';
export { readTextFile } from './text/read-text-file';
export { DEFAULT_CONVERSATION, type Correlation } from './trace/conversation-index';
export type { MessageOutline } from './trace/message-outline';
export * from './secrets';
export { toStoredMessage, type StoredMessage } from './trace/stored-message';
export { Trace, type TraceOptions } from './trace/trace';
export { TRACE_FORMAT, TraceFileWriter } from './trace/trace-file-writer';
export { DEFAULT_WAIT, untilTrace, type SettleOptions, type WaitOptions } from './trace/trace-waits';
export { isOurs, newTraceparent, OUR_MARK, startOfIdsNow, traceIdOf } from './trace/traceparent';
export { isAsymmetricMatcher, type AsymmetricMatcher } from './values/asymmetric-matcher';
export { compareDecimals, exactNumber, isDecimalString } from './values/decimal';
export { joinPath, splitPath, valueAt, withValueAt } from './values/field-path';
export { formatValue } from './values/format-value';
export { copyValue } from './values/copy-value';
export { predicateAnswer } from './patterns/predicate-answer';
export {
  getField,
  isDataObject,
  isPlainObject,
  mapFields,
  setField,
  type PlainObject,
} from './values/plain-object';
export { fromStorable, toStorable } from './values/storable';
export { parseXml, XmlSyntaxError } from './xml/parse-xml';
export { isNil, untypedValue } from './xml/untyped-value';
export { escapeAttribute, escapeText, writeXml } from './xml/write-xml';
export {
  attributeOf,
  childElements,
  expandedName,
  mapChildren,
  resolveName,
  resolvePrefix,
  textOf,
  XML_NAMESPACE,
  XSI_NAMESPACE,
  type NamespaceScope,
  type QualifiedName,
  type XmlAttribute,
  type XmlElement,
} from './xml/xml-element';
export {
  findTrace,
  requireWhole,
  traceOf,
  wrongSubject,
  type Assertion,
  type TraceSource,
} from './assertions/assertion';
export { hasMessage, type MessageCount } from './assertions/has-message';
export { hasMessagesInOrder } from './assertions/has-messages-in-order';
export { isValid } from './assertions/is-valid';
export { matchesItem } from './assertions/matches-item';
export { assertOn, decidingMessages, vouchForAbsence } from './assertions/absence';
export {
  closingAssertions,
  collectClosingAssertions,
  noteClosingAssertion,
  noteTestBodyEnded,
  type Breach,
  type ClosingAssertion,
} from './assertions/closing-assertions';
export { noteTestAction, onTestAction } from './runtime/test-actions';
export { asSetUp, setTestHost, testHost, type RunningTest, type TestHost } from './runtime/test-host';
export { Background } from './trace/background';
export { Ending, type Era } from './trace/era';
export { freeInFlight, holdBack, noteServed } from './trace/held-messages';
export { isUndeclaredField, type CallTerms, type EventTerms, type OperationTerms } from './vocabulary/terms';
export type { Vocabulary } from './vocabulary/vocabulary';
export { unknownMethod } from './vocabulary/unknown-method';
export { slipFor } from './vocabulary/slip';
