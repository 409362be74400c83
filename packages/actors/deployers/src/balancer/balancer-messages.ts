/** To the worker. It answers when no request is left on a node that the list no longer has. */
export interface NodeList {
  readonly origins: readonly string[];
}

/** From the worker: once when it listens, and then once for each list. */
export interface Acknowledgement {
  readonly port: number;
}
