import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import {
  clock,
  entryFile,
  formatValue,
  jsonPieces,
  replaceFile,
  standardStreamAt,
  UsageError,
} from '@rehearsal/support';
import { escapeText } from '@rehearsal/xml';
import type { Entry, ReportData } from './report-data';

export const DEFAULT_REPORT_FILE = '.rehearsal/report.html';

function* toHtml(data: ReportData, script: string, style: string): Generator<string> {
  // Should a payload ever be taken for markup, it can still neither run nor fetch anything.
  const hash = createHash('sha256').update(script).digest('base64');
  const policy = `default-src 'none'; script-src 'sha256-${hash}'; style-src 'unsafe-inline'; img-src data:`;
  yield `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>${escapeText(data.title)}</title>
<style>${style}</style>
</head>
<body>
<noscript>This report needs JavaScript. If a CI server shows it with scripts turned off, download it.</noscript>
<script type="application/json" id="report-data">`;
  for (const piece of jsonPieces(data)) yield piece.replaceAll('<', '\\u003c');
  yield `</script>
<script>${script}</script>
</body>
</html>
`;
}

/** Writes the one file, whole or not at all, and resolves to its absolute path. */
export async function saveReport(file: string, title: string, entries: readonly Entry[]): Promise<string> {
  const scriptFile = entryFile('report-page');
  const [script, style] = await Promise.all([
    readFile(scriptFile, 'utf8'),
    readFile(scriptFile.replace(/js$/, 'css'), 'utf8'),
  ]);
  await replaceFile(file, toHtml({ title, time: clock.now(), entries }, script, style));
  return path.resolve(file);
}

/** A slip such as `--out run.jsonl` must not replace a trace. */
export function checkReportFile(file: unknown): string {
  if (typeof file === 'string' && (/\.html?$/i.test(file) || standardStreamAt(file))) return file;
  throw new UsageError(`A report is written to a file ending in .html, not ${formatValue(file)}.`);
}
