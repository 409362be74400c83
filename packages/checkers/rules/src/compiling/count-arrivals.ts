import type { Counting } from './arrival';
import { compileLabel, type CompiledLabel } from './compile-label';
import type { CompiledRule, CompiledScenario } from './compiled-rule';

function counted(label: CompiledLabel, counting: Counting): CompiledLabel {
  return label.counting === counting ? label : compileLabel(label.source, label.site, counting);
}

/** The points that are the same message as one of the antecedent's, those included. */
function chosenPoints({ names, points, same }: CompiledScenario): Set<number> {
  const chosen = new Set([...names.keys()].slice(0, names.length - points.length));
  for (const id of chosen) {
    for (const pair of same) if (pair.includes(id)) pair.forEach((other) => chosen.add(other));
  }
  return chosen;
}

/** Whatever an antecedent forbids excuses the rule, so only what arrived counts there. */
function countedAntecedent(scenario: CompiledScenario, counting: Counting): CompiledScenario {
  const edges = scenario.edges.map((edge) => ({
    ...edge,
    bans: edge.bans.map((ban) => ({ ...ban, label: counted(ban.label, counting) })),
  }));
  return { ...scenario, edges };
}

/** A consequent's points are obligations. "The next one" is then the next that arrived, as after a retry. */
export function countedConsequent(scenario: CompiledScenario, counting: Counting): CompiledScenario {
  const chosen = chosenPoints(scenario);
  const points = scenario.points.map((point) => ({
    ...point,
    label: counted(point.label, chosen.has(point.id) && counting !== 'sent' ? 'describes' : counting),
  }));
  const edges = scenario.edges.map((edge) => ({
    ...edge,
    bans: edge.bans.map((ban) => {
      const owner = points.find(({ id }) => id === ban.pointId && !chosen.has(id));
      return owner ? { ...ban, label: owner.label } : ban;
    }),
  }));
  return { ...scenario, points, edges };
}

/** The rule in which a message that does not count can break it, but never helps it to hold. */
export function countArrivals(rule: CompiledRule, counting: 'arrived' | 'expected'): CompiledRule {
  return {
    name: rule.name,
    antecedent: countedAntecedent(rule.antecedent, counting),
    consequents: rule.consequents.map((consequent) => countedConsequent(consequent, counting)),
  };
}
