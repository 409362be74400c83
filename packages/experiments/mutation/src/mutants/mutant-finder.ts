import type { Message } from '@rehearsal/core';
import { REDACTED } from '@rehearsal/support';
import {
  describeSort,
  frameSortOf,
  sortOf,
  templateWithNames,
  type MessageSort,
} from '@rehearsal/metamorphic';
import { bodyFields, type BodyField } from './body-fields';
import { mutantOf, type MessageMutant } from './message-mutant';
import { mutatedBody } from './mutated-body';
import { isAlterable, sampledValues } from './within-contract';

/** Of each sort. Later ones seldom have a field that these lacked, and a load test has thousands. */
const MESSAGES_EXAMINED = 25;

export interface FinderOptions {
  readonly ignore?: readonly string[] | undefined;
  readonly tester?: string | undefined;
  /** Whether a second run will tell which steps like `iso8583` are ids, so that none is taken for one yet. */
  readonly keepsNames?: boolean | undefined;
}

interface Sent {
  readonly message: Message;
  readonly sort: MessageSort;
}

/** Mutants are printed and saved, so a step of a path or a topic that holds a secret counts as an id. */
function withoutSecrets(sort: MessageSort, { redactor }: Message): MessageSort {
  const shown = /[/.]/.test(sort.operation) ? redactor.data(sort.operation) : sort.operation;
  if (shown === sort.operation) return sort;
  const steps = shown.includes('/') ? /[^/]+/g : /[^.]+/g;
  const operation = shown.replace(steps, (step) => (step.includes(REDACTED) ? '{id}' : step));
  return { ...sort, operation, except: sort.except?.map((other) => redactor.data(other)) ?? [] };
}

/** Derives mutants from messages as they come, each mutant once. */
export class MutantFinder {
  readonly #found = new Set<string>();
  readonly #counts = new Map<string, number>();
  readonly #values = new Map<string, Set<unknown>>();
  /** By sender: its latest request or event, if that was the first of its sort. */
  readonly #overtakable = new Map<string, Sent>();
  readonly #answered = new WeakSet<Message>();
  #previous: Message | undefined;

  constructor(private readonly options: FinderOptions = {}) {}

  /** The mutants that this message adds. */
  add(message: Message): MessageMutant[] {
    if (message.answers) this.#answered.add(message.answers);
    const sort = this.#sortOf(message);
    const mutants = sort ? this.#mutantsOf({ message, sort: withoutSecrets(sort, message) }) : [];
    this.#previous = message;
    const fresh = mutants.filter(({ id }) => !this.#found.has(id));
    for (const { id } of fresh) this.#found.add(id);
    return fresh;
  }

  #sortOf(message: Message): MessageSort | undefined {
    const { tester = 'test', keepsNames } = this.options;
    const sort = message.from === tester ? undefined : (sortOf(message) ?? frameSortOf(message));
    if (!sort || !keepsNames || message.route !== undefined || message.isOfProcedure) return sort;
    return { ...sort, operation: templateWithNames(message.operation ?? sort.operation) };
  }

  #mutantsOf(sent: Sent): MessageMutant[] {
    const name = describeSort(sent.sort);
    const count = (this.#counts.get(name) ?? 0) + 1;
    this.#counts.set(name, count);
    const reorderings = this.#reorderings(sent, count === 1);
    if (count > MESSAGES_EXAMINED) return reorderings;
    return [...reorderings, ...this.#ofWhole(sent), ...this.#ofFields(sent)];
  }

  #ofWhole({ message, sort }: Sent): MessageMutant[] {
    // A test cannot help noticing that its own call failed.
    if (sort.kind === 'response')
      return sort.to === (this.options.tester ?? 'test') ? [] : [mutantOf(sort, 'fault')];
    const both = [mutantOf(sort, 'omit'), mutantOf(sort, 'duplicate')];
    if (sort.kind === 'request' || sort.isFrame) return both;
    const topic = `misrouted-${message.redactor.data((sort.isAnswer ? undefined : message.url) ?? sort.operation)}`;
    return [...both, mutantOf(sort, 'misroute', { topic })];
  }

  /** A message can be overtaken only by one that does not wait for it. */
  #reorderings(sent: Sent, isFirst: boolean): MessageMutant[] {
    const { message, sort } = sent;
    if (sort.kind === 'response' || sort.isFrame) return [];
    const way = JSON.stringify([sort.kind, message.fromService ?? sort.from]);
    const earlier = this.#overtakable.get(way);
    if (isFirst) this.#overtakable.set(way, sent);
    else this.#overtakable.delete(way);
    if (earlier === undefined) return [];
    const isIndependent =
      sort.kind === 'request'
        ? !this.#answered.has(earlier.message) && ['pending', 'delivered'].includes(earlier.message.outcome)
        : earlier.message === this.#previous || earlier.message.conversation !== message.conversation;
    return isIndependent ? [mutantOf(earlier.sort, 'reorder')] : [];
  }

  #ofFields({ message, sort }: Sent): MessageMutant[] {
    if (!isAlterable(message)) return [];
    const fields = bodyFields(message.body?.value, this.options.ignore ?? []).filter(
      ({ path }) => message.redactor.data(path) === path,
    );
    const isNew = (mutant: MessageMutant): boolean => !this.#found.has(mutant.id);
    const applies = (mutant: MessageMutant): boolean => mutatedBody(message, mutant) !== undefined;
    const changes = fields.flatMap((field) => {
      const near = mutantOf(sort, 'change', { fields: [field.path] });
      if (!isNew(near)) return [];
      return applies(near) ? [near] : this.#amongChoices(message, near, field).filter(applies).slice(0, 1);
    });
    const swaps = fields.flatMap((field, index) => {
      const next = fields
        .slice(index + 1)
        .find(({ parent, value }) => parent === field.parent && typeof value === typeof field.value);
      return next ? [mutantOf(sort, 'swap', { fields: [field.path, next.path] })] : [];
    });
    return [...changes, ...swaps.filter(isNew).filter(applies)];
  }

  /** For an enumeration: the other values are those seen so far, and those of the contract's samples. */
  #amongChoices(message: Message, mutant: MessageMutant, { path, value }: BodyField): MessageMutant[] {
    if (typeof value === 'boolean' || message.redactor.hides(`body.${path}`)) return [];
    const known = this.#values.get(mutant.id) ?? new Set(sampledValues(message, path));
    this.#values.set(mutant.id, known.add(value));
    const others = [...known].filter((other): other is typeof value => typeof other === typeof value);
    return others.map((other) => ({ ...mutant, values: [other, value] }));
  }
}
