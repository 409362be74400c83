import { existsSync } from 'node:fs';
import path from 'node:path';
import { mainCommandOf, type Container } from './container';
import type { Discretion } from './discretion';

/** Programs that run source as it lies in a checkout. */
const RUNNER =
  /^(node|nodemon|npm|npx|yarn|pnpm|bun|deno|python[\d.]*|uv|poetry|flask|fastapi|gunicorn|uvicorn|uwsgi|celery|ruby|bundle|rails|php|go|cargo|java|dotnet|mvn|\.\/mvnw|\.\/gradlew)$/;
const FILE = /^[\w./-]+\.([cm]?[jt]s|py|rb|php|go|java|jar|dll|ini|json|toml|ya?ml|ru)$/;
const FLAG = /^--?[a-z][\w.-]*$/i;
const PLACE = /^(0\.0\.0\.0|127\.0\.0\.1|localhost|\[::\])?(:\d+)?$/;
const NAME = /^[a-z][a-z_.:-]*$/;
const NAMING_FLAGS = ['-m', '-A', '--app', '-l', '--loglevel', '--log-level', '--bin', '--workspace'];
const LEADING_WORDS = 3;

export interface SourceCommand {
  readonly words: readonly string[];
  readonly folder: string;
}

/** Any other word could be a password, whatever it looks like. */
function isPlain(word: string, index: number, words: readonly string[], port: number | undefined): boolean {
  const [, flag, value = word] = /^(--[\w.-]+)=(.*)$/.exec(word) ?? [];
  const before = flag ?? words[index - 1] ?? '';
  if (index === 0 || FLAG.test(word) || FILE.test(value) || PLACE.test(value)) return true;
  if (/^\d{1,3}$|^\.$/.test(value) || value === String(port)) return true;
  if (/^[a-z_.]+:(app|application|server|api)$|^(runserver|run|serve|server|start|worker)$/.test(value))
    return true;
  return (
    NAME.test(value) &&
    (FLAG.test(before) ? NAMING_FLAGS.includes(before) : index < LEADING_WORDS && !FILE.test(before))
  );
}

/** The folders on this machine that may be the container's working folder. */
function foldersOf({ service, dockerfile }: Container): string[] {
  const inside = service.workingDir ?? dockerfile?.workingDir ?? '';
  const bound = service.volumes
    .filter(({ type, target }) => type === 'bind' && `${inside}/`.startsWith(`${target}/`))
    .map(({ source = '', target }) => path.join(source, inside.slice(target.length)));
  const { build } = service;
  const built =
    build && dockerfile ? [path.dirname(path.resolve(build.context, build.dockerfile)), build.context] : [];
  return [...bound, ...built];
}

/** The command that would run a container's program from source, if all that it names is there. */
export function sourceCommandOf(
  container: Container,
  port: number | undefined,
  discretion: Discretion,
): SourceCommand | undefined {
  const words = mainCommandOf(container);
  const [program = ''] = words;
  if (!RUNNER.test(program) || words.length < 2 || words.some((word) => word.startsWith('/')))
    return undefined;
  if (!words.every((word, index) => isPlain(word, index, words, port)) || !discretion.allows(words.join(' ')))
    return undefined;
  const needed = [
    ...words.filter((word) => FILE.test(word)),
    /^(npm|npx|yarn|pnpm)$/.test(program) ? 'package.json' : '.',
  ];
  const folder = foldersOf(container).find((one) => needed.every((file) => existsSync(path.join(one, file))));
  return folder === undefined ? undefined : { words, folder };
}
