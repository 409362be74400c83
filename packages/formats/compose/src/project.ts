import type { PlainObject } from '@rehearsal/support';

export interface ComposeBuild {
  /** An absolute path, or the address of a repository. */
  readonly context: string;
  /** Relative to the context, or absolute. */
  readonly dockerfile: string;
  readonly dockerfileInline?: string;
  readonly target?: string;
  readonly args: Readonly<Record<string, string>>;
}

export interface ComposePort {
  /** The port in the container. */
  readonly target: number;
  /** The port on the host, or a range from which the engine picks one. */
  readonly published?: string;
  readonly hostIp?: string;
  readonly protocol: string;
}

export interface ComposeVolume {
  /** Such as `bind`, `volume` or `tmpfs`. */
  readonly type: string;
  /** A volume's name, or the absolute path that is bound. */
  readonly source?: string;
  readonly target: string;
  readonly readOnly: boolean;
}

export interface ComposeHealthcheck {
  /** Starts with `CMD`, `CMD-SHELL` or `NONE`, which `disable` gives too. Empty if the image's own test applies. */
  readonly test: readonly string[];
  /** In milliseconds, as is `startPeriod`. */
  readonly interval?: number;
  readonly startPeriod?: number;
  readonly retries?: number;
}

/** A service, with its files merged, its variables filled in and each short syntax spelled out. */
export interface ComposeService {
  readonly name: string;
  readonly image?: string;
  readonly build?: ComposeBuild;
  readonly command?: readonly string[];
  readonly entrypoint?: readonly string[];
  readonly workingDir?: string;
  /** With its `env_file`s. A variable that has no value anywhere is left out. */
  readonly environment: Readonly<Record<string, string>>;
  readonly ports: readonly ComposePort[];
  /** The TCP ports under `expose`. */
  readonly expose: readonly number[];
  /** Also what `links`, `volumes_from` and `network_mode: service:…` imply. */
  readonly dependsOn: ReadonlyMap<string, { readonly condition: string; readonly required: boolean }>;
  readonly healthcheck?: ComposeHealthcheck;
  /** `default` if it names none, and empty with a `networkMode`. */
  readonly networks: ReadonlyMap<string, { readonly aliases: readonly string[] }>;
  readonly networkMode?: string;
  readonly containerName?: string;
  readonly hostname?: string;
  readonly links: readonly { readonly service: string; readonly alias: string }[];
  readonly extraHosts: readonly { readonly host: string; readonly address: string }[];
  readonly volumes: readonly ComposeVolume[];
  readonly profiles: readonly string[];
  readonly replicas: number;
  /** The merged mapping in Compose's long syntax, with absolute paths. A `$` in it is a plain character. */
  readonly raw: PlainObject;
}

export interface ComposeProject {
  /** Absolute paths, in the order in which they were merged. */
  readonly files: readonly string[];
  readonly folder: string;
  readonly name: string;
  /** The active profiles. */
  readonly profiles: readonly string[];
  /** Those that the active profiles enable. */
  readonly services: ReadonlyMap<string, ComposeService>;
  /** The profiles of each service that is not enabled. */
  readonly disabled: ReadonlyMap<string, readonly string[]>;
  /** As they are declared, and `default` if a service is on it. */
  readonly networks: ReadonlyMap<string, PlainObject>;
  readonly volumes: ReadonlyMap<string, PlainObject>;
  /** The values that were filled in, by their variables. They may be secrets. */
  readonly variables: ReadonlyMap<string, string>;
  /** The variables that were used without a value or a default, and so read as empty. */
  readonly unset: readonly string[];
}
