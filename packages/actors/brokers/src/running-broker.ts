import type { Trace } from '@rehearsal/core';
import type { FaultPlan } from '@rehearsal/faults';
import { ConnectionError, LimitError, messageOf } from '@rehearsal/support';
import type { AdapterSettings } from './adapter';
import { BrokerConnection } from './broker-connection';
import type { BrokerEvent, Party } from './broker-event';
import type { BrokerOptions } from './broker-options';
import type { EmbeddedBroker } from './mqtt/embedded-broker';
import type { Protocol } from './protocols';
import type { Switchboard } from './switchboard';
import { TapServers } from './taps/tap-servers';
import { Upstreams } from './taps/upstreams';

export interface RunningParts {
  readonly protocol: Protocol;
  readonly board: Switchboard;
  readonly trace: Trace;
  readonly faults: FaultPlan;
  readonly settings: AdapterSettings;
  readonly listen: BrokerOptions;
}

/** The sockets and servers of a `Broker` between its start and its stop. */
export class RunningBroker {
  readonly connection: BrokerConnection;
  readonly taps: TapServers;
  url = '';
  #vetting: Promise<void> | undefined;

  private constructor(
    private readonly parts: RunningParts,
    broker: URL,
    private readonly embedded: EmbeddedBroker | undefined,
  ) {
    const { board, trace, settings, listen } = parts;
    const { adapter } = board;
    this.connection = new BrokerConnection(adapter, broker, settings, (loss) => trace.feed.interrupt(loss));
    this.taps = new TapServers({
      ...{ upstreams: new Upstreams(broker, settings), listen, serverTls: listen.serverTls },
      tap: (link, party) => adapter.tap(link, party),
      // The broker may not have acted on all that the connection had sent.
      closed: () => [...adapter.inboxes()].forEach((inbox) => inbox.doubt()),
      failed: (party, error) => this.#tapFailed(party, error),
    });
  }

  /** @param url Undefined for the embedded broker. */
  static async start(url: URL | undefined, parts: RunningParts): Promise<RunningBroker> {
    const embedded = url
      ? undefined
      : await parts.protocol.startEmbedded?.((problem) => parts.board.noteProblem(problem), parts.settings);
    const running = new RunningBroker(parts, (embedded?.url ?? url) as URL, embedded);
    await running.connection.open().catch(async (error: unknown) => {
      await embedded?.close();
      throw error;
    });
    try {
      running.url = await running.taps.urlFor(
        { role: undefined, service: undefined },
        { port: parts.listen.port },
      );
      return running;
    } catch (error) {
      await running.stop();
      throw error;
    }
  }

  /** What to wait for before the test or a mock publishes an event, if anything. Their order is kept. */
  vet(event: BrokerEvent): Promise<void> | undefined {
    const { board } = this.parts;
    const inquiry = board.adapter.vet(event);
    if (inquiry === undefined && this.#vetting === undefined) return undefined;
    const earlier = this.#vetting;
    const vetted = this.connection.perform(`say what is at "${event.topic}"`, async () => {
      await Promise.all([earlier, inquiry]);
    });
    const over = vetted
      .catch(() => undefined)
      .then(() => {
        if (this.#vetting === over) this.#vetting = undefined;
      });
    board.holdUp((this.#vetting = over));
    return vetted;
  }

  async reset(): Promise<void> {
    const { board, trace, faults, settings } = this.parts;
    if (this.connection.loss) {
      await this.connection.close();
      await this.connection.open();
    }
    board.endPeriod();
    board.problems.clear();
    faults.reset();
    trace.reset();
    this.taps.unblock();
    try {
      await board.drain();
      if (settings.hasOutsiders) return;
      await this.connection.perform('empty its queues', () => board.adapter.purge());
    } finally {
      board.beginPeriod();
    }
  }

  async stop(): Promise<void> {
    const { board, faults, settings } = this.parts;
    board.endPeriod(true);
    faults.abandonWaiting();
    await this.taps.close();
    try {
      if (!settings.takesTurns || this.connection.loss) return;
      await this.connection.perform('remove what the run had made', () => board.adapter.cleanUp());
    } finally {
      await this.connection.close();
      await this.embedded?.close();
      board.adapter.forget();
      board.beginPeriod();
    }
  }

  #tapFailed({ service }: Party, error: unknown): void {
    const problem = `The connection of ${service ?? 'a client'} to the broker was closed. ${messageOf(error)}`;
    this.parts.board.noteProblem(problem);
    if (error instanceof LimitError) this.parts.trace.feed.interrupt(new LimitError(problem));
    if (error instanceof ConnectionError) this.parts.trace.feed.interrupt(new ConnectionError(problem));
  }
}
