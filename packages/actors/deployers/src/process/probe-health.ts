import { checkHealth } from '@rehearsal/exchange';
import type { ClientTls } from '@rehearsal/http';
import { clock, messageOf } from '@rehearsal/support';

/** A server may log each question, which would crowd out the rest of its output. */
const PAUSE = 40;
const VERDICTS = ['NOT_SERVING', 'SERVICE_UNKNOWN', 'UNKNOWN'];
/** Any other answer shows a server that is up, and will not tell of its health. */
const NOT_YET = ['NOT_SERVING', 'UNKNOWN', 'UNAVAILABLE', 'DEADLINE_EXCEEDED'];

/** What gRPC's health service must say is serving. */
export interface WantedHealth {
  /** By their full names. The empty one is the whole server. */
  readonly services: readonly string[];
  /** Whether it is enough to answer, for a server that has no health service or does not know a name. */
  readonly isOptional: boolean;
}

/** Resolves to what is still lacking, or to undefined when ready. */
export async function probeHealth(
  url: string,
  { services, isOptional }: WantedHealth,
  options: { readonly tls: ClientTls; readonly timeout: number },
): Promise<string | undefined> {
  for (const service of services) {
    let answer: string;
    try {
      answer = await checkHealth(url, { ...options, service });
    } catch (error) {
      return `its health check fails (${messageOf(error)})`;
    }
    if (isOptional ? !NOT_YET.includes(answer) : answer === 'SERVING') continue;
    await clock.sleep(PAUSE);
    const subject = service === '' ? 'the server' : `"${service}"`;
    const lacking = VERDICTS.includes(answer)
      ? `its health service says ${answer} of ${subject}`
      : `its health check fails with ${answer} for ${subject}`;
    return isOptional ? `${lacking}. If that is as it should be, give it "ready: port"` : lacking;
  }
  return undefined;
}
