import { ifItFits } from './nothing-fits';
import type { Site, Style } from './style';

/** A maximum count is tried as a boundary only up to this. */
const LARGEST_FILLED = 50;

/** Calls `make` for each required occurrence, and for as many optional ones as style and room allow. */
export function repeat(
  { minOccurs, maxOccurs }: { readonly minOccurs: number; readonly maxOccurs: number },
  site: Site,
  style: Style,
  make: (site: Site) => void,
): void {
  const spare = maxOccurs - minOccurs;
  const fills = spare > 1 && spare <= LARGEST_FILLED && site.room >= 1 && site.choices.chance(style.extreme);
  const extra = site.room <= 0 ? 0 : fills ? spare : Math.min(spare, style.mostExtra, Math.ceil(site.room));
  const room = site.room / Math.max(1, minOccurs + (fills ? extra : Math.min(extra, 2)));

  for (let index = 0; index < minOccurs; index++) make({ ...site, room, choices: site.choices.at(index) });
  // Deciding on the first alone lets "none at all" stay likely, however many more could follow.
  const likelihood = (minOccurs === 0 ? style.optional(site) : 1) * Math.min(1, site.room);
  if (extra === 0 || !site.choices.chance(fills ? 1 : likelihood)) return;
  for (let index = minOccurs; index < minOccurs + extra; index++) {
    const choices = site.choices.at(index);
    const isWanted = choices.chance(fills || index === 0 ? 1 : style.another);
    if (isWanted) ifItFits(() => make({ ...site, room: room < 1 ? 0 : room, choices }));
  }
}

/** The branches in the order to try them: a chosen one, then the smallest. Without room, the chosen one is smallest too. */
export function branchOrder<Branch>(
  branches: readonly Branch[],
  sizeOf: (branch: Branch) => number,
  site: Site,
): Branch[] {
  const bySize = branches
    .map((branch) => ({ branch, size: sizeOf(branch) }))
    .sort((a, b) => a.size - b.size || 0);
  const affordable = (bySize[0]?.size ?? 0) + (site.room < 1 ? 0 : site.room + 20);
  const chosen = site.choices.integer(0, bySize.filter(({ size }) => size <= affordable).length - 1);
  return [...bySize.splice(chosen, 1), ...bySize].map(({ branch }) => branch);
}
