import { receiversOf, type Message } from '@rehearsal/core';
import { nearName, UsageError } from '@rehearsal/support';
import type { CompiledModel } from './compile/compile-model';
import { nameKey } from './names';
import type { Step } from './net/net';
import type { Vocabulary } from './replay/vocabulary';

/** The roles that there are. Unless `isComplete`, there may be others that have not shown themselves. */
export interface KnownRoles {
  readonly names: readonly string[];
  readonly isComplete: boolean;
}

interface Scene {
  readonly vocabulary: Vocabulary;
  readonly roles: KnownRoles;
  readonly messages: readonly Message[];
}

const SHARED_STEM = 4;

/** For each role of the model, a name from outside it that sent or got one of its messages. */
function understudies({ vocabulary, messages }: Scene): Map<string, string> {
  const found = new Map<string, string>();
  const isStranger = (name: string | undefined): name is string =>
    name !== undefined && vocabulary.role(name) === undefined;
  const canBe = (name: string | undefined, role: string): boolean =>
    name === undefined || (vocabulary.role(name) ?? role) === role;
  for (const message of messages) {
    const { from } = message;
    for (const to of message.answers ? [] : receiversOf(message)) {
      if (!isStranger(from) && !isStranger(to)) continue;
      for (const { expected } of vocabulary.named(message)) {
        if (!canBe(from, expected.from) || !canBe(to, expected.to)) continue;
        if (isStranger(from)) found.set(expected.from, from);
        if (isStranger(to)) found.set(expected.to, to);
      }
    }
  }
  return found;
}

function lookalikeOf(role: string, strangers: readonly string[]): string | undefined {
  const near = nearName(nameKey(role), strangers.map(nameKey));
  return strangers.find((name) => nameKey(name) === near);
}

/** "Shipping" and "shipper", or "Web Shop" and "shop". */
function relativeOf(role: string, strangers: readonly string[]): string | undefined {
  const stem = (name: string): string => nameKey(name).slice(0, SHARED_STEM);
  const holds = (one: string, other: string): boolean =>
    stem(other).length === SHARED_STEM && nameKey(one).includes(stem(other));
  return strangers.find((name) => holds(role, name) || holds(name, role));
}

function refusal(
  { document, participantOf }: CompiledModel,
  role: string,
  likely: string | undefined,
  names: readonly string[],
): UsageError {
  const participant = participantOf.get(role) ?? role;
  const mapped = participant === role ? '' : ` is mapped to "${role}", which`;
  const guess = likely === undefined ? `The roles are: ${names.join(', ')}.` : `Did you mean "${likely}"?`;
  const example = `{ ${JSON.stringify(participant)}: "${likely ?? '...'}" }`;
  return new UsageError(
    `The participant "${participant}" of ${document.file}${mapped} matches no role, so none of its messages would be checked. ${guess}\n` +
      `The roles option maps it, as in roles: ${example}. If it has no role yet, add one of that name.`,
  );
}

/**
 * Refuses a participant of these steps that no role plays. Where the roles are not all known, it may simply have had
 * no part in these messages, so it takes a sign that it goes by another name.
 */
export function refuseUnmatchedParticipant(model: CompiledModel, steps: readonly Step[], scene: Scene): void {
  const { vocabulary, roles, messages } = scene;
  const seen = new Set(roles.names);
  let hasUnknownSender = false;
  for (const message of messages) {
    if (message.from !== undefined) seen.add(message.from);
    else hasUnknownSender = true;
    for (const name of receiversOf(message)) seen.add(name);
  }
  const played = new Set([...seen].map((name) => vocabulary.role(name)));
  const vacant = new Set(
    steps.flatMap(({ expected: { from, to } }) => [from, to].filter((role) => !played.has(role))),
  );
  if (vacant.size === 0) return;

  const strangers = [...seen].filter((name) => vocabulary.role(name) === undefined);
  const suspects = understudies(scene);
  for (const role of vacant) {
    const suspect = suspects.get(role) ?? lookalikeOf(role, strangers);
    const likely = suspect ?? relativeOf(role, strangers);
    // An unknown sender counts as any role, so one that only calls needs no name.
    const isCalled = steps.some(({ expected }) => expected.to === role && expected.kind === 'request');
    const isUnchecked = roles.isComplete && (isCalled || !hasUnknownSender);
    if (suspect !== undefined || isUnchecked) throw refusal(model, role, likely, [...seen]);
  }
}
