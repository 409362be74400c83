import { readFileSync } from 'node:fs';
import { splitFragment } from '@rehearsal/documents';
import { checkContractSource, type ContractSource } from '@rehearsal/exchange';
import { searchableText, UsageError } from '@rehearsal/support';

const ASYNCAPI_VERSION = /^["']?asyncapi["']?\s*:|[{,]\s*["']?asyncapi["']?\s*:\s*["']?\d/m;

/**
 * Whether a role is called decides how its service is started and awaited, so this must be known before any contract
 * is loaded. Of a URL, or a file that cannot be read, only the name tells.
 */
function isForEvents(source: ContractSource): boolean {
  if (typeof source !== 'string') return source.events !== undefined;
  try {
    const bytes = readFileSync(splitFragment(source).location);
    return ASYNCAPI_VERSION.test(searchableText(bytes).replace(/^\uFEFF/, ''));
  } catch {
    return /asyncapi/i.test(source);
  }
}

export interface RoleContracts {
  readonly calls: ContractSource | undefined;
  readonly events: ContractSource | undefined;
}

/** Parts a role's contracts into that of its calls and that of its events. */
export function roleContracts(
  role: string,
  given: ContractSource | readonly ContractSource[] = [],
): RoleContracts {
  const sources = [given].flat().map((source) => checkContractSource(`The role "${role}"`, source));
  const events = sources.filter(isForEvents);
  const calls = sources.filter((source) => !events.includes(source));
  const surplus = [calls, events].find(({ length }) => length > 1);
  if (surplus === undefined) return { calls: calls[0], events: events[0] };
  const names = surplus.map((source) => (typeof source === 'string' ? source : source.source)).join(' and ');
  const advice = names.includes('#') ? ' For all the services of one file, write #* after it.' : '';
  throw new UsageError(
    `The role "${role}" may have one contract for calls and one for events, but ${names} are for ${surplus === calls ? 'calls' : 'events'}.${advice}`,
  );
}
