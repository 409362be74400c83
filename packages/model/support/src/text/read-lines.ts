import { open } from 'node:fs/promises';
import { decodeText } from './decode-text';
import { readTextFile } from './read-text-file';

/** Streams a file that starts as ours do, since it may be larger than the longest string; reads any other whole. */
async function linesOf(file: string): Promise<Iterable<string> | AsyncIterable<string>> {
  const handle = await open(file).catch(() => undefined);
  const start = await handle?.read(Buffer.alloc(2), 0, 2, 0).catch(() => undefined);
  if (handle && start?.buffer.toString('latin1') === '{"') return streamLines(handle);
  await handle?.close();
  return (await readTextFile(file)).split(/\r\n|\r|\n/);
}

async function* streamLines(handle: Awaited<ReturnType<typeof open>>): AsyncGenerator<string> {
  try {
    // Split as bytes: a line may be in another charset, and newer Node would also split at U+2028.
    for await (const line of handle.readLines({ start: 0, autoClose: false, encoding: 'latin1' }))
      yield decodeText(Buffer.from(line, 'latin1'));
  } finally {
    await handle.close();
  }
}

/** The lines of a JSON Lines file, numbered from 1. */
export async function* readLines(file: string): AsyncGenerator<{ text: string; line: number }> {
  let line = 0;
  for await (const text of await linesOf(file)) yield { text, line: ++line };
}
