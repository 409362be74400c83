export { Redactor } from './redactor';
