export { toMermaid, writeReport, type ReportContent } from '@rehearsal/report';
