import { open, stat } from 'node:fs/promises';
import path from 'node:path';
import type { Program } from './program';

/**
 * `preloaded` is Node or Python, whose every connection is led, and `stripped` is one of those whose command drops the
 * preload. Of that and of `other`, only what takes the proxy is led. `addon` is Node as a broker sees it, if its
 * client of the broker is written in C.
 */
export type Runtime = 'Java' | 'Go' | 'other' | 'preloaded' | 'stripped' | 'addon';

/** Where a command starts several, the first of these counts. */
const NAMES: readonly (readonly [Runtime, RegExp])[] = [
  ['Java', /^(javaw?|mvn[wd]?|gradlew?|sbt|kotlin|scala|lein|clojure)$/],
  ['Go', /^go$/],
  ['other', /^(ruby|bundle|rails|rackup|puma|php|dotnet|cargo|mix|elixir|erl|perl|deno|bun)[\d.]*$/],
  ['preloaded', /^(node|nodejs|npm|npx|yarn|pnpm|tsx|ts-node|nodemon|nest|next)$/],
  ['preloaded', /^(python|pypy|uv|poetry|pipenv|flask|uvicorn|gunicorn|celery)[\d.]*$/],
];
export const STRIPPED =
  "drops the run's preload, by setting NODE_OPTIONS or PYTHONPATH anew or by an option such as python -I";
export const ADDON = 'depends on an addon with librdkafka, which dials in C';
const KAFKA_ADDONS = /"(node-rdkafka|@confluentinc\/kafka-javascript)"\s*:/;
const PACKAGE_MANAGERS = /^(npm|yarn|pnpm)$/;
/** What they start stands among their arguments. */
const WRAPPERS = /^(sh|bash|dash|zsh|env|cmd|nice|nohup|timeout|setsid|stdbuf)$/;
/** Go's linker leaves one of these near an end of the file: its build id, or the name of a section. */
const GO_MARKS = ['\xff Go build ID:', '\x04\0\0\0Go\0\0', '.go.buildinfo\0', '__go_buildinfo\0'];
const COMMENTS = /(^|\s)#.*|\b(echo|printf)\b[^;&|\n]*/g;
const SAMPLE = 65_536;

function nameOf(word: string): string {
  return path.basename(word).replace(/\.(exe|cmd|bat)$/i, '');
}

function wordsOf(script: string): string[] {
  return script.replace(COMMENTS, ' ').split(/[\s;&|()"'`]+/);
}

/** Undefined if it is no file that can be read. */
async function endsOf(file: string): Promise<string | undefined> {
  try {
    const found = await stat(file);
    if (!found.isFile()) return undefined;
    const { size } = found;
    const handle = await open(file);
    const bytes = Buffer.alloc(Math.min(size, 2 * SAMPLE));
    const reads = (size > bytes.length ? [0, size - SAMPLE] : [0]).map((at, index) =>
      handle.read(bytes, index * SAMPLE, bytes.length - index * SAMPLE, at),
    );
    await Promise.all(reads).finally(() => handle.close());
    return bytes.toString('latin1');
  } catch {
    return undefined;
  }
}

async function contentOf(word: string, { env, cwd = '' }: Program): Promise<string | undefined> {
  const onPath = /[\\/]/.test(word) ? [] : (env.PATH ?? env.Path ?? '').split(path.delimiter);
  for (const folder of ['', ...onPath]) {
    const file = path.resolve(cwd, folder, word);
    const ends = (await endsOf(file)) ?? (await endsOf(`${file}.exe`));
    if (ends !== undefined) return ends;
  }
  return undefined;
}

async function packageScripts(names: readonly string[], { cwd = '' }: Program): Promise<string[]> {
  try {
    const text = (await endsOf(path.resolve(cwd, 'package.json'))) ?? '';
    const { scripts } = JSON.parse(text.slice(text.indexOf('{'))) as { scripts: Record<string, unknown> };
    return names.map((name) => scripts[name]).filter((script) => typeof script === 'string');
  } catch {
    return [];
  }
}

/** The part of a script that may name what it starts. Only a shell's is read past its first line. */
function startedBy(script: string, word: string): string {
  const interpreter = /^#!(.*)/.exec(script)?.[1]?.trim().split(/\s+/) ?? [];
  const isShell = interpreter.some((one) => nameOf(one).endsWith('sh')) || word.endsWith('.sh');
  return isShell ? script : interpreter.join(' ');
}

function dropsPreload(script: string): boolean {
  const settings = script
    .replace(COMMENTS, ' ')
    .matchAll(/\b(NODE_OPTIONS|PYTHONPATH)=((?:"[^"]*"|'[^']*'|[^\s"'])*)/g);
  return (
    [...settings].some(([, name = '', value = '']) => !value.includes(name)) ||
    /\bpython[\d.]*( +-[A-Za-z]+)*? +-[BOqsu]*[IES]|\benv +-i\b/.test(script.replace(COMMENTS, ' '))
  );
}

export async function hasKafkaAddon({ cwd = '' }: Program): Promise<boolean> {
  return KAFKA_ADDONS.test((await endsOf(path.resolve(cwd, 'package.json'))) ?? '');
}

/** As far as the command shows it, and the scripts that it names. */
export async function runtimeOf(program: Program): Promise<Runtime> {
  const [first = '', ...rest] = program.command;
  const inner = WRAPPERS.test(nameOf(first)) ? rest.flatMap((word) => [word, ...wordsOf(word)]) : [];
  const words = new Set([first, ...inner]);
  const found = new Set<Runtime>();
  let isStripped = dropsPreload(program.command.join(' '));
  for (const word of words) {
    const [named] = NAMES.find(([, pattern]) => pattern.test(nameOf(word))) ?? [];
    const content = named || word === '' ? '' : ((await contentOf(word, program)) ?? '');
    const runtime = GO_MARKS.some((mark) => content.includes(mark)) ? 'Go' : named;
    if (runtime) found.add(runtime);
    // The system's own scripts, such as ldd, name much that they never start.
    const isOwn = word === first || /[\\/]|\.sh$/.test(word);
    const more = PACKAGE_MANAGERS.test(nameOf(word))
      ? (await packageScripts([...rest, ...words], program)).join('\n')
      : startedBy(isOwn ? content : '', word);
    for (const one of wordsOf(more)) words.add(one);
    isStripped ||= dropsPreload(more);
  }
  const [runtime = 'other'] = NAMES.find(([one]) => found.has(one)) ?? [];
  return runtime === 'preloaded' && isStripped ? 'stripped' : runtime;
}
