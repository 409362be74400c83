import { execFile } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { gunzipSync } from 'node:zlib';
import type {
  Entry,
  EntryDetail,
  MessageView,
  ReportData,
} from '../../../packages/surface/report/src/report-data';

export const ROOT = path.resolve(__dirname, '../../..');

export type ReadEntry = Omit<Entry, 'packed'> & EntryDetail;

/** A folder that is removed after the tests of this file. */
export function useFolder(): string {
  const folder = mkdtempSync(path.join(tmpdir(), 'report-test-'));
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Runs node to its end, whatever its exit code. */
export function runNode(
  args: readonly string[],
  cwd: string,
): Promise<{ code: unknown; stdout: string; stderr: string }> {
  return new Promise((resolve) => {
    execFile(process.execPath, args, { cwd, timeout: 240_000, maxBuffer: 2 ** 26 }, (error, stdout, stderr) =>
      resolve({ code: error ? error.code : 0, stdout, stderr }),
    );
  });
}

/** Runs folders of fixtures in a jest with the reporter, and gives what it printed. */
export async function runReported(
  folders: readonly string[],
  outputFile: string,
  ...more: string[]
): Promise<string> {
  const config = {
    rootDir: ROOT,
    roots: folders.map((folder) => path.join(__dirname, 'fixtures', folder)),
    reporters: ['default', ['choreo-rehearsal/reporter', { outputFile, title: 'Future Market' }]],
    testTimeout: 120_000,
    transform: { '\\.ts$': ['@swc/jest', { jsc: { target: 'es2022', parser: { syntax: 'typescript' } } }] },
  };
  const jest = path.join(ROOT, 'node_modules/jest/bin/jest.js');
  return (await runNode([jest, '--config', JSON.stringify(config), ...more], ROOT)).stderr;
}

/** All that a report holds, unpacked. */
export function readReport(file: string): ReadEntry[] {
  const json = /id="report-data">(.*)<\/script>/.exec(readFileSync(file, 'utf8'))?.[1] ?? '';
  return (JSON.parse(json) as ReportData).entries.map(({ packed, ...entry }) => ({
    ...entry,
    ...(packed && (JSON.parse(gunzipSync(Buffer.from(packed, 'base64')).toString()) as EntryDetail)),
  }));
}

/** `shop -> store getPrice`, and its mark's level if it has one. */
export function lineOf({ from, to, label, mark }: MessageView): string {
  return `${from} -> ${to.join(', ')} ${label}${mark ? ` (${mark.level})` : ''}`;
}
