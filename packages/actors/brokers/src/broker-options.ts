import { randomUUID } from 'node:crypto';
import { resolveLimits, type Limits, type Trace } from '@rehearsal/core';
import type { FaultPlan } from '@rehearsal/faults';
import { checkClientTls, type ClientTls } from '@rehearsal/http';
import { checkDuration, checkOptionNames } from '@rehearsal/support';
import { LISTEN_OPTION_NAMES, type ListenOptions } from '@rehearsal/transport';
import type { AdapterSettings } from './adapter';
import type { EventOptions } from './broker-event';

/** Inside jest's 5 s, so that the failure is ours and names the broker. */
const DEFAULT_TIMEOUT = 4000;

/** `port` is that of `url`; the addresses of `urlFor` get free ones. */
export interface BrokerOptions extends ListenOptions {
  /** Default: a new one. */
  readonly trace?: Trace | undefined;
  /** A JSON Schema for each topic, topic filter or operation. */
  readonly schemas?: Readonly<Record<string, object | boolean>> | undefined;
  /** The payload field that names an event's operation, such as `type`. Default: its topic is its operation. */
  readonly operationField?: string | undefined;
  /** `false` uses the broker's real names, to join its other clients; nothing is then purged or deleted. */
  readonly isolate?: boolean | undefined;
  /** The AMQP exchange that tests and mocks publish to. Default: `amq.topic`. */
  readonly exchange?: string | undefined;
  /** How long the broker may take over a connection, a publish or a reset. Default: 4,000 ms. */
  readonly timeout?: number | undefined;
  /** For an `mqtts://` or `amqps://` broker. */
  readonly tls?: ClientTls | undefined;
  readonly limits?: Partial<Limits> | undefined;
  /** @internal Shared with the other actors of a choreography. */
  readonly faults?: FaultPlan | undefined;
}

export interface PublishOptions extends EventOptions {
  /** The role that the trace gives as the sender. Default: `test`. */
  readonly from?: string | undefined;
  /** `false` sends a payload that breaks its schema. */
  readonly validate?: boolean | undefined;
}

export const EVENT_OPTION_NAMES = [
  'headers',
  'correlationId',
  'replyTo',
  'contentType',
  'qos',
  'retain',
  'exchange',
];

const OPTION_NAMES = [
  ...['trace', 'schemas', 'operationField', 'isolate', 'exchange', 'timeout', 'tls', 'limits', 'faults'],
  ...LISTEN_OPTION_NAMES,
];

export function resolveSettings(options: BrokerOptions, isEmbedded: boolean): AdapterSettings {
  checkOptionNames('Broker', options, OPTION_NAMES);
  const { isolate = true, exchange = 'amq.topic', timeout = DEFAULT_TIMEOUT, tls } = options;
  return {
    prefix: isolate && !isEmbedded ? `rehearsal-${randomUUID().slice(0, 8)}` : '',
    hasOutsiders: !isolate && !isEmbedded,
    isEmbedded,
    exchange,
    tls: tls && checkClientTls(tls),
    timeout: checkDuration('timeout', timeout),
    maxBodyBytes: resolveLimits(options.limits).maxBodyBytes,
  };
}
