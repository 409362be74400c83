import { nearName } from '@rehearsal/support';
import type { Definition } from './definition';

/** A service that misspells its role's name would run to no purpose, while a mock took its place. */
export function refuseMisspeltPlayers({ cast, plans }: Definition): void {
  const vacant = cast.vacant.map(({ name }) => name);
  const used = plans.flatMap(({ needs, references }) => [
    ...needs,
    ...references.map((to) => (to.kind === 'partner' && to.caller ? to.callee.player : undefined)),
  ]);
  for (const player of cast.players) {
    const { plays, helps } = player.service.options;
    if (player.roles.length > 0 || (plays ?? helps) !== undefined || used.includes(player)) continue;
    const meant = nearName(player.name, vacant);
    if (meant !== undefined) {
      throw player.site.error(
        `it plays no role, and nobody plays "${meant}". Name it "${meant}", or say what it plays or helps.`,
      );
    }
  }
}
