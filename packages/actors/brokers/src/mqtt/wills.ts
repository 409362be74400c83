import type { MqttClient } from 'mqtt';
import type { AdapterHost } from '../adapter';
import type { Party } from '../broker-event';
import type { MqttEvent } from './mqtt-event';
import { isTopic } from './topics';

export interface Will {
  readonly sender: Party;
  readonly event: MqttEvent;
}

type Saying = Pick<MqttEvent, 'topic' | 'payload'>;

function keyOf({ topic, payload }: Saying): string {
  return `${topic}\n${payload.toString('latin1')}`;
}

/**
 * The broker publishes a will, by its own rules. We record one when its time is certain, and else when it is first
 * seen: by a service, or by our own subscription to its topic.
 */
export class Wills {
  readonly #pending = new Set<Will>();
  readonly #watched = new Set<string>();
  /** How often our subscription will yet bring each saying that is recorded already. */
  readonly #echoes = new Map<string, number>();
  #watcher: MqttClient | undefined;

  constructor(private readonly host: AdapterHost<MqttEvent>) {}

  watchWith(client: MqttClient): void {
    this.#watcher = client;
    this.#watched.clear();
    this.#echoes.clear();
    client.on('message', (topic, payload, { retain }) => {
      const key = keyOf({ topic, payload });
      const echoes = this.#echoes.get(key) ?? 0;
      if (retain) return;
      if (echoes > 1) this.#echoes.set(key, echoes - 1);
      else if (echoes === 1) this.#echoes.delete(key);
      else if (this.explain({ topic, payload })) this.#echoes.delete(key);
    });
  }

  /** Undefined if we watch the topic already, or the broker will refuse it. */
  watch(topic: string): Promise<unknown> | undefined {
    if (this.#watched.has(topic) || !isTopic(topic)) return undefined;
    this.#watched.add(topic);
    return this.#watcher?.subscribeAsync(topic, { qos: 0 }).catch(() => undefined);
  }

  add(will: Will): void {
    this.#pending.add(will);
  }

  cancel(will: Will): void {
    this.#pending.delete(will);
  }

  /** The event goes to the broker, so our subscription will bring it, and it is no will. */
  sent(event: Saying): void {
    if (!this.#watched.has(event.topic)) return;
    const key = keyOf(event);
    this.#echoes.set(key, (this.#echoes.get(key) ?? 0) + 1);
  }

  /** Records the will that says this, if there is one. */
  explain(seen: Saying): boolean {
    const will = [...this.#pending].find(
      ({ event }) => event.topic === seen.topic && event.payload.equals(seen.payload),
    );
    if (will) this.record(will);
    return will !== undefined;
  }

  record(will: Will): void {
    if (this.#pending.delete(will)) this.host.publishedAlready(will.sender, will.event);
  }
}
