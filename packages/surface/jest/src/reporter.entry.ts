export { Reporter as default, type ReporterOptions } from './reporting/reporter';
