import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';

/** The package as a plain Node script loads it. */
export const MAIN = path.join(__dirname, '../../../dist/main.js');

/** A user's folder with these files, whose name a shell would misread. It goes when the tests have ended. */
export function projectWith(files: Readonly<Record<string, string>>): string {
  const folder = mkdtempSync(path.join(tmpdir(), 'my project (1) '));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    writeFileSync(path.join(folder, name), text, { mode: 0o755 });
  }
  afterAll(() => rmSync(folder, { recursive: true, maxRetries: 10 }));
  return folder;
}
