import { formatValue, isPlainObject, nearName, UsageError } from '@rehearsal/support';
import { DefinitionSite } from '../definition/definition-site';
import type { Guard, RuleDefinition, Scenario } from '../definition/rule-definition';
import { compileEdge, pointNamed } from './compile-edge';
import { compileGuard } from './compile-guard';
import { compileLabel } from './compile-label';
import {
  EMPTY_SCENARIO,
  END,
  type CompiledRule,
  type CompiledScenario,
  type Pair,
  type Point,
} from './compiled-rule';
import { countArrivals } from './count-arrivals';
import { rankPoints } from './rank-points';

function compilePoints({ points = {} }: Scenario, outer: CompiledScenario, site: DefinitionSite): Point[] {
  return Object.entries(site.object(points)).map(([name, label], index) => {
    if (EMPTY_SCENARIO.names.includes(name))
      throw site.at(name).error(`the name "${name}" is reserved. Choose another.`);
    if (outer.names.includes(name)) {
      const advice = 'To say more about its message, add a point of another name and list both under "same".';
      throw site.at(name).error(`"when" already has a point "${name}". ${advice}`);
    }
    return { id: outer.names.length + index, name, label: compileLabel(label, site.at(name)) };
  });
}

function compilePairs(groups: Scenario['same'], names: readonly string[], site: DefinitionSite): Pair[] {
  return site.list(groups).flatMap((group, index) => {
    const here = site.at(index);
    if (!Array.isArray(group) || group.length < 2) {
      throw here.error(
        `expected a list of two or more points, as in [["a", "b"]], not ${formatValue(group)}.`,
      );
    }
    const ids = group.map((name: string) => pointNamed(name, names, here));
    if (ids.some((id) => id <= END)) throw here.error('begin and end are not messages.');
    return ids.flatMap((one, place) => ids.slice(place + 1).map((other): Pair => [one, other]));
  });
}

function checkVariables({ points, edges, guards, variables }: CompiledScenario): void {
  const labels = [...points, ...edges.flatMap((edge) => edge.bans)].map(({ label }) => label);
  for (const { uses, site } of [...labels, ...guards]) {
    const unbound = uses.find((variable) => !variables.includes(variable));
    if (unbound === undefined) continue;
    const near = nearName(unbound, variables);
    const advice =
      near === undefined
        ? "Bind it in a point's label: outside not, and in every branch of an anyOf."
        : `Did you mean "${near}"?`;
    throw site.error(`the variable "${unbound}" is never bound. ${advice}`);
  }
}

/** A consequent together with its antecedent. */
export function joinScenarios(outer: CompiledScenario, inner: CompiledScenario): CompiledScenario {
  return {
    ...inner,
    points: [...outer.points, ...inner.points],
    edges: [...outer.edges, ...inner.edges],
    same: [...outer.same, ...inner.same],
    distinct: [...outer.distinct, ...inner.distinct],
    guards: [...outer.guards, ...inner.guards],
  };
}

function compileScenario(source: Scenario, outer: CompiledScenario, site: DefinitionSite): CompiledScenario {
  const {
    order,
    same,
    distinct,
    where = [],
  } = site.object(source, ['points', 'order', 'same', 'distinct', 'where']);
  const points = compilePoints(source, outer, site.at('points'));
  const names = [...outer.names, ...points.map((point) => point.name)];
  const variables = [...new Set([...outer.variables, ...points.flatMap((point) => point.label.binds)])];
  const inSight = [...outer.points, ...points];
  const guards: Guard[] = [where].flat();
  const scenario = {
    names,
    variables,
    points,
    edges: site
      .at('order')
      .list(order)
      .map((edge, index) => compileEdge(edge, names, inSight, site.at('order', index))),
    same: compilePairs(same, names, site.at('same')),
    distinct: compilePairs(distinct, names, site.at('distinct')),
    guards: guards.map((guard, index) => compileGuard(guard, variables, site.at('where', index))),
  };
  checkVariables(scenario);
  const ranks = rankPoints(joinScenarios(outer, scenario), site);
  scenario.edges.sort((one, other) => (ranks[one.from] as number) - (ranks[other.from] as number));
  return scenario;
}

function isEmpty({ points, edges, same, distinct, guards }: CompiledScenario): boolean {
  return [points, edges, same, distinct, guards].every((parts) => parts.length === 0);
}

/** Checks a definition, and numbers its points. */
export function compileRule(definition: RuleDefinition): CompiledRule {
  const name = isPlainObject(definition) ? definition.name : undefined;
  if (typeof name !== 'string' || name.trim() === '') {
    throw new UsageError(
      `A rule is an object with a name, { name, when, require }, not ${formatValue(definition)}.`,
    );
  }
  const site = DefinitionSite.ofRule(name);
  const { when = {}, require: required } = site.object(definition, ['name', 'when', 'require']);
  const antecedent = compileScenario(when, EMPTY_SCENARIO, site.at('when'));
  const consequents = site
    .at('require')
    .list(required)
    .map((source, index) => {
      const consequent = compileScenario(source, antecedent, site.at('require', index));
      if (!isEmpty(consequent)) return consequent;
      throw site
        .at('require', index)
        .error('this requires nothing, so the rule could never fail. Add a point or a constraint.');
    });
  if (isEmpty(antecedent) && consequents.length === 0)
    throw site.error('it says nothing. Give it "when", "require" or both.');
  return countArrivals({ name, antecedent, consequents }, 'arrived');
}
