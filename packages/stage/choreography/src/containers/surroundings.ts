import type { Trace } from '@rehearsal/core';
import type { Place, TrustFiles } from '@rehearsal/redirects';
import type { ListenOptions } from '@rehearsal/transport';
import type { Player } from '../definition/cast';
import type { Definition } from '../definition/definition';
import type { FixedAddress } from '../definition/fixed-address';
import type { Casting } from '../running/casting';
import type { Journal } from '../running/journal';
import type { Redirect } from '../running/redirect';

export interface ContainerSurroundings {
  readonly definition: Definition;
  readonly casting: Casting;
  readonly trace: Trace;
  readonly journal: Journal;
  readonly network: ListenOptions;
  /** The hosts that may be called although the descriptor gives them no address. */
  readonly allowed: readonly Place[];
  /** Known once the stage is open. An edge is its `host:port` in this process. */
  readonly redirectsOf: (player: Player) => readonly Redirect[];
  readonly trustFiles: () => TrustFiles | undefined;
  /** `host:port` at which a container that is no service reaches the owner of an address. */
  readonly entranceOf: (address: FixedAddress) => Promise<string | undefined>;
}
