import { open, stat } from 'node:fs/promises';
import path from 'node:path';
import type { Program } from './program';

const JAVA = /^(javaw?|mvn[wd]?|gradlew?|sbt|kotlin|scala|lein|clojure)$/;
/** What they start stands among their arguments. */
const WRAPPERS = /^(sh|bash|dash|zsh|env|cmd|nice|nohup)$/;
/** Go's linker leaves one of these near an end of the file: its build id, or the name of a section. */
const GO_MARKS = ['\xff Go build ID:', '\x04\0\0\0Go\0\0', '.go.buildinfo\0', '__go_buildinfo\0'];
const SAMPLE = 65_536;

function nameOf(word: string): string {
  return path.basename(word).replace(/\.(exe|cmd|bat)$/i, '');
}

/** Undefined if it is no file that can be read. */
async function endsOf(file: string): Promise<string | undefined> {
  try {
    const found = await stat(file);
    if (!found.isFile()) return undefined;
    const { size } = found;
    const handle = await open(file);
    const bytes = Buffer.alloc(2 * SAMPLE);
    const reads = [0, Math.max(0, size - SAMPLE)].map((at, index) =>
      handle.read(bytes, index * SAMPLE, SAMPLE, at),
    );
    await Promise.all(reads).finally(() => handle.close());
    return bytes.toString('latin1');
  } catch {
    return undefined;
  }
}

async function isBuiltByGo(word: string, { env, cwd = '' }: Program): Promise<boolean> {
  const folders = /[\\/]/.test(word) ? [''] : (env.PATH ?? env.Path ?? '').split(path.delimiter);
  for (const folder of folders) {
    const file = path.resolve(cwd, folder, word);
    const ends = (await endsOf(file)) ?? (await endsOf(`${file}.exe`));
    if (ends !== undefined) return GO_MARKS.some((mark) => ends.includes(mark));
  }
  return false;
}

/** The runtimes that may dial `localhost` past every setting, as far as the command shows them. */
export async function runtimeOf(program: Program): Promise<'Go' | 'Java' | undefined> {
  const [first = '', ...rest] = program.command;
  const inner = WRAPPERS.test(nameOf(first))
    ? rest.flatMap((word) => [word, ...word.split(/[\s;&|()"']+/)])
    : [];
  const words = [...new Set([first, ...inner])];
  if (words.some((word) => JAVA.test(nameOf(word)))) return 'Java';
  for (const word of words) if (nameOf(word) === 'go' || (await isBuiltByGo(word, program))) return 'Go';
  return undefined;
}
