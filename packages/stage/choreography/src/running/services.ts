import type { Target } from '@rehearsal/interceptor';
import { UsageError } from '@rehearsal/support';
import { misnamed, type Cast, type Player } from '../definition/cast';
import type { RunningService } from '../running-service';
import { allDone } from './all-done';
import { HeldCalls } from './held-calls';
import type { Journal } from './journal';

/** The services of a run that are not mocked. */
export class Services {
  readonly all: RunningService[] = [];
  readonly #held: HeldCalls;

  constructor(
    private readonly cast: Cast,
    private readonly journal: Journal,
  ) {
    this.#held = new HeldCalls(journal);
  }

  of(player: Player | undefined): RunningService | undefined {
    return this.all.find(({ plan }) => plan.player === player);
  }

  /** The service of this name, or the only one that plays this role. */
  named(name: string): RunningService {
    const players = this.cast.playersNamed(name, misnamed);
    if (players.length > 1) {
      throw new UsageError(
        `Several services play "${name}". Choose one: ${players.map((one) => one.name).join(', ')}.`,
      );
    }
    const service = this.of(players[0]);
    if (service) return service;
    throw new UsageError(`"${name}" is mocked in this run, so it has no service.`);
  }

  /** What an interceptor must know of a service that may be coming up, or dying. */
  doorOf(service: RunningService): Target['door'] {
    const callerNamed = (name: string | undefined): RunningService | undefined =>
      this.all.find((other) => other.name === name);
    return {
      hold: (caller) => this.#held.hold(service, callerNamed(caller)),
      life: () => service.node.port?.life,
      afterFailure: async () => service.node.awaitDeath?.(),
    };
  }

  /** Undefined if whoever plays this role, or has this name, can be called now. */
  untilCallable(name: string): Promise<void> | undefined {
    const chosen = this.all.filter(
      ({ plan: { player } }) => player.name === name || player.roles.some((role) => role.name === name),
    );
    return chosen[0] && this.#held.hold(chosen[0], undefined);
  }

  /** Starts each as soon as those that it needs are ready. The first failure or death stops them all at once. */
  async start(chosen: readonly RunningService[] = this.all): Promise<void> {
    const starts = new Map<RunningService, Promise<void>>();
    let hasFailed = false;
    const start = async (service: RunningService): Promise<void> => {
      await Promise.all(chosen.filter(({ plan }) => service.plan.needs.includes(plan.player)).map(once));
      if (hasFailed) return;
      this.#held.queued.delete(service);
      await service.start();
    };
    const once = (service: RunningService): Promise<void> => {
      const starting = starts.get(service) ?? start(service);
      starts.set(service, starting);
      return starting;
    };
    for (const service of chosen) this.#held.queued.add(service);
    try {
      await this.journal.unlessOneDies(Promise.all(chosen.map(once)));
    } catch (error) {
      hasFailed = true;
      for (const service of chosen) this.#held.queued.delete(service);
      await Promise.allSettled([
        ...chosen.flatMap(({ nodes }) => nodes.map((node) => node.kill())),
        ...starts.values(),
      ]);
      throw error;
    }
  }

  async stop(): Promise<void> {
    await allDone(this.all.map(({ node }) => node.stop()));
  }
}
