import { UsageError } from '../errors/errors';
import { formatValue } from '../values/format-value';
import { cannotBeWritten, openDraft } from './draft';

/** Characters in one write. Between two writes, the servers of this process answer. */
const CHUNK = 256 * 1024;

function* inChunks(pieces: Iterable<string>): Generator<string> {
  let chunk = '';
  for (const piece of pieces) {
    chunk += piece;
    if (chunk.length < CHUNK) continue;
    yield chunk;
    chunk = '';
  }
  yield chunk;
}

/**
 * Writes a text, or its pieces as they are made, and puts the file in place whole. After a failure or a kill, the file
 * is as it was. Of several writes at once, one is left.
 */
export async function replaceFile(
  file: string,
  content: string | Iterable<string>,
  { modeIfNew }: { readonly modeIfNew?: number } = {},
): Promise<void> {
  if (typeof file !== 'string' || file === '' || /[\\/]$/.test(file))
    throw new UsageError(`Give the path of the file to write, not ${formatValue(file)}.`);
  try {
    const draft = openDraft(file, modeIfNew);
    try {
      for (const chunk of typeof content === 'string' ? [content] : inChunks(content))
        await draft.write(chunk);
      await draft.flush();
      draft.putInPlace();
    } finally {
      draft.close();
    }
  } catch (error) {
    throw cannotBeWritten(file, error);
  }
}
