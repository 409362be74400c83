export { REDACTED } from './redact-text';
export { Redactor } from './redactor';
