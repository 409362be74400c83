import { open } from 'node:fs/promises';
import { readTextFile } from './read-text-file';

/** Streams a UTF-8 file, which may be larger than the longest string; reads any other whole. */
async function linesOf(file: string): Promise<Iterable<string> | AsyncIterable<string>> {
  const handle = await open(file).catch(() => undefined);
  const start = await handle?.read(Buffer.alloc(2), 0, 2, 0).catch(() => undefined);
  if (handle && start?.buffer.toString('latin1') === '{"') return streamLines(handle);
  await handle?.close();
  return (await readTextFile(file)).split(/\r\n|\r|\n/);
}

async function* streamLines(handle: Awaited<ReturnType<typeof open>>): AsyncGenerator<string> {
  try {
    yield* handle.readLines({ start: 0, autoClose: false });
  } finally {
    await handle.close();
  }
}

/** The lines of a JSON Lines file, numbered from 1. */
export async function* readLines(file: string): AsyncGenerator<{ text: string; line: number }> {
  let line = 0;
  for await (const text of await linesOf(file)) yield { text, line: ++line };
}
