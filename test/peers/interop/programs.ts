import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';

/** Debian's own, which sees the packages that apt installs. */
export const PYTHON = process.env.PYTHON ?? '/usr/bin/python3';
const JAVA_LIBRARIES = '/usr/share/java';
export const QUICK_JVM = [
  '-XX:TieredStopAtLevel=1',
  '-XX:+UseSerialGC',
  '-Dfile.encoding=UTF-8',
  '-Dstdout.encoding=UTF-8',
];
export const ENVIRONMENT = { ...process.env, no_proxy: '127.0.0.1', PYTHONDONTWRITEBYTECODE: '1' };

export function fixture(name: string): string {
  return path.join(__dirname, 'fixtures', name);
}

export function jaxWsClassPath(...more: string[]): string {
  const jars = readdirSync(JAVA_LIBRARIES).filter((name) => /^jaxws-(rt|api)\.jar$/.test(name));
  if (jars.length === 0) throw new Error("JAX-WS is missing. Install Debian's jaxws.");
  return [...more, ...jars.map((name) => path.join(JAVA_LIBRARIES, name))].join(path.delimiter);
}

/** A folder that lasts until the test file ends. */
export function scratchFolder(): string {
  const folder = mkdtempSync(path.join(tmpdir(), 'interop-'));
  afterAll(() => rmSync(folder, { recursive: true }));
  return folder;
}

/** Gives its standard output. */
export async function run(command: string, ...args: string[]): Promise<string> {
  return (await promisify(execFile)(command, args, { env: ENVIRONMENT, timeout: 240_000 })).stdout;
}

export async function compileJava(classes: string, ...sources: string[]): Promise<void> {
  await run('javac', '-nowarn', '-proc:none', '-cp', jaxWsClassPath(), '-d', classes, ...sources);
}

export interface RunningServer {
  readonly url: string;
  output(): string;
  stop(): Promise<void>;
}

/** Starts a program that prints its loopback URL once it listens. */
export async function serve(command: string, args: string[], env: object = {}): Promise<RunningServer> {
  const child = spawn(command, args, { env: { ...ENVIRONMENT, ...env } });
  const closed = once(child, 'close');
  let output = '';
  const url = await new Promise<string>((resolve, reject) => {
    const watch = (chunk: Buffer): void => {
      output += chunk.toString();
      const found = /(http:\/\/127\.0\.0\.1:\d+)\D/.exec(output)?.[1];
      if (found) resolve(found);
    };
    child.stdout.on('data', watch);
    child.stderr.on('data', watch);
    closed.then(() => reject(new Error(`${command} ended before it listened:\n${output}`)), reject);
  });
  return {
    url,
    output: () => output,
    async stop() {
      child.kill();
      await closed;
    },
  };
}
