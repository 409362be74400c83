import type { BrokerOptions } from '@rehearsal/brokers';
import type { ModelOptions } from '@rehearsal/conformance';
import type { Service, TraceOptions } from '@rehearsal/core';
import type { Role } from './role';

export interface BrokerDescription extends Pick<
  BrokerOptions,
  'contract' | 'schemas' | 'operationField' | 'isolate' | 'exchange' | 'timeout' | 'turnTimeout' | 'tls'
> {
  /** Your own broker. It may use `${env.NAME}`. Left out or empty, an MQTT broker runs in the test's process. */
  readonly url?: string | undefined;
}

export interface ModelDescription extends ModelOptions {
  /** The BPMN file. */
  readonly file: string;
}

/** Where interceptors and broker taps listen, for services in containers. */
export interface Network {
  /** The address to bind. Default: `127.0.0.1`. */
  readonly host?: string | undefined;
  /** The host by which services reach this machine, such as `host.docker.internal`. */
  readonly advertisedHost?: string | undefined;
}

/** A call that puts the system into its starting state. */
export interface SetUpCall {
  /** A role or a service. */
  readonly call: string;
  readonly operation: string;
  /** The whole request. Default: an empty one. */
  readonly input?: object | undefined;
}

export interface ChoreographyOptions {
  readonly name?: string | undefined;
  readonly roles: readonly Role[];
  /** Each needs a name. A role that none of them plays is mocked. */
  readonly services?: readonly Service[] | undefined;
  readonly brokers?: Readonly<Record<string, BrokerDescription>> | undefined;
  readonly model?: string | ModelDescription | undefined;
  /** The role in whose name the test's clients call. Default: `test`, which is no role. */
  readonly tester?: string | undefined;
  /** Made in order once every service is ready, and left out of the trace. */
  readonly setUp?: readonly SetUpCall[] | undefined;
  readonly trace?: TraceOptions | undefined;
  readonly network?: Network | undefined;
}

export const CHOREOGRAPHY_OPTION_NAMES = [
  ...(['name', 'roles', 'services', 'brokers', 'model', 'tester', 'setUp', 'trace', 'network'] as const),
] satisfies (keyof ChoreographyOptions)[];
