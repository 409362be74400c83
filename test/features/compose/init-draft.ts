import { readFileSync } from 'node:fs';
import path from 'node:path';
import { Choreography } from 'choreo-rehearsal';
import { parse } from 'yaml';
import { ROOT, runNode } from '../report/reported-run';

type Section = Record<string, Record<string, unknown> | null>;

export interface Draft {
  readonly stdout: string;
  readonly text: string;
  readonly test: string;
  readonly descriptor: {
    compose: unknown;
    roles: Section;
    services?: Section;
    dependencies?: Section;
    brokers?: Section;
  };
}

export function init(folder: string, ...words: string[]): ReturnType<typeof runNode> {
  return runNode([path.join(ROOT, 'dist/rehearsal.js'), 'init', ...words], folder);
}

/** Runs `init`, and fails unless its descriptor loads. */
export async function draft(folder: string, ...words: string[]): Promise<Draft> {
  const { code, stdout, stderr } = await init(folder, ...words);
  expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
  const file = path.join(folder, 'choreography.yaml');
  await Choreography.load(file);
  const text = readFileSync(file, 'utf8');
  const test = readFileSync(path.join(folder, 'test/choreography.test.js'), 'utf8');
  return { stdout, text, test, descriptor: parse(text) as Draft['descriptor'] };
}

/** The `key` of each entry in a section. */
export function each(section: Section | undefined, key: string): Record<string, unknown> {
  return Object.fromEntries(
    Object.entries(section ?? {}).map(([name, entry]) => [name, entry?.[key] ?? null]),
  );
}
