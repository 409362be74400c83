import { clock, loadOutsideSandbox, messageOf } from '@rehearsal/support';
import type { Channel, ChannelModel, ConfirmChannel } from 'amqplib';
import type { AdapterSettings } from '../adapter';

function ignore(): void {}

/** What the broker said when it closed a channel. */
export function complaintIn(error: unknown): string {
  const text = messageOf(error);
  return /with message "(.*)"$/s.exec(text)?.[1] ?? text;
}

/** A connection of the adapter's own, which can be given up at any moment. */
export class OwnConnection {
  readonly #hangUp = new AbortController();
  #model: ChannelModel | undefined;
  readonly #idle = new Set<Channel>();

  constructor(
    readonly url: URL,
    private readonly settings: AdapterSettings,
  ) {}

  async open(onLoss: (cause: unknown) => void = ignore): Promise<this> {
    const options = { ...this.settings.tls, noDelay: true, signal: this.#hangUp.signal };
    const model = await loadOutsideSandbox<typeof import('amqplib')>('amqplib').connect(
      this.url.href,
      options,
    );
    this.#model = model;
    model.on('error', ignore);
    model.on('close', (cause: unknown) => this.#model === model && onLoss(cause));
    return this;
  }

  async channel(): Promise<Channel> {
    return (await this.#connected().createChannel()).on('error', ignore);
  }

  confirmChannel(): Promise<ConfirmChannel> {
    return this.#connected().createConfirmChannel();
  }

  /** On a channel that nothing else is using, as the broker closes one over any request that it refuses. */
  async ask<Answer>(request: (channel: Channel) => Promise<Answer>): Promise<Answer> {
    const [idle] = this.#idle;
    const channel = idle ?? (await this.channel());
    this.#idle.delete(channel);
    const answer = await request(channel);
    this.#idle.add(channel);
    return answer;
  }

  /** The same, but undefined if what it names is not there. */
  async askIfThere<Answer>(request: (channel: Channel) => Promise<Answer>): Promise<Answer | undefined> {
    return this.ask(request).catch((error: unknown) => {
      if (complaintIn(error).startsWith('NOT_FOUND')) return undefined;
      throw error;
    });
  }

  async close(): Promise<void> {
    const model = this.#model;
    const hangUp = this.#hangUp;
    this.#model = undefined;
    const cancel = clock.after(this.settings.timeout, () => hangUp.abort());
    await new Promise((resolve) => {
      hangUp.signal.addEventListener('abort', resolve);
      Promise.resolve(model?.close()).then(resolve, resolve);
    });
    cancel();
    hangUp.abort();
  }

  #connected(): ChannelModel {
    if (this.#model) return this.#model;
    throw new Error('the connection is closed');
  }
}
