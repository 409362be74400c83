import type { AdapterHost, AdapterSettings } from '../../adapter';
import type { Party } from '../../broker-event';
import type { AmqpEvent } from '../amqp-event';
import type { Estate } from '../estate/estate';
import type { Command } from '../wire/frames';
import type { Topology } from '../model/topology';

/** What all the connections to one broker share. */
export interface AmqpContext {
  readonly host: AdapterHost<AmqpEvent>;
  readonly settings: AdapterSettings;
  readonly topology: Topology;
  /** Undefined where the run has not the broker to itself, and removes nothing. */
  readonly estate: Estate | undefined;
  /** A queue has come or gone, or has a new consumer. */
  readonly queuesChanged: () => void;
}

/** What the parts of one channel's tap share. */
export interface ChannelEnds extends AmqpContext {
  readonly party: Party;
  readonly connection: object;
  /** Ends the connection, and tells the service and the test why. */
  readonly refuse: (error: Error) => void;
  readonly toBroker: (command: Command) => void;
  readonly toService: (command: Command) => void;
}
