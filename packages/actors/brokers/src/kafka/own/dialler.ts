import { hostInUrl } from '@rehearsal/http';
import { clock, codeOf, messageOf } from '@rehearsal/support';
import type { AdapterSettings } from '../../adapter';
import { hostsOf } from '../../bootstrap-url';
import { Disconnection } from './failures';
import { NodeConnection } from './node-connection';
import { Login } from './sasl';

export type DialSettings = Pick<AdapterSettings, 'dial' | 'timeout'>;

export interface KafkaNode {
  readonly nodeId: number;
  readonly host: string;
  readonly port: number;
}

/** What an address that does not answer is given before the next is tried as well. */
const HEAD_START = 250;
/** So that our error, which names the address, comes before that of the timeout. */
const PART_OF_TIMEOUT = 0.8;

/** Opens connections that are greeted and logged in, and closes them all. */
export class Dialler {
  isOpen = true;
  readonly #login: Login;
  readonly #connections = new Set<NodeConnection>();

  constructor(
    private readonly url: URL,
    private readonly settings: DialSettings,
  ) {
    this.#login = new Login(url);
  }

  /** To the first that answers, of the URL's hosts and the nodes. Fails as the first of them did. */
  async openAny(nodes: readonly KafkaNode[]): Promise<NodeConnection> {
    const addresses = [...hostsOf(this.url), ...nodes.map((node) => this.#urlOf(node))];
    const attempts: Promise<NodeConnection>[] = [];
    for (const address of new Map(addresses.map((one) => [one.host, one])).values()) {
      attempts.push(this.#open(address));
      let cancel = (): void => {};
      const headStart = new Promise<void>((resolve) => (cancel = clock.after(HEAD_START, resolve)));
      const opened = await Promise.race([Promise.any(attempts), headStart]).catch(() => undefined);
      cancel();
      if (opened) break;
    }
    const first = await Promise.any(attempts).catch(({ errors }: AggregateError) =>
      Promise.reject(errors[0] as Error),
    );
    for (const attempt of attempts)
      attempt.then((one) => one === first || one.close()).catch(() => undefined);
    return first;
  }

  async openNode(node: KafkaNode): Promise<NodeConnection> {
    const url = this.#urlOf(node);
    return this.#open(url).catch((cause: unknown) => {
      if (!this.isOpen || !(cause instanceof Disconnection)) throw cause;
      const where = `its node ${node.nodeId} cannot be reached at ${url.host}`;
      throw new Disconnection(`${where}, the address in its "advertised.listeners" (${cause.message})`);
    });
  }

  close(): void {
    this.isOpen = false;
    for (const connection of this.#connections) connection.close(new Error('it was stopped meanwhile'));
  }

  #urlOf({ host, port }: KafkaNode): URL {
    return new URL(`${this.url.protocol}//${hostInUrl(host)}:${port}`);
  }

  #open(address: URL): Promise<NodeConnection> {
    return this.#login.admit(async () => {
      if (!this.isOpen) throw new Error('it was stopped meanwhile');
      const connection = new NodeConnection(this.settings.dial(address));
      this.#connections.add(connection);
      void connection.closed.then(() => this.#connections.delete(connection));
      const limit = Math.round(this.settings.timeout * PART_OF_TIMEOUT);
      const cancel = clock.after(limit, () => connection.close(new Error(`no answer came in ${limit} ms`)));
      try {
        await connection.greet();
        return connection;
      } catch (error) {
        connection.close();
        throw this.#explained(error);
      } finally {
        cancel();
      }
    });
  }

  /** Kafka says nothing to a client that has guessed wrongly about TLS. */
  #explained(error: unknown): unknown {
    const cause = error instanceof Disconnection ? error.cause : error;
    const hasHungUp = cause === undefined || /ECONNRESET|EPIPE|WRONG_VERSION/.test(codeOf(cause) ?? '');
    if (!hasHungUp) return error;
    return new Disconnection(
      this.url.protocol === 'kafkas:'
        ? `it hung up (${messageOf(error).trim()}). Without TLS, the URL starts with kafka://`
        : 'it hung up without a word. If it is Kafka with TLS, the URL starts with kafkas://',
    );
  }
}
