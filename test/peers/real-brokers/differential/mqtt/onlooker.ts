import { TEST_BROKER_URL } from '../../../../support/test-broker';
import { labelOf } from '../payload';
import { until } from '../route';
import { Device } from './device';
import { CLIENT_IDS, TOPICS, WILL_TOPICS } from './program';

/** A direct client that sees wills and the ends of connections, which no round trip of a program can wait for. */
export class Onlooker {
  /** The labels of all that were published. */
  readonly wills: string[] = [];
  readonly device = new Device(TEST_BROKER_URL!, { protocolVersion: 5, clientId: 'onlooker', clean: true });
  #ended: string[] = [];

  async start(): Promise<void> {
    await this.device.connected();
    this.device.client.on('message', (topic, payload) => {
      if (WILL_TOPICS.includes(topic)) return void this.wills.push(labelOf(payload));
      const id = /Client (\S+) (?:disconnected|closed its connection)/.exec(payload.toString())?.[1];
      if (id) this.#ended.push(id.startsWith('auto-') ? '' : id);
    });
    await this.device.client.subscribeAsync(['$SYS/broker/log/N', ...WILL_TOPICS]);
  }

  async watchEnd(clientId: string, end: () => Promise<void>): Promise<void> {
    this.#ended = [];
    await end();
    await until(`The end of "${clientId}" in Mosquitto's log`, true, () => this.#ended.includes(clientId));
  }

  /** Removes the sessions, with their delayed wills, and then the retained events. */
  async cleanUp(): Promise<void> {
    for (const clientId of CLIENT_IDS) {
      const successor = new Device(TEST_BROKER_URL!, { protocolVersion: 5, clientId, clean: true });
      await successor.connected();
      await successor.perform({ do: 'end', how: 'politely' });
    }
    const messages = [...TOPICS, ...WILL_TOPICS].map((topic) => ({ topic, label: '', retain: true }));
    await this.device.perform({ do: 'publish', qos: 1, messages });
    await this.device.perform({ do: 'end', how: 'politely' });
  }
}
