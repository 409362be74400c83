import type { AdapterHost } from '../adapter';
import type { Party } from '../broker-event';
import type { AmqpEvent } from './amqp-event';
import type { Command } from './frames';
import type { Topology } from './topology';

/** What the parts of one channel's tap share. Commands are in the service's names, both ways. */
export interface ChannelEnds {
  readonly host: AdapterHost<AmqpEvent>;
  readonly topology: Topology;
  readonly party: Party;
  readonly connection: object;
  readonly toBroker: (command: Command) => void;
  readonly toService: (command: Command) => void;
}
