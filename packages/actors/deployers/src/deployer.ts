/** Changes the number of nodes that play a role. */
export interface Deployer {
  /**
   * Resolves when exactly `nodes` nodes are ready and share the role's requests. It may resolve to the URL that now
   * reaches them; otherwise the role keeps its address.
   */
  scale(role: string, nodes: number): Promise<string | void>;
  /** Puts every role back as it was found. It is called after a failure too, and maybe more than once. */
  restore(): Promise<void>;
}
