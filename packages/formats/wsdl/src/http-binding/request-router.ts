import type { Violation } from '@rehearsal/core';
import { messageOf, suggest } from '@rehearsal/support';
import { expandedName } from '@rehearsal/xml';
import { readAddressing } from '../envelope/addressing';
import { unreadable, type Envelope } from '../envelope/read-envelope';
import { isSameAction } from '../envelope/soap-action';
import { untypedItem } from '../messages/header-blocks';
import type { SoapOperation } from '../soap-operation';
import type { SoapRequestReading } from './prepare-reply';

/** Those that pass the test, or all of them if none does. */
function preferring(
  operations: readonly SoapOperation[],
  test: (operation: SoapOperation) => boolean,
): readonly SoapOperation[] {
  if (operations.length < 2) return operations;
  const passing = operations.filter(test);
  return passing.length > 0 ? passing : operations;
}

function hasAction({ binding }: SoapOperation, action: string | undefined): boolean {
  return isSameAction(binding.soapAction, action) || isSameAction(binding.request.action, action);
}

/** When only the action can tell operations apart and it names none, the choice is a guess. */
function guessedOperation(candidates: readonly SoapOperation[], action: string | undefined): Violation[] {
  if (candidates.length < 2 || candidates.some((operation) => hasAction(operation, action))) return [];
  const actions = new Set(candidates.map(({ binding }) => binding.soapAction));
  const names = new Set(candidates.map(({ name }) => name));
  if (actions.size < 2 || names.size < 2) return [];
  const given = action ? `is "${action}"` : 'is missing';
  const message = `only the action tells ${[...names].join(' from ')}, and it ${given}. ${suggest(action ?? '', actions)}`;
  return [{ path: '', message }];
}

function wrongVersion({ binding }: SoapOperation, { version }: Envelope): Violation {
  return {
    path: '',
    message: `the envelope is SOAP ${version.name}, but the contract binds ${binding.name} to SOAP ${binding.version.name}`,
  };
}

/** Finds a request's operation: by the body's first element, then the SOAP version, the action, and the best fit. */
export class RequestRouter {
  readonly #operations: readonly SoapOperation[];
  readonly #byLocalName = new Map<string, SoapOperation[]>();

  constructor(operations: readonly SoapOperation[]) {
    this.#operations = operations;
    for (const operation of operations) {
      const name = operation.codecs.request.message.body.firstElement?.name ?? '';
      this.#byLocalName.set(name, [...(this.#byLocalName.get(name) ?? []), operation]);
    }
  }

  read(envelope: Envelope): SoapRequestReading {
    const addressing = readAddressing(envelope.headerBlocks);
    const { text, isMtom } = envelope;
    let best: (SoapRequestReading & { violations: readonly Violation[] }) | undefined;
    const action = addressing?.action ?? envelope.action;
    const candidates = this.#candidates(envelope, action);
    for (const matched of candidates) {
      const operation = matched.name;
      try {
        const { body, headerItems, violations: found } = matched.codecs.request.message.decode(envelope);
        const violations =
          matched.binding.version === envelope.version ? found : [wrongVersion(matched, envelope), ...found];
        if (best !== undefined && best.violations.length <= violations.length) continue;
        best = {
          operation,
          matched,
          body,
          headerItems,
          violations,
          text,
          isMtom,
          addressing,
          correlationIds: addressing?.ids,
        };
        if (violations.length === 0) break;
      } catch (error) {
        return { ...unreadable(messageOf(error), text, error), operation };
      }
    }
    if (best === undefined) return this.#unmatched(envelope);
    const guessed = guessedOperation(candidates, action);
    return guessed.length === 0 ? best : { ...best, violations: [...guessed, ...best.violations] };
  }

  #candidates(envelope: Envelope, action: string | undefined): readonly SoapOperation[] {
    const [first] = envelope.content;
    const named = this.#byLocalName.get(first?.name ?? '') ?? [];
    let found = named.filter(({ codecs }) => codecs.request.message.body.startsWith(first));
    // The action still says what the sender meant, and the violations will then say what is wrong.
    if (found.length === 0 && action)
      found = this.#operations.filter((operation) => hasAction(operation, action));
    if (found.length === 0) return found;
    const sameVersion = preferring(found, ({ binding }) => binding.version === envelope.version);
    return preferring(sameVersion, (operation) => hasAction(operation, action));
  }

  #unmatched({ content: [first], headerBlocks, text }: Envelope): SoapRequestReading {
    if (first === undefined)
      return unreadable('The SOAP Body is empty, and no operation takes an empty one.', text);
    const expected = this.#byLocalName.get(first.name)?.[0]?.codecs.request.message.body.firstElement;
    const advice = expected
      ? `Its namespace should be "${expected.namespace}".`
      : suggest(first.name, [...this.#byLocalName.keys()].filter(Boolean));
    const problem = `No operation takes the element ${expandedName(first)}. ${advice}`;
    return {
      ...unreadable(problem, text),
      body: untypedItem(first),
      headerItems: headerBlocks.map(untypedItem),
    };
  }
}
