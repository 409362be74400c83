import {
  fitTemplate,
  isForFrames,
  slipFor,
  withUpperCaseMethod,
  type Message,
  type OperationTerms,
  type Trace,
} from '@rehearsal/core';
import { suggest, UsageError } from '@rehearsal/support';
import type { CompiledModel } from './compile/compile-model';
import { operationKeys } from './compile/link-replies';
import { nameKey } from './names';
import type { Step } from './net/net';
import type { Vocabulary } from './replay/vocabulary';

/** What a call to a role with no contract is known by. */
const METHOD_FIRST = /^(get|put|post|patch|delete|head|options)/;

function isNameOf({ names }: Step, { names: own, route }: Pick<OperationTerms, 'names' | 'route'>): boolean {
  const keys = operationKeys(names);
  if (own.some((name) => keys.includes(nameKey(name)))) return true;
  if (route === undefined) return false;
  return names.some((one) => fitTemplate(route, withUpperCaseMethod(one)));
}

/** Compares the names of a model's tasks with the operations and events that a trace knows of. */
export class TaskNames {
  readonly #seen = new Set<Step>();
  /** The names that no task has. */
  readonly #spare = new Set<string>();

  constructor(
    private readonly model: CompiledModel,
    private readonly vocabulary: Vocabulary,
    private readonly trace: Trace,
  ) {
    trace.messages.forEach((message) => this.#note(message));
    for (const name of [...trace.vocabulary.brokers].flatMap((broker) => [...broker.names()])) {
      const steps = model.steps.filter((step) => isNameOf(step, { names: [name], route: undefined }));
      if (steps.length === 0) this.#spare.add(name);
      for (const step of steps) this.#seen.add(step);
    }
  }

  /** Refuses a task that no message could be, and a pattern whose fields none could have. */
  check(steps: readonly Step[]): void {
    const { isEmpty, isFromFile } = this.trace.vocabulary;
    if (isEmpty && !isFromFile) return;
    for (const step of steps) {
      const { pattern, names, expected } = step;
      const isCall = expected.kind === 'request';
      if (pattern && isForFrames(pattern)) {
        this.trace.checkNames(pattern);
        continue;
      }
      const own = this.#termsOf(isCall ? expected.to : expected.from).operations.find((one) =>
        isNameOf(step, one),
      );
      if (isCall && names.length > 0 && own === undefined && !this.#seen.has(step))
        this.#refuseIfUnknown(step);
      if (pattern) this.trace.checkNames(own ? { operation: own.name, ...pattern } : pattern);
    }
  }

  #note(message: Message): void {
    if (message.answers) return;
    const steps = this.vocabulary.named(message);
    const name = message.stream ? message.headers.event : message.template;
    if (steps.length === 0 && typeof name === 'string') this.#spare.add(name);
    for (const step of steps) this.#seen.add(step);
  }

  #termsOf(role: string): { operations: OperationTerms[]; isCalled: boolean; isOpen: boolean } {
    const all = this.trace.vocabulary.callees
      .filter((callee) => this.vocabulary.role(callee.role) === role)
      .map((callee) => callee.terms());
    return {
      operations: all.flatMap((terms) => terms?.operations ?? []),
      isCalled: all.length > 0,
      isOpen: all.some((terms) => terms?.isOpen !== false),
    };
  }

  #refuseIfUnknown({ names, expected: { from, to, interaction } }: Step): void {
    const { steps, document } = this.model;
    const { isComplete, brokers, streams } = this.trace.vocabulary;
    const { operations, isCalled, isOpen } = this.#termsOf(to);
    const unused = operations
      .filter((one) => !steps.some((step) => isNameOf(step, one)))
      .flatMap((one) => one.names.filter((name) => name !== one.route));
    const slip = names.map((name) => slipFor(name, [...unused, ...this.#spare])).find(Boolean);
    // A task that goes back may be named after a fault, and no list has the names of all events.
    const mayBeReply = steps.some(
      ({ half, expected }) => !half && expected.from === to && expected.to === from,
    );
    const mayBePath = isOpen && names.some((name) => METHOD_FIRST.test(nameKey(name)));
    const mayBeFrame = streams.some((stream) =>
      [stream.from, stream.to].some((end) => end && this.vocabulary.role(end) === to),
    );
    const mayExist = !isComplete || !isCalled || brokers.size > 0 || mayBeReply || mayBePath || mayBeFrame;
    if (slip === undefined && mayExist) return;

    const [name = ''] = names;
    const known = operations.map((one) => one.name);
    const guess = slip
      ? `Did you mean "${slip}"?`
      : isOpen
        ? 'With no contract, a call goes by its method and path, as in "POST /orders".'
        : suggest(name, known);
    const mapped = name === interaction.name ? '' : ` goes by "${name}", which`;
    throw new UsageError(
      `The task "${interaction.name}" (${document.file}:${interaction.line})${mapped} matches no operation of "${to}". ${guess}\n` +
        `The operations option maps it, as in operations: { ${JSON.stringify(interaction.name)}: "${slip ?? '...'}" }.`,
    );
  }
}
