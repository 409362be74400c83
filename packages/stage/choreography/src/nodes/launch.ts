/** Where a service is told to listen. */
export const LOOPBACK = '127.0.0.1';

/** A service's environment and command, filled in for one port. */
export interface Launch {
  readonly env: Readonly<Record<string, string>>;
  readonly command: readonly string[];
  /** The hosts at which it reaches the run's interceptors and taps, and which no proxy may come before. */
  readonly ourHosts: readonly string[];
}
