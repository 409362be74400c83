import type { BrokerOptions } from '@rehearsal/brokers';
import type { ModelOptions } from '@rehearsal/conformance';
import type { Service, TraceOptions } from '@rehearsal/core';
import type { Role } from './role';

/** Its port accepts connections; its container's health check passes; it has printed a line; or a command succeeds. */
export type ServerReadiness =
  | 'port'
  | 'healthy'
  | { readonly output: string | RegExp }
  | { readonly command: string | readonly string[] };

/** How a run starts a server that plays no role. */
export interface ServerDescription {
  /** No shell reads it. It may use `${port}`, `${host}`, `${folder}` and `${env.NAME}`, as may `env` and its other commands. */
  readonly command?: string | readonly string[] | undefined;
  /** Its service in the choreography's Compose files. A command runs in that container's place. */
  readonly container?: string | undefined;
  /** The image of a container that is in no Compose file. */
  readonly image?: string | undefined;
  /** The port inside its container. Default: that of its address. */
  readonly port?: number | undefined;
  readonly cwd?: string | undefined;
  readonly env?: Readonly<Record<string, string | number | boolean>> | undefined;
  /** Default: `port`. */
  readonly ready?: ServerReadiness | undefined;
  /** Default: 30,000 ms. Each of its commands has as long. */
  readonly readyTimeout?: number | undefined;
  /** A command that is run whenever it has started and is ready, such as to create tables. */
  readonly init?: string | readonly string[] | undefined;
  /** The `host:port` that services dial, or several. */
  readonly address?: string | readonly string[] | undefined;
}

/** A plain TCP server, such as a database. */
export interface DependencyDescription extends ServerDescription {
  /** `host:port` of a server that runs already. It may use `${env.NAME}`. */
  readonly endpoint?: string | undefined;
  /** The command that `run.reset()` runs, inside the container if it has one. */
  readonly reset?: string | readonly string[] | undefined;
  /** `true` lets `init` and `reset` run on a server that the run did not start. */
  readonly disposable?: boolean | undefined;
}

export interface ComposeDescription {
  /** In the order in which they override each other. */
  readonly files: readonly string[];
  readonly profiles?: readonly string[] | undefined;
  /** Default: the `.env` beside the first file. */
  readonly envFile?: string | undefined;
  /** The program that runs them, such as `podman-compose`. Default: the first that is installed. */
  readonly command?: string | readonly string[] | undefined;
}

export interface BrokerDescription
  extends
    ServerDescription,
    Pick<
      BrokerOptions,
      'contract' | 'schemas' | 'operationField' | 'isolate' | 'exchange' | 'timeout' | 'turnTimeout' | 'tls'
    > {
  /**
   * Your own broker. It may use `${env.NAME}`, and `${host}` and `${port}` if the run starts it. Left out or empty, a
   * broker runs in the test's process.
   */
  readonly url?: string | undefined;
  /** Kafka's schema registry: a URL, which may use `${env.NAME}`, or the name of a dependency that the run starts. */
  readonly registry?: string | undefined;
  /** What the broker in the test's process speaks: `mqtt`, which is the default, or `kafka`. It may use `${env.NAME}`. */
  readonly protocol?: string | undefined;
}

export interface ModelDescription extends ModelOptions {
  /** The BPMN file. */
  readonly file: string;
}

/** Where interceptors and broker taps listen, for services in containers. */
export interface NetworkOptions {
  /** The address to bind. Default: `127.0.0.1`. */
  readonly host?: string | undefined;
  /** The host by which services reach this machine, such as `host.docker.internal`. */
  readonly advertisedHost?: string | undefined;
  /** With fixed addresses: the other hosts that services may reach, unrecorded, as `host` or `host:port`. */
  readonly allow?: readonly string[] | undefined;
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
  readonly dependencies?: Readonly<Record<string, DependencyDescription>> | undefined;
  /** The Compose file that has the containers. A single one is joined by its override file, as Compose does. */
  readonly compose?: string | ComposeDescription | undefined;
  readonly model?: string | ModelDescription | undefined;
  /** The role in whose name the test's clients call. Default: `test`, which is no role. */
  readonly tester?: string | undefined;
  /** Made in order once every service is ready, and left out of the trace. */
  readonly setUp?: readonly SetUpCall[] | undefined;
  readonly trace?: TraceOptions | undefined;
  readonly network?: NetworkOptions | undefined;
}

export const CHOREOGRAPHY_OPTION_NAMES = [
  ...(['name', 'roles', 'services', 'brokers', 'model', 'tester', 'setUp', 'trace', 'network'] as const),
  ...(['dependencies', 'compose'] as const),
] satisfies (keyof ChoreographyOptions)[];
