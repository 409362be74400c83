import { nearName, suggest } from '@rehearsal/support';
import { receiversOf } from '../messages/describe-message';
import type { Message } from '../messages/message';
import type { MessagePattern } from '../patterns/message-pattern';
import { textOf, type Knowledge, type Reach } from './inquiry';
import { slipFor } from './slip';

function rolesIn(message: Message): (string | undefined)[] {
  return [message.from, ...receiversOf(message)];
}

function servicesIn({ fromService, toService, deliveries }: Message): (string | undefined)[] {
  return [fromService, toService, ...deliveries.map((delivery) => delivery.toService)];
}

/** Every role of those who record, and of the messages. */
function knownRoles({ vocabulary, seen }: Omit<Knowledge, 'isEarly'>): string[] {
  return [...new Set([...(vocabulary.storedRoles ?? vocabulary.roles), ...seen.flatMap(rolesIn)])].filter(
    (name) => name !== undefined,
  );
}

export function castOf(knowledge: Omit<Knowledge, 'isEarly'>): { names: string[]; isComplete: boolean } {
  const { storedRoles, isComplete } = knowledge.vocabulary;
  return storedRoles
    ? { names: [...storedRoles], isComplete: true }
    : { names: knownRoles(knowledge), isComplete };
}

function unknownName(name: string, field: string, knowledge: Knowledge): string | undefined {
  const { vocabulary, seen, isEarly } = knowledge;
  const isService = field.endsWith('Service');
  const declared = isService ? vocabulary.services : vocabulary.roles;
  if (declared.has(name)) return undefined;
  const known = isService
    ? [...new Set([...declared, ...seen.flatMap(servicesIn)])].filter((one) => one !== undefined)
    : knownRoles(knowledge);
  if (known.includes(name)) return undefined;
  const isListed = !vocabulary.isFromFile || (!isService && vocabulary.storedRoles !== undefined);
  if (!isListed && slipFor(name, known) === undefined) return undefined;
  if (!isService && vocabulary.services.has(name))
    return `"${name}" is a service, not a role. Use ${field}Service.`;
  if (isService && vocabulary.roles.has(name))
    return `"${name}" is a role, not a service. Use ${field.replace('Service', '')}.`;
  if (isEarly && field.startsWith('from') && nearName(name, known) === undefined) return undefined;
  return `there is no ${isService ? 'service' : 'role'} "${name}". ${suggest(name, known)}`;
}

/** Tells of a role or a service that the trace cannot have in this place. */
export function unknownParty(
  pattern: MessagePattern,
  reach: Reach,
  knowledge: Knowledge,
): string | undefined {
  for (const field of ['from', 'to', 'fromService', 'toService'] as const) {
    const name = textOf(pattern[field]);
    const problem = name === undefined ? undefined : unknownName(name, field, knowledge);
    if (problem !== undefined) return problem;
  }
  const sender = textOf(pattern.from) ?? textOf(pattern.fromService) ?? '';
  if (reach.replies || !knowledge.vocabulary.unheard.has(sender)) return undefined;
  if (knowledge.seen.some(({ from, answers }) => from === sender && !answers)) return undefined;
  return `"${sender}" runs already and was given no address of the run, so what it sends is not seen as its own.`;
}
