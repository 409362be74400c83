import { isIP } from 'node:net';
import { NO_ROLE } from '../span';
import type { CastSettings } from './cast-settings';
import { addressOf, firstOf, peerOf } from './conventions';
import type { Call } from './find-calls';
import { isOurCall, type SpanForest, type SpanNode } from './span-forest';

export interface Party {
  readonly role: string | undefined;
  readonly service: string | undefined;
}

/** Says who is at each end of a message. */
export class Cast {
  /** The roles that sent spans. */
  readonly heard = new Set<string>();
  readonly wires: CastSettings['wires'];
  readonly #roles: CastSettings['roles'];
  readonly #tester: string | undefined;
  /** Who has answered at each address; undefined where several have, as behind a gateway. */
  readonly #atAddress = new Map<string | undefined, string | undefined>();

  constructor({ nodes }: SpanForest, calls: Iterable<Call>, { roles, tester, wires }: CastSettings) {
    this.#roles = roles;
    this.wires = wires;
    this.#tester = tester;
    for (const node of nodes) {
      const { role } = this.at(node);
      if (role !== undefined) this.heard.add(role);
    }
    for (const { client, server } of calls) {
      const authority = server && client && addressOf(client.span)?.authority;
      if (authority === undefined) continue;
      const { role } = this.at(server);
      const agrees = !this.#atAddress.has(authority) || this.#atAddress.get(authority) === role;
      this.#atAddress.set(authority, agrees ? role : undefined);
    }
  }

  at(node: SpanNode | undefined): Party {
    const { service, role = service } = node?.span.origin ?? {};
    return { role: this.#roles.get(service) ?? (role === NO_ROLE ? undefined : role), service };
  }

  /** @param id That of the sender's span, which may be missing. */
  sender(node: SpanNode | undefined, id: string | undefined): Party {
    return node ? this.at(node) : { role: isOurCall(id) ? this.#tester : undefined, service: undefined };
  }

  callee({ server, spans }: Call): Party {
    if (server) return this.at(server);
    const peer = firstOf(spans, peerOf);
    const { host, authority } = firstOf(spans, addressOf) ?? {};
    const named = this.#roles.get(authority) ?? this.#roles.get(host) ?? this.#roles.get(peer) ?? peer;
    return {
      role: named ?? this.#atAddress.get(authority) ?? (host && this.#atHost(host, authority)),
      service: undefined,
    };
  }

  #atHost(host: string, authority: string | undefined): string | undefined {
    if (host === 'localhost' || host.startsWith('[') || isIP(host)) return authority;
    // Kubernetes' long name for a service.
    const name = /^([^.]+)\.[^.]+\.svc(\.|$)/.exec(host)?.[1] ?? host;
    return this.#roles.get(name) ?? name;
  }
}
