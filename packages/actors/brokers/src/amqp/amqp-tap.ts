import type { AdapterHost, AdapterSettings } from '../adapter';
import type { Party } from '../broker-event';
import type { FrameReader, Link, Tap } from '../taps/link';
import { AmqpChannel } from './amqp-channel';
import type { AmqpEvent } from './amqp-event';
import { CommandReader, encodeCommand, frameSize, type Command } from './frames';
import type { NameSpace } from './name-space';
import type { Topology } from './topology';

/** What all the connections to one broker share. */
export interface AmqpContext {
  readonly host: AdapterHost<AmqpEvent>;
  readonly settings: AdapterSettings;
  readonly topology: Topology;
  readonly names: NameSpace;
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
        channel.fromService(command);
      },
      (frame) => link.toBroker(frame),
    );
    this.fromBroker = this.#reader(
      (channel, command) => channel.fromBroker(context.names.inward(command)),
      (frame) => link.toService(frame),
    );
  }

  closed(): void {
    for (const channel of this.#channels.values()) channel.closed();
    this.context.topology.connectionClosed(this);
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
    const { host, topology, names } = this.context;
    const channel = new AmqpChannel({
      ...{ host, topology, party, connection: this },
      toBroker: (command) => link.toBroker(encodeCommand(number, names.outward(command), this.#frameMax)),
      toService: (command) => link.toService(encodeCommand(number, command, this.#frameMax)),
    });
    this.#channels.set(number, channel);
    return channel;
  }
}
