import http from 'node:http';
import type { ClientTls } from '@rehearsal/http';
import { loadOutsideSandbox } from '@rehearsal/support';

/**
 * Idle connections go well before a server would close them (gunicorn does after 2 s), so that no request races with
 * that close. Such a request could not be sent again, since the server may have acted on it.
 */
const KEEP_ALIVE = { keepAlive: true, timeout: 500, maxFreeSockets: 1024 };

/** The connections to one target. */
export class Connections {
  readonly #agents = new Map<string, http.Agent>();

  constructor(private readonly tls: ClientTls | undefined) {}

  get isInUse(): boolean {
    return [...this.#agents.values()].some(
      ({ sockets, freeSockets }) => Object.keys({ ...sockets, ...freeSockets }).length > 0,
    );
  }

  /** A caller that makes a connection for each request gets the same from us, and so never meets a stale one. */
  agentFor({ protocol }: URL, isReused: boolean): http.Agent {
    const key = isReused ? protocol : `${protocol}once`;
    const agent =
      this.#agents.get(key) ??
      Object.assign(this.#open(protocol), !isReused && { keepSocketAlive: () => false });
    this.#agents.set(key, agent);
    return agent;
  }

  close(): void {
    for (const agent of this.#agents.values()) agent.destroy();
  }

  #open(protocol: string): http.Agent {
    if (protocol !== 'https:') return new http.Agent(KEEP_ALIVE);
    const { Agent } = loadOutsideSandbox<typeof import('node:https')>('node:https');
    return new Agent({ ...KEEP_ALIVE, ...this.tls });
  }
}
