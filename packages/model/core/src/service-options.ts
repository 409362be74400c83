/** What a service's function may give back. Only `stop` is needed. */
export interface StartedService {
  stop(): unknown;
  /** Forgets its state. `run.reset()` calls it. */
  reset?(): unknown;
  /** Where it listens, if not on the port that it was given, as when a container's port is mapped. */
  readonly url?: string | undefined;
}

/** Starts a service with this environment, and resolves to the way to stop it. */
export type StartService = (
  env: Readonly<Record<string, string>>,
) => StartedService | (() => unknown) | Promise<StartedService | (() => unknown)>;

/**
 * Its port accepts connections; it has been started; its container's health check passes; gRPC's health service says
 * that the server, or the named service, is serving; a GET of a path succeeds; or it has printed a line.
 */
export type ServiceReadiness =
  | 'port'
  | 'started'
  | 'healthy'
  | 'serving'
  | { readonly serving: string }
  | { readonly path: string }
  | { readonly output: string | RegExp };

export interface ServiceOptions {
  /** What traces and failures call it. Default: the name in its contract. */
  readonly name?: string | undefined;
  /** Where it listens. Default: the address in its contract, or the contract's own URL. */
  readonly endpoint?: string | undefined;
  /** Its roles in a choreography. Default: the role that has its name, if there is one. */
  readonly plays?: string | readonly string[] | undefined;
  /** For a helper that plays no role: the role that it is a part of, and in whose name it calls others. */
  readonly helps?: string | undefined;
  /** The program that starts it, and its arguments. No shell reads it. */
  readonly command?: string | readonly string[] | undefined;
  /** The function that starts it, in this process or in a container. */
  readonly start?: StartService | undefined;
  /** Its service in the choreography's Compose files. A command or a function runs in that container's place, with its environment. */
  readonly container?: string | undefined;
  /** The port that it listens on whatever it is told. */
  readonly port?: number | undefined;
  /** The command's working folder. */
  readonly cwd?: string | undefined;
  /** Its environment, with templates such as `${bank.url}`. `PORT` is its port unless it is set here. */
  readonly env?: Readonly<Record<string, string | number | boolean>> | undefined;
  /** The path at which it serves its role, or one for each role. Default: that of the address in the contract. */
  readonly path?: string | Readonly<Record<string, string>> | undefined;
  /** Default: its health for a gRPC role, `port` for a command that others call, and otherwise `started`. In any case, a call waits until it listens. */
  readonly ready?: ServiceReadiness | undefined;
  /** Default: 30,000 ms. */
  readonly readyTimeout?: number | undefined;
  /** In a choreography or a role check: it speaks only HTTP/2, so the test's calls and the probes of `ready` do too. */
  readonly http2?: boolean | undefined;
  /** The services or roles that must be ready before it starts. */
  readonly needs?: readonly string[] | undefined;
}

export const SERVICE_OPTION_NAMES = [
  ...(['name', 'endpoint', 'plays', 'helps', 'command', 'start', 'cwd', 'env', 'path'] as const),
  ...(['ready', 'readyTimeout', 'http2', 'needs', 'container', 'port'] as const),
] satisfies (keyof ServiceOptions)[];
