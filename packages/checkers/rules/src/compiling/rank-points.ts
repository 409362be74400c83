import type { DefinitionSite } from '../definition/definition-site';
import type { CompiledScenario } from './compiled-rule';

/** For each point, one that stands for all of its aliases. */
function aliasGroups({ names, same }: CompiledScenario): number[] {
  let groups = names.map((_, id) => id);
  for (const [one, other] of same) {
    const [kept, merged] = [groups[one] as number, groups[other]];
    groups = groups.map((group) => (group === merged ? kept : group));
  }
  return groups;
}

/** For each point, the length of the longest chain before it. Refuses constraints that no trace can meet. */
export function rankPoints(scenario: CompiledScenario, site: DefinitionSite): number[] {
  const { names, edges, distinct } = scenario;
  const groups = aliasGroups(scenario);
  const nameOf = (group: number): string => names.filter((_, id) => groups[id] === group).join(' = ');
  const clash = distinct.find(([one, other]) => groups[one] === groups[other]);
  if (clash) {
    throw site
      .at('distinct')
      .error(`"${names[clash[0]]}" and "${names[clash[1]]}" cannot be both the same and distinct.`);
  }

  const ranks = new Map<number, number>();
  function rankOf(group: number, later: readonly number[]): number {
    if (later.includes(group)) {
      const cycle = [group, ...later.slice(0, later.indexOf(group) + 1)].map(nameOf).join(' -> ');
      throw site.at('order').error(`the order has a cycle: ${cycle}. Remove or reverse one of these steps.`);
    }
    const rank =
      ranks.get(group) ??
      edges
        .filter((edge) => groups[edge.to] === group)
        .reduce(
          (most, edge) => Math.max(most, 1 + rankOf(groups[edge.from] as number, [group, ...later])),
          0,
        );
    ranks.set(group, rank);
    return rank;
  }
  return groups.map((group) => rankOf(group, []));
}
