import { isPlainObject, joinPath, REDACTED, toStorable } from '@rehearsal/support';
import type { Message } from '../messages/message';
import { digestOf } from '../secrets/redactor';
import { storedAs, toStoredMessage, type StoredMessage } from './stored-message';

/** Redaction keeps the order of fields, while it may change their names. */
function* hiddenIn(shown: unknown, real: unknown, path: string): Generator<[string, string]> {
  if (typeof shown === 'string' && shown.includes(REDACTED) && shown !== real)
    yield [path, digestOf(JSON.stringify(real) ?? '')];
  if (!isPlainObject(shown) && !Array.isArray(shown)) return;
  const originals = Object.entries(real ?? {});
  for (const [place, [name, field]] of Object.entries(shown).entries()) {
    const [realName, realField] = originals[place] ?? [];
    yield* hiddenIn(name, realName, `${joinPath(path, name)}.name`);
    yield* hiddenIn(field, realField, joinPath(path, name));
  }
}

/** For each hidden value of a request, a digest by its path. Replay must know whether two requests were the same. */
export function digestsOf(request: Message, stored?: StoredMessage): StoredMessage['digests'] {
  if (request.kind !== 'request') return undefined;
  const loaded = storedAs(request);
  const partsOf = ({ operation, path, query, body }: StoredMessage | Message): object => ({
    ...{ operation, path, query },
    body: body?.value,
  });
  const shown = partsOf(stored ?? toStoredMessage(request));
  const digests = [...hiddenIn(shown, toStorable(partsOf(request)), '')];
  return digests.length === 0 ? loaded?.digests : { ...Object.fromEntries(digests), ...loaded?.digests };
}
