export { digestsOf } from '../trace/request-digests';
export { storedAs, storeThrough } from '../trace/stored-message';
export { lineRedactor, redactOutput } from './redact-output';
export { Redactor } from './redactor';
export { REDACTED } from './span';
