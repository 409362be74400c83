import type { Message } from '@rehearsal/core';
import { groupBy } from '../values/group-by';

const HOLE = '{id}';

/** Who sends which operation to whom, with the ids that their form gives away taken out. */
export interface Sent {
  readonly kind: string;
  readonly from?: string | undefined;
  readonly to?: string | undefined;
  readonly operation: string;
}

/** A template that was learnt, and the operations that fit it but recur, such as `GET /carts/summary`. */
export interface LearntTemplate {
  readonly operation: string;
  readonly except: readonly string[];
}

/** With the separators, and a path's method, among them. A name that is no path or topic has one step. */
function stepsOf(operation: string): string[] {
  return operation.split(operation.includes('/') ? /(\/)/ : /(\.)/);
}

export function fitsLearnt({ operation: template, except }: LearntTemplate, operation: string): boolean {
  const [wanted, steps] = [stepsOf(template), stepsOf(operation)];
  const fits = wanted.every((step, place) => step === HOLE || step === steps[place]);
  return fits && wanted.length === steps.length && !except.includes(operation);
}

function wayOf({ kind, from, to, operation }: Sent): string {
  const steps = stepsOf(operation);
  return JSON.stringify([kind, from, to, steps.length, /^[A-Z]+ $/.test(steps[0] ?? '') && steps[0]]);
}

/** Undefined unless they have a word in common, or are paths of one step. */
function merged(one: string, other: string): string | undefined {
  const [first, second] = [stepsOf(one), stepsOf(other)];
  const steps = first.map((step, place) => (step === second[place] ? step : HOLE));
  const sharesWord = steps.some((step) => !/^([/.]|[A-Z]+ |\{id\}|)$/.test(step));
  return sharesWord || /^[A-Z]+ \/[^/]+$/.test(one) ? steps.join('') : undefined;
}

function holesIn(template: string): number {
  return template.split(HOLE).length;
}

/** The requests and brokers' events that no contract names. */
export function unnamedIn(messages: readonly Message[]): Sent[] {
  return messages.flatMap(({ kind, from, to, template, route, answers, stream, isOfProcedure }) =>
    (answers ?? stream) || isOfProcedure || route !== undefined || template === undefined
      ? []
      : [{ kind, from, to: kind === 'event' ? undefined : to, operation: template }],
  );
}

/** Finds the ids that look like words: the steps of paths and topics that change when one thing is run twice. */
export class StepTemplates {
  readonly #learnt: LearntTemplate[] = [];

  /** The two runs must have had the same input and the same faults. Says whether they taught anything. */
  learn(first: readonly Sent[], second: readonly Sent[]): boolean {
    const known = this.#learnt.length;
    const later = groupBy(second, wayOf);
    for (const [way, ofWay] of groupBy(first, wayOf)) {
      const [before, after] = [ofWay, later.get(way) ?? []].map(
        (sent) => new Set(sent.map(({ operation }) => operation)),
      ) as [Set<string>, Set<string>];
      const lasting = [...before].filter((operation) => after.has(operation));
      const come = [...after].filter((operation) => !before.has(operation));
      for (const gone of before) {
        if (after.has(gone) || this.find(gone)) continue;
        const [operation] = come
          .flatMap((other) => merged(gone, other) ?? [])
          .sort((one, other) => holesIn(one) - holesIn(other));
        if (operation === undefined) continue;
        const except = lasting.filter((other) => fitsLearnt({ operation, except: [] }, other));
        this.#learnt.push({ operation, except });
      }
    }
    return this.#learnt.length > known;
  }

  find(operation: string): LearntTemplate | undefined {
    return this.#learnt.find((learnt) => fitsLearnt(learnt, operation));
  }

  /** Lets `templateOf` know these messages by what has been learnt. */
  apply(messages: readonly Message[]): void {
    for (const message of this.#learnt.length > 0 ? messages : []) {
      const learnt =
        message.route === undefined && !message.isOfProcedure ? this.find(message.template ?? '') : undefined;
      if (learnt) applied.set(message, learnt);
    }
  }
}

const applied = new WeakMap<Message, LearntTemplate>();

export function learntTemplateOf(message: Message): LearntTemplate | undefined {
  return applied.get(message);
}

/** What a message is known by from run to run. */
export function templateOf(message: Message): string | undefined {
  return applied.get(message)?.operation ?? message.template;
}

/** The steps of its path or topic that its template leaves out. */
export function idsInPath(message: Message): string[] {
  const template = stepsOf(templateOf(message) ?? '');
  const steps = stepsOf(message.operation ?? '');
  return template.length === steps.length ? steps.filter((step, place) => step !== template[place]) : [];
}
