import type { IConnectPacket } from 'mqtt-packet';
import type { AdapterHost, AdapterSettings } from '../../adapter';
import { refuseWaitingEvents } from '../../turns/waiting-events';
import { mqttEvent, type MqttEvent } from '../mqtt-event';
import type { OwnClients } from '../own-clients';
import { probeSession, type SessionState } from './session-probe';

/** The sessions that were there before the run. Their own messages are never consumed or lost, but the run's are taken out. */
export class ForeignSessions {
  readonly #foreign = new Map<string, IConnectPacket>();
  readonly #vetted = new Set<string>();

  constructor(
    private readonly host: AdapterHost<MqttEvent>,
    private readonly settings: AdapterSettings,
    private readonly clients: OwnClients,
  ) {}

  has(clientId: string): boolean {
    return this.#foreign.has(clientId);
  }

  /** Before a service's CONNECT goes on. Undefined if nothing need be waited for; it rejects if the service is refused. */
  vet(connect: IConnectPacket): Promise<void> | undefined {
    return connect.clientId === '' || this.#vetted.has(connect.clientId) ? undefined : this.#vet(connect);
  }

  /** The service has put a session of its own in the place of this one. */
  replaced(clientId: string): void {
    this.#foreign.delete(clientId);
  }

  async sweep(): Promise<void> {
    for (const connect of this.#foreign.values())
      await this.#probe(connect, (event) => this.host.recall(event) !== undefined);
  }

  async #vet(connect: IConnectPacket): Promise<void> {
    const { clientId } = connect;
    let isOurs = false;
    // A session is in order, so unless its first event is a stranger's, nothing in it is from before the run.
    const state = await this.#probe(connect, (event) => {
      const known = this.host.recall(event);
      isOurs = known === 'current';
      return known === 'forgotten';
    });
    if (state === 'held' && !isOurs) throw refuseWaitingEvents(`The session of "${clientId}"`);
    if (state === 'absent' && this.clients.protocolVersion === 4 && !connect.clean)
      await (await this.clients.open({ clientId, clean: true })).endAsync();
    if (state === 'held' || state === 'empty') this.#foreign.set(clientId, connect);
    if (state !== 'unknown') this.#vetted.add(clientId);
  }

  #probe(connect: IConnectPacket, isToGo: (event: MqttEvent) => boolean): Promise<SessionState> {
    const { url, protocolVersion } = this.clients;
    const socket = this.settings.dial(new URL(url));
    socket.setTimeout(this.settings.timeout, () => socket.destroy());
    return probeSession(socket, connect, protocolVersion, (packet) =>
      isToGo(mqttEvent(packet.topic, packet)),
    );
  }
}
