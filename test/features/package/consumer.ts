import { execFile } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';

export const ROOT = path.resolve(__dirname, '../../..');

/** An install from git builds the package, which takes minutes on a busy machine. */
export const LONGEST_RUN = 900_000;

export type Manager = 'npm' | 'pnpm';

/** Of the repository's programs, only pnpm is on the consumer's path. */
const PNPM = path.join(ROOT, 'node_modules/pnpm/bin/pnpm.cjs');

/** A project of a user's, outside the repository. */
export class Consumer {
  readonly #home = mkdtempSync(path.join(tmpdir(), 'consumer-'));
  readonly folder = path.join(this.#home, 'project');

  constructor(
    readonly manager: Manager = 'npm',
    manifest: object = {},
  ) {
    this.write('package.json', JSON.stringify({ name: 'consumer', private: true, ...manifest }));
    writeFileSync(path.join(this.#home, 'pnpm'), `#!/bin/sh\nexec node "${PNPM}" "$@"\n`, { mode: 0o755 });
  }

  pathOf(name: string): string {
    return path.join(this.folder, name);
  }

  has(name: string): boolean {
    return existsSync(this.pathOf(name));
  }

  read(name: string): string {
    return readFileSync(this.pathOf(name), 'utf8');
  }

  write(name: string, text: string): void {
    mkdirSync(path.dirname(this.pathOf(name)), { recursive: true });
    writeFileSync(this.pathOf(name), text);
  }

  /** Fails unless that changes the file. */
  edit(name: string, change: (text: string) => string): void {
    const text = this.read(name);
    expect(change(text)).not.toBe(text);
    this.write(name, change(text));
  }

  /** Copies a folder, of the repository unless its path is absolute. */
  copy(folder: string, to = folder): void {
    cpSync(path.resolve(ROOT, folder), this.pathOf(to), { recursive: true });
  }

  /** Runs a line in a shell, as a user would paste it, and gives all that it printed. */
  attempt(line: string, settings: NodeJS.ProcessEnv = {}): Promise<{ code: unknown; output: string }> {
    // What `npm run` and jest say about this repository must not reach the other project.
    const inherited = Object.entries(process.env).filter(
      ([name]) =>
        !/^(npm_(package|lifecycle|config_(local_prefix|user_agent))|JEST_|NODE_(ENV|PATH)$)/.test(name),
    );
    const programs = (process.env.PATH ?? '').split(path.delimiter).filter((one) => !one.endsWith('.bin'));
    const env = {
      ...Object.fromEntries(inherited),
      PATH: [this.#home, ...programs].join(path.delimiter),
      NO_COLOR: '1',
      npm_config_update_notifier: 'false',
      npm_config_audit: 'false',
      npm_config_fund: 'false',
      npm_config_prefer_offline: 'true',
      // npx must not fetch a program that the project lacks.
      npm_config_yes: 'false',
      ...settings,
    };
    const options = { cwd: this.folder, env, timeout: LONGEST_RUN, maxBuffer: 2 ** 26 };
    return new Promise((resolve) => {
      execFile('sh', ['-c', line], options, (error, stdout, stderr) =>
        resolve({ code: error ? (error.code ?? error.signal) : 0, output: stdout + stderr }),
      ).stdin?.end();
    });
  }

  /** The same, but throws unless it ends by itself, with success. */
  async run(line: string, settings?: NodeJS.ProcessEnv): Promise<string> {
    const { code, output } = await this.attempt(line, settings);
    if (code !== 0) throw new Error(`${line} ended with ${String(code)}:\n${output}`);
    return output;
  }

  /** Runs a program that is installed here. */
  exec(line: string): Promise<string> {
    return this.run(`${this.manager === 'npm' ? 'npx' : 'pnpm exec'} ${line}`);
  }

  install(packages: readonly string[], settings?: NodeJS.ProcessEnv): Promise<string> {
    const words = packages.map((one) => `'${one}'`).join(' ');
    return this.run(`${this.manager} add --save-dev ${words}`, settings);
  }

  remove(): void {
    rmSync(this.#home, { recursive: true, force: true });
  }
}
