export { RunRecord, type FileOutcome, type TestOutcome } from './gathering/run-record';
export { Spool, type SpooledTest, type SpoolSettings, type TestPlace } from './gathering/spool';
export { DEFAULT_MESSAGE_LIMIT } from './gathering/to-detail';
export type { Observation } from './observation';
export { checkReportFile, DEFAULT_REPORT_FILE, saveReport } from './save-report';
export { toMermaid } from './to-mermaid';
export { writeReport, type ReportContent } from './write-report';
