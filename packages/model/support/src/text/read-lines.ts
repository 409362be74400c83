import { open, type FileHandle } from 'node:fs/promises';
import { decodeText } from './decode-text';
import { decodingFile, readTextFile } from './read-text-file';

/** Streams a file that starts as ours do, since it may be larger than the longest string; reads any other whole. */
async function linesOf(file: string): Promise<Iterable<string> | AsyncIterable<string>> {
  const handle = await open(file).catch(() => undefined);
  const start = await handle?.read(Buffer.alloc(2), 0, 2, 0).catch(() => undefined);
  if (handle && start?.buffer.toString('latin1') === '{"') return streamLines(file, handle);
  await handle?.close();
  return (await readTextFile(file, 'json')).split(/\r\n|\r|\n/);
}

async function* streamLines(file: string, handle: FileHandle): AsyncGenerator<string> {
  let number = 0;
  try {
    // Split as bytes: Node would pass what is not UTF-8, and newer Node would also split at U+2028.
    for await (const line of handle.readLines({ start: 0, autoClose: false, encoding: 'latin1' })) {
      const bytes = Buffer.from(line, 'latin1');
      number += 1;
      // A crash cuts a line within a character, or fills it with zeros. That is no JSON, as its reader will say.
      const isDamaged = (bytes.at(-1) ?? 0) > 0x7f || bytes[0] === 0 || bytes[1] === 0;
      yield isDamaged
        ? bytes.toString()
        : decodingFile(file, () => decodeText(bytes, 'json', undefined, number));
    }
  } finally {
    await handle.close();
  }
}

/** The lines of a JSON Lines file, numbered from 1. */
export async function* readLines(file: string): AsyncGenerator<{ text: string; line: number }> {
  let line = 0;
  for await (const text of await linesOf(file)) yield { text, line: ++line };
}
