import type { RequestOf } from '../wire/api';
import type { JoinGroup, SyncGroup } from '../wire/apis/groups';
import { failure, type ErrorName, type Reply, type Surroundings } from './service';

export type JoinRequest = RequestOf<typeof JoinGroup>;
export type Joined = Reply<typeof JoinGroup>;
export type Synced = Reply<typeof SyncGroup>;

/** One client in a group, with its session and the request that it waits on. */
export class ClassicMember {
  assignment: Buffer = Buffer.alloc(0);
  /** Whether it has asked for its assignment in this generation. */
  hasSynced = false;
  #waiting:
    { readonly step: 'join' | 'sync'; readonly resolve: (response: Joined & Synced) => void } | undefined;
  #stopSession = (): void => {};

  constructor(
    readonly id: string,
    readonly clientId: string,
    public request: JoinRequest,
    private readonly after: Surroundings['after'],
    private readonly onExpiry: () => void,
  ) {}

  get instanceId(): string | null {
    return this.request.instanceId;
  }

  get rebalanceTimeout(): number {
    const { rebalanceTimeoutMs, sessionTimeoutMs } = this.request;
    return rebalanceTimeoutMs < 0 ? sessionTimeoutMs : rebalanceTimeoutMs;
  }

  metadataFor(protocol: string | null): Buffer | undefined {
    return this.request.protocols.find(({ name }) => name === protocol)?.metadata;
  }

  hasProtocols({ protocols }: JoinRequest): boolean {
    const own = this.request.protocols;
    return (
      own.length === protocols.length &&
      protocols.every(
        ({ name, metadata }, index) => own[index]?.name === name && own[index].metadata.equals(metadata),
      )
    );
  }

  waitsTo(step: 'join' | 'sync'): boolean {
    return this.#waiting?.step === step;
  }

  /** Its session does not run out while it waits for us. */
  wait(step: 'join' | 'sync'): Promise<Joined & Synced> {
    this.dismiss('REBALANCE_IN_PROGRESS');
    return new Promise((resolve) => (this.#waiting = { step, resolve }));
  }

  answer(response: Joined & Synced): void {
    this.#waiting?.resolve(response);
    this.#waiting = undefined;
    this.keepAlive();
  }

  keepAlive(): void {
    this.#stopSession();
    if (!this.#waiting) this.#stopSession = this.after(this.request.sessionTimeoutMs, this.onExpiry);
  }

  dismiss(error: ErrorName): void {
    this.answer({ ...failure(error), memberId: this.id });
    this.#stopSession();
  }
}
