import type { ContractOptions } from '@rehearsal/contract';
import type { Limits, Trace } from '@rehearsal/core';
import type { ContractSource } from '@rehearsal/exchange';
import type { FaultPlan } from '@rehearsal/faults';
import type { ClientTls, ServerTls } from '@rehearsal/http';
import { LISTEN_OPTION_NAMES, type ListenOptions } from '@rehearsal/transport';
import type { EventOptions } from './broker-event';
import type { RegistryOption } from './registry/registry-client';

/** `port` is that of `url`; the addresses of `urlFor` get free ones. */
export interface BrokerOptions
  extends ListenOptions, Pick<ContractOptions, 'allowImportsFrom' | 'importMap'> {
  /** What the embedded broker speaks. Default: `mqtt`. With a URL, it must agree with the scheme. */
  readonly protocol?: 'mqtt' | 'kafka' | undefined;
  /** Default: a new one. */
  readonly trace?: Trace | undefined;
  /** The AsyncAPI documents that describe all its events: paths, URLs or loaded ones. `start()` loads them. */
  readonly contract?: ContractSource | readonly ContractSource[] | undefined;
  /** A JSON Schema for each topic, topic filter or operation. */
  readonly schemas?: Readonly<Record<string, object | boolean>> | undefined;
  /** The URL of your Kafka schema registry, with `user:password@` if need be. It is only read. */
  readonly registry?: RegistryOption | undefined;
  /** The payload field that names an event's operation, such as `type`. Default: its topic is its operation. */
  readonly operationField?: string | undefined;
  /** `false` joins the broker's other clients: it waits for no turn, and nothing is purged or deleted. */
  readonly isolate?: boolean | undefined;
  /** The AMQP exchange that tests and mocks publish to. Default: `amq.topic`. */
  readonly exchange?: string | undefined;
  /** How long the broker may take over a connection, a publish or a reset. Default: 4,000 ms. */
  readonly timeout?: number | undefined;
  /** How long `start()` waits for other runs to finish with the broker. Default: 600,000 ms. */
  readonly turnTimeout?: number | undefined;
  /** For an `mqtts://`, `amqps://` or `kafkas://` broker. */
  readonly tls?: ClientTls | undefined;
  /** A certificate for the services' addresses, which then take TLS as well as plain connections. */
  readonly serverTls?: ServerTls | undefined;
  readonly limits?: Partial<Limits> | undefined;
  /** @internal Shared with the other actors of a choreography. */
  readonly faults?: FaultPlan | undefined;
}

export interface PublishOptions extends EventOptions {
  /** The role that the trace gives as the sender. Default: `test`. */
  readonly from?: string | undefined;
  /** The values for an operation's address, such as `{ id: 7 }` for `orders/{id}`. */
  readonly parameters?: Readonly<Record<string, unknown>> | undefined;
  /** `false` sends a payload that breaks its contract. */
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
  'key',
  'partition',
  'parameters',
];

export const BROKER_OPTION_NAMES = [
  ...['trace', 'contract', 'schemas', 'operationField', 'faults', 'allowImportsFrom', 'importMap'],
  ...['protocol', 'isolate', 'exchange', 'timeout', 'turnTimeout', 'tls', 'serverTls', 'registry', 'limits'],
  ...LISTEN_OPTION_NAMES,
];
