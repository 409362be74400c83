export type { ReporterOptions } from '@rehearsal/testing';
export { Reporter as default } from './reporter';
