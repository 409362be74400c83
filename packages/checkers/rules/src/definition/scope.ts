import { DefinitionSite } from './definition-site';
import { allOf, not, type Label } from './label';
import type { Precedence, Scenario } from './rule-definition';

/** The part of a trace that a shorthand speaks of. The delimiters themselves are outside it. Default: all of it. */
export interface RuleScope {
  /** Before the first such message, if there is one. */
  readonly before?: Label | undefined;
  /** After the first such message; with `until`, after each. */
  readonly after?: Label | undefined;
  /** Ends each stretch that `after` begins, if it comes. */
  readonly until?: Label | undefined;
  /** From each message with the first label to the next with the second, if that comes. */
  readonly between?: readonly [Label, Label] | undefined;
}

export const SCOPE_KEYS = ['before', 'after', 'until', 'between'] as const;

type Points = Readonly<Record<string, Label>>;

interface Frame {
  readonly points: Points;
  readonly order: readonly Precedence[];
}

function frameOf({ before, after, until, between }: RuleScope): Frame {
  if (between !== undefined) {
    return {
      points: { opening: between[0], closing: between[1] },
      order: [{ from: 'opening', to: 'closing', next: true }],
    };
  }
  if (before !== undefined)
    return { points: { closing: before }, order: [{ from: 'begin', to: 'closing', without: before }] };
  if (after === undefined) return { points: {}, order: [] };
  return {
    points: { opening: after },
    order: until === undefined ? [{ from: 'begin', to: 'opening', without: after }] : [],
  };
}

function checkScope(scope: RuleScope, site: DefinitionSite): void {
  const given = SCOPE_KEYS.filter((key) => scope[key] !== undefined).join(' with ');
  if (!['', 'before', 'after', 'after with until', 'between'].includes(given)) {
    throw site.error(`"${given}" is not a scope. Use one of: before; after; after with until; between.`);
  }
  if (given === 'between' && site.at('between').list(scope.between).length !== 2) {
    throw site
      .at('between')
      .error('give two labels: the one that opens the scope and the one that closes it.');
  }
}

type Builder = (points: Points, order?: readonly Precedence[]) => Scenario;

/** Builds the scenarios of a rule whose points all lie inside a scope. */
export function inScope(ruleName: string, scope: RuleScope): { when: Builder; require: Builder } {
  checkScope(scope, DefinitionSite.ofRule(ruleName));
  const { until } = scope;
  const frame = frameOf(scope);
  const confine = (name: string): Precedence[] => [
    ...('opening' in frame.points
      ? [{ from: 'opening', to: name, ...(until !== undefined && { without: until }) }]
      : []),
    ...('closing' in frame.points ? [{ from: name, to: 'closing' }] : []),
  ];
  const inside = (points: Points, order: readonly Precedence[] = []): Frame => ({
    points: Object.fromEntries(
      Object.entries(points).map(([name, label]) => [
        name,
        until === undefined ? label : allOf(label, not(until)),
      ]),
    ),
    order: [...Object.keys(points).flatMap(confine), ...order],
  });
  return {
    require: inside,
    when(points, order) {
      const own = inside(points, order);
      return { points: { ...frame.points, ...own.points }, order: [...frame.order, ...own.order] };
    },
  };
}
