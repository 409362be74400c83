/** Where one service's dialling of a fixed address must lead. */
export interface Redirect {
  readonly host: string;
  readonly port: number;
  /** `host:port` of that service's own edge, for `Listener.at`. */
  readonly edge: string;
}
