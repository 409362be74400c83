import type { Problem } from '@rehearsal/core';
import { ANY_PORT, authorityOf, type Place } from '@rehearsal/redirects';
import type { Journal } from './journal';

const MOST_KEPT = 100;

interface Refusal {
  readonly service: string;
  readonly event: string;
  readonly reason: string;
  isReported: boolean;
}

/** The calls to hosts that the descriptor does not name. One that is tried again and again is told of once. */
export class RefusedCalls {
  readonly #byReason = new Map<string, Refusal>();

  constructor(private readonly journal: Journal) {}

  /** Gives the reason. */
  add(service: string, place: Place): string {
    const name = place.port === ANY_PORT ? place.host : authorityOf(place);
    const reason =
      `"${service}" tried to reach ${name}, which the choreography does not name, and was refused. ` +
      `To mock or start what is there, give a role, a broker or a dependency that "address". ` +
      `To let the call go out unrecorded, add network: { allow: ['${name}'] }. ` +
      `If an agent or a library makes it, such as for tracing, you can also turn that off in the service's env.`;
    const known = this.#byReason.get(reason);
    if (known) known.isReported = false;
    else if (this.#byReason.size < MOST_KEPT) {
      const event = `was refused a call to ${name}, which the choreography does not name`;
      this.#byReason.set(reason, { service, event, reason, isReported: false });
      this.journal.noteEvent(service, event);
      this.journal.announce(service, reason);
    }
    return reason;
  }

  report(): Problem[] {
    for (const refusal of this.#byReason.values()) refusal.isReported = true;
    return [...this.#byReason.keys()];
  }

  /** One outlasts a reset until it has been reported, since many are made as a service starts. */
  reset(): void {
    for (const { service, event, reason, isReported } of this.#byReason.values()) {
      if (isReported) this.#byReason.delete(reason);
      else this.journal.noteEvent(service, event);
    }
  }
}
