import './runtime/disposal-symbols';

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
export { cannotBeWritten, openDraft, type Draft } from './files/draft';
export { jsonLines, jsonPieces } from './files/json-pieces';
export { replaceFile } from './files/replace-file';
export { standardStreamAt } from './files/standard-stream';
export { makeTemporaryFolder } from './files/temporary-folder';
export { clock } from './runtime/clock';
export { entryFile } from './runtime/entry-file';
export { lazy } from './runtime/lazy';
export { areLibrariesTimersFaked } from './runtime/faked-timers';
export { loadDependency, loadOutsideSandbox } from './runtime/load-dependency';
export { SeededRandom } from './runtime/seeded-random';
export { startWorker } from './runtime/start-worker';
export { TaskQueue } from './runtime/task-queue';
export { findSecrets, type Search } from './secrets/find-secrets';
export { redactError, reword } from './secrets/redact-error';
export { redactBytes, redactText } from './secrets/redact-text';
export { fieldOf, namedSteps, SecretFields, TOP, type FieldPlace } from './secrets/secret-fields';
export { basicPassword } from './secrets/secret-forms';
export { isDescriptive, isWhole, secrecyOfName } from './secrets/secret-names';
export { cover, merged, REDACTED, type Span } from './secrets/span';
export { unescape } from './secrets/unescape';
export { ValueIndex } from './secrets/value-index';
export { isRemark, looksLikeValue, looksSecret } from './secrets/value-looks';
export { reachOf } from './secrets/value-reach';
export { composeAdvice, isComposeContent, isComposeText } from './text/compose-advice';
export { decodeText, EncodingError } from './text/decode-text';
export { encodeText } from './text/encode-text';
export { escapeRegExp } from './text/escape-regexp';
export { checkFormatVersion } from './text/format-version';
export { indent } from './text/indent';
export { parseYaml, type ParsedYaml } from './text/parse-yaml';
export { plural } from './text/plural';
export { readLines } from './text/read-lines';
export { decodingFile, readFileBytes, readTextFile } from './text/read-text-file';
export { readYamlFile } from './text/read-yaml-file';
export { searchableText } from './text/searchable-text';
export type { TextFormat } from './text/stated-encoding';
export { tryJson } from './text/try-json';
export { isAsymmetricMatcher, type AsymmetricMatcher } from './values/asymmetric-matcher';
export { copyValue } from './values/copy-value';
export { compareDecimals, exactNumber, isDecimalString } from './values/decimal';
export { joinPath, splitPath, valueAt, withValueAt } from './values/field-path';
export { formatValue } from './values/format-value';
export {
  getField,
  isDataObject,
  isPlainObject,
  mapFields,
  setField,
  type PlainObject,
} from './values/plain-object';
export { fromStorable, toStorable } from './values/storable';
export { asResult, type FactsOf, type Result } from './result';
export { DONE, type Done } from './runtime/done';
