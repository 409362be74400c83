import { RehearsalError } from '@rehearsal/support';
import type { Party } from '../../broker-event';
import type { FrameReader, Link, Tap } from '../../taps/link';
import { amqpEvent, keysOf } from '../amqp-event';
import { CommandReader, encodeCommand, frameSize, type Command } from '../wire/frames';
import { newMethod } from '../wire/methods';
import { readProperties } from '../wire/properties';
import { AmqpChannel } from './amqp-channel';
import type { AmqpContext } from './channel-ends';

const PRECONDITION_FAILED = 406;

/** The queues that a publish to the default exchange names. */
function queuesNamedBy({ method: { exchange, routingKey }, content }: Command): string[] {
  if (content === undefined || exchange !== '') return [];
  if (!content.properties.includes('CC')) return [routingKey];
  return keysOf(amqpEvent(exchange, routingKey, content.body, readProperties(content.properties)));
}

/** One service's AMQP connection. */
export class AmqpTap implements Tap {
  readonly fromService: FrameReader;
  readonly fromBroker: FrameReader;
  readonly #channels = new Map<number, AmqpChannel>();
  #frameMax = 0;

  constructor(
    private readonly link: Link,
    private readonly party: Party,
    private readonly context: AmqpContext,
  ) {
    this.fromService = this.#reader(
      (channel, command) => {
        if (command.method.name === 'connection.tune-ok') this.#frameMax = command.method.frameMax;
        const vetting = context.estate?.vet(channel.withQueue(command.method), queuesNamedBy(command));
        if (vetting === undefined) return channel.fromService(command);
        const verdict = vetting.then(
          () => undefined,
          (error: unknown) => this.#refuse(error),
        );
        context.host.holdUp(link.holdUp(verdict, () => channel.fromService(command)));
      },
      (frame) => link.toBroker(frame),
    );
    this.fromBroker = this.#reader(
      (channel, command) => channel.fromBroker(command),
      (frame) => link.toService(frame),
    );
  }

  closed(): void {
    for (const channel of this.#channels.values()) channel.closed();
    this.context.topology.connectionClosed(this);
  }

  /** Tells the service as the broker would, so that the cause is in its own log too. */
  #refuse(error: unknown): void {
    if (!this.link.isOpen) return;
    if (!(error instanceof RehearsalError)) throw error;
    this.context.host.refuse(error);
    // A text has at most 255 bytes, and no method is to blame.
    const text = Buffer.from(error.message).toString('utf8', 0, 250);
    const method = newMethod('connection.close', { code: PRECONDITION_FAILED, text, rest: Buffer.alloc(4) });
    this.link.toService(encodeCommand(0, { method }, this.#frameMax));
    this.link.close();
  }

  #reader(
    handle: (channel: AmqpChannel, command: Command) => void,
    forward: (frame: Buffer) => void,
  ): FrameReader {
    const { maxBodyBytes } = this.context.settings;
    const onCommand = (number: number, command: Command): void => {
      handle(this.#channel(number), command);
      if (command.method.name === 'channel.close-ok') this.#channels.delete(number);
    };
    const commands = new CommandReader(maxBodyBytes, onCommand, forward);
    return { sizeOf: (bytes) => frameSize(bytes, maxBodyBytes), read: (frame) => commands.read(frame) };
  }

  #channel(number: number): AmqpChannel {
    const known = this.#channels.get(number);
    if (known) return known;
    const { link, party } = this;
    const framesOf = (command: Command): readonly Buffer[] =>
      command.frames ?? [encodeCommand(number, command, this.#frameMax)];
    const channel = new AmqpChannel({
      ...{ ...this.context, party, connection: this },
      refuse: (error) => this.#refuse(error),
      toBroker: (command) => framesOf(command).forEach((frame) => link.toBroker(frame)),
      toService: (command) => framesOf(command).forEach((frame) => link.toService(frame)),
    });
    this.#channels.set(number, channel);
    return channel;
  }
}
