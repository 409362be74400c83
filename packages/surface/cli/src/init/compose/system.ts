import type { NewRole } from '../cast-roles';
import type { SourceCommand } from './source-command';

export const BROKER_KINDS = ['amqp', 'mqtt', 'kafka'] as const;

export function isBroker(kind: string): boolean {
  return BROKER_KINDS.some((one) => one === kind);
}

/** One Compose service in the draft. */
export interface Part {
  /** In the descriptor. */
  readonly name: string;
  readonly container: string;
  /** A `job` runs to its end, and plays no role. */
  readonly kind: 'service' | 'job' | 'dependency' | (typeof BROKER_KINDS)[number];
  /** Whether a broker in the test's process takes its container's place. */
  readonly isEmbedded?: boolean;
  readonly port: number | undefined;
  readonly addresses: readonly string[];
  readonly ready:
    'healthy' | 'serving' | { readonly serving: string } | { readonly path: string } | undefined;
  readonly readyTimeout: number | undefined;
  /** Whether the files show that its port speaks plain HTTP. */
  readonly isHttp: boolean;
  /** What its health check asks for, though perhaps with headers of its own. */
  readonly healthPath: string | undefined;
  readonly source: SourceCommand | undefined;
  /** The contracts that were given for its role. */
  readonly role: NewRole | undefined;
  readonly needs: string[];
  /** What could not be known of it, in whole sentences. */
  readonly doubts: string[];
}

/** Somebody outside the Compose files, who is mocked. */
export interface Partner {
  readonly name: string;
  readonly addresses: string[];
  /** A mock's role that was given a contract. */
  readonly role: NewRole | undefined;
}

export interface Edge {
  readonly from: string;
  readonly to: string;
  /** The variables that show it, or `depends_on`. */
  readonly sources: readonly string[];
}

/** What `init` has made of the Compose files. */
export interface System {
  readonly parts: readonly Part[];
  readonly partners: readonly Partner[];
  readonly edges: readonly Edge[];
  /** A broker in the test's process, for contracts of events where the files have none. */
  readonly ownBroker: { readonly name: string; readonly protocol: string | undefined } | undefined;
  /** What could not be known of the whole. */
  readonly doubts: readonly string[];
}

export function partsOf({ parts }: System, ...kinds: Part['kind'][]): Part[] {
  return parts.filter(({ kind }) => kinds.includes(kind));
}
