import { digestsOf, Redactor, type Message } from '@rehearsal/core';
import { holdsRedacted } from '@rehearsal/shapes';
import { isPlainObject, joinPath, mapFields, toStorable } from '@rehearsal/support';
import { blankedAt, filledFrom, openPlaces } from './request-template';

/** What a request means: the same in any prefixes, order of keys, charset or SOAP version. */
type Meaning = Readonly<Record<string, unknown>>;

/** The replies to one request, in the order in which they came. */
export interface RecordedCall {
  readonly meaning: Meaning;
  readonly replies: Message[];
  undecidedBy?: readonly string[];
}

/** The templates that have their markers in the same places, by what they say elsewhere. */
interface Family {
  readonly places: ReturnType<typeof openPlaces>;
  readonly members: Map<string, RecordedCall[]>;
}

function sortKeys(_: string, value: unknown): unknown {
  if (!isPlainObject(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([one], [other]) => (one < other ? -1 : 1)));
}

export function keyOf(value: unknown): string {
  return JSON.stringify(toStorable(value), sortKeys);
}

function entryOf<Value>(map: Map<string, Value>, key: string, make: () => Value): Value {
  if (!map.has(key)) map.set(key, make());
  return map.get(key) as Value;
}

/** Finds the recorded replies to a request: those to the same one, or else to one that differs only in its secrets. */
export class RecordedCalls {
  readonly #calls = new Map<string, RecordedCall>();
  readonly #families = new Map<string, Family>();
  readonly #secrets = new Redactor();
  readonly #ignoring: Redactor;

  /** @param ignore Fields that may differ, such as a timestamp. */
  constructor(replies: readonly Message[], ignore: readonly string[]) {
    this.#ignoring = new Redactor(ignore);
    for (const reply of replies) {
      const meaning = this.meaningOf(reply.opener);
      const template = this.templateOf(reply.opener);
      for (const [key, one] of new Map([meaning, template].map((each) => [keyOf(each), each])))
        entryOf(this.#calls, key, () => this.#newCall(one)).replies.push(reply);
    }
  }

  meaningOf({
    operation,
    path,
    query,
    body,
  }: Pick<Message, 'operation' | 'body'> & Partial<Pick<Message, 'path' | 'query'>>): Meaning {
    const parts = { path, query, body: body?.value };
    const heeded = this.#ignoring.paths.length === 0 ? parts : (this.#withoutIgnored(parts, '') as Meaning);
    // Apart, so that a marker stands for one segment of a path.
    return { operation: operation?.split('/'), ...heeded };
  }

  /** A live trace still has its secrets, and must match as its file would. */
  templateOf(request: Message): Meaning {
    const { operation, ...parts } = this.meaningOf(request);
    return { operation, ...(this.#secrets.value(parts) as Meaning) };
  }

  find(request: Message): RecordedCall | undefined {
    const asked = this.meaningOf(request);
    const key = keyOf(asked);
    const same = this.#calls.get(key);
    if (same) return same;
    const fitting = [...this.#families.values()]
      .flatMap(({ places, members }) => members.get(keyOf(blankedAt(places, asked))) ?? [])
      .filter(({ meaning }) => keyOf(filledFrom(meaning, asked)) === key);
    const markers = ({ meaning }: RecordedCall): number => openPlaces(meaning).length;
    return fitting.sort((one, other) => markers(one) - markers(other))[0];
  }

  /** The hidden fields in which the requests of a call differed, if its replies differ too, so that any would be a guess. */
  undecidedBy(call: RecordedCall): readonly string[] {
    return (call.undecidedBy ??= holdsRedacted(call.meaning) ? this.#differingSecrets(call.replies) : []);
  }

  #differingSecrets(replies: readonly Message[]): string[] {
    const said = replies.map(({ status, body, redactor }) =>
      keyOf([status, redactor.value(body?.value, 'body')]),
    );
    if (new Set(said).size < 2) return [];
    const [first = {}, ...others] = replies.map(({ opener }) => digestsOf(opener) ?? {});
    return Object.keys(first).filter(
      (path) => !this.#ignoring.names(path) && others.some((other) => other[path] !== first[path]),
    );
  }

  #newCall(meaning: Meaning): RecordedCall {
    const call = { meaning, replies: [] };
    if (!holdsRedacted(meaning)) return call;
    const places = openPlaces(meaning);
    const { members } = entryOf<Family>(this.#families, keyOf(places), () => ({
      places,
      members: new Map(),
    }));
    entryOf(members, keyOf(blankedAt(places, meaning)), () => []).push(call);
    return call;
  }

  #withoutIgnored(value: unknown, path: string): unknown {
    if (Array.isArray(value)) return value.map((entry) => this.#withoutIgnored(entry, path));
    if (!isPlainObject(value)) return value;
    return mapFields(value, (field, name) => {
      const inner = joinPath(path, name);
      return this.#ignoring.names(inner) ? undefined : this.#withoutIgnored(field, inner);
    });
  }
}
