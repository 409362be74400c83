import { spawnSync } from 'node:child_process';
import { cpSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { samplesOf } from '../docs/samples';

export const ROOT = path.resolve(__dirname, '../../..');

/** An install from git builds the package, which takes minutes on a busy machine. */
const LONGEST_RUN = 900_000;

/** An empty project of a user's, outside the repository. */
export class Consumer {
  readonly folder = mkdtempSync(path.join(tmpdir(), 'consumer-'));

  constructor() {
    this.write('package.json', JSON.stringify({ name: 'consumer', private: true }));
  }

  write(name: string, text: string): void {
    writeFileSync(path.join(this.folder, name), text);
  }

  /** Copies a folder of the repository to the same place here. */
  copy(folder: string): void {
    cpSync(path.join(ROOT, folder), path.join(this.folder, folder), { recursive: true });
  }

  /** Gives all that the program printed. Throws unless it ends by itself, with success. */
  run(program: string, args: readonly string[], cwd = this.folder): string {
    // What `npm run` and jest say about this repository must not reach the other project.
    const inherited = Object.entries(process.env).filter(
      ([name]) => !/^(npm_(package|lifecycle|config_local_prefix)|JEST_|NODE_(ENV|PATH)$)/.test(name),
    );
    const env = { ...Object.fromEntries(inherited), NO_COLOR: '1', npm_config_update_notifier: 'false' };
    const { status, stdout, stderr, error } = spawnSync(program, args, {
      cwd,
      env,
      encoding: 'utf8',
      timeout: LONGEST_RUN,
    });
    if (status === 0) return stdout + stderr;
    throw new Error(`${program} ${args.join(' ')} failed: ${error?.message ?? ''}\n${stdout}${stderr}`);
  }

  /** Runs a program that is installed here. */
  exec(...args: string[]): string {
    return this.run('npm', ['exec', '--no', '--', ...args]);
  }

  remove(): void {
    rmSync(this.folder, { recursive: true, force: true });
  }
}

/** A sample of the manual that is also plain JavaScript. */
export function manualTest(): string {
  const sample = samplesOf('docs/guides/assert-on-messages.md').at(-1);
  if (sample === undefined) throw new Error('The guide has no sample.');
  return sample.code;
}
