import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdtempSync, readFileSync, renameSync } from 'node:fs';
import path from 'node:path';

const HOME = path.resolve(process.env.KAFKA ?? path.join(__dirname, '../../../../.rehearsal/kafka'));
export const FIXTURES = path.join(__dirname, '../fixtures');

/** What a short-lived JVM starts quickest with. */
export const QUICK_START = ['-XX:TieredStopAtLevel=1', '-XX:+UseSerialGC'];

export function installed(name: string): string {
  const file = path.join(HOME, name);
  if (existsSync(file)) return file;
  throw new Error(`${file} is missing. Run .ci/install-kafka, or set KAFKA to the folder that it filled.`);
}

/** The command that runs a class of the fixtures. It is compiled once for each version of its source. */
export function java(name: string, flags: readonly string[] = QUICK_START): string[] {
  const jars = path.join(installed('libs'), '*');
  const source = path.join(FIXTURES, `${name}.java`);
  const digest = createHash('sha256').update(readFileSync(source)).digest('hex').slice(0, 12);
  const classes = path.join(HOME, `${name}-${digest}`);
  if (!existsSync(classes)) {
    const draft = mkdtempSync(`${classes}-`);
    execFileSync('javac', [
      ...QUICK_START.map((flag) => `-J${flag}`),
      '-proc:none',
      '-cp',
      jars,
      '-d',
      draft,
      source,
    ]);
    try {
      renameSync(draft, classes);
    } catch (error) {
      // Another worker may have been quicker.
      if (!existsSync(classes)) throw error;
    }
  }
  const quiet = '-Dorg.slf4j.simpleLogger.defaultLogLevel=warn';
  return ['java', ...flags, quiet, '-cp', [classes, jars].join(path.delimiter), name];
}
