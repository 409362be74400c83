import type { Label, Precedence, RuleDefinition, RuleVerdict, Scenario } from 'choreo-rehearsal';

/** A matcher that follows the definition word for word and shares no code with the product. It reads only bodies. */
export interface Step {
  readonly body: Readonly<Record<string, unknown>>;
  readonly time?: number;
}

type Assignment = Readonly<Record<string, number>>;

/** Every value that a variable can have in the random traces. */
export const VALUES = [1, 2];

function holds(label: Label, { body }: Step, values: Assignment): boolean {
  if (label === true) return true;
  if ('anyOf' in label) return label.anyOf.some((part) => holds(part, { body }, values));
  if ('allOf' in label) return label.allOf.every((part) => holds(part, { body }, values));
  if ('not' in label) return !holds(label.not, { body }, values);
  return Object.entries(label.body as Record<string, true | { $bind: string }>).every(
    ([field, wanted]) => body[field] === (wanted === true ? true : values[wanted.$bind]),
  );
}

function variablesOf(labels: unknown): string[] {
  return [
    ...new Set([...JSON.stringify(labels ?? {}).matchAll(/"\$bind":"(\w+)"/g)].map(([, name = '']) => name)),
  ];
}

function assignments(names: readonly string[], domain: readonly number[], base: Assignment): Assignment[] {
  return names.reduce(
    (all, name) => all.flatMap((one) => domain.map((value) => ({ ...one, [name]: value }))),
    [base],
  );
}

function guardHolds(guard: string, values: Assignment): boolean {
  const [left = '', sign, right = ''] = guard.split(' ');
  const [one, other] = [values[left] ?? Number(left), values[right] ?? Number(right)];
  return sign === '<' ? one < other : sign === '>=' ? one >= other : one !== other;
}

function edgeHolds(
  edge: Precedence,
  labels: Record<string, Label>,
  trace: readonly Step[],
  at: Assignment,
  values: Assignment,
): boolean {
  const [from, to] = [at[edge.from] as number, at[edge.to] as number];
  if (from >= to) return false;
  const between = trace.slice(from, to - 1);
  const recurs = (point: string): boolean => {
    const shared = variablesOf({ ...labels, [point]: true });
    const own = variablesOf(labels[point]).filter((name) => !shared.includes(name));
    return assignments(own, VALUES, values).some((free) =>
      between.some((step) => holds(labels[point] as Label, step, free)),
    );
  };
  return (
    !between.some((step) => edge.without !== undefined && holds(edge.without, step, values)) &&
    !(edge.next && recurs(edge.to)) &&
    !(edge.previous && recurs(edge.from)) &&
    (edge.within === undefined ||
      (trace[to - 1]?.time as number) - (trace[from - 1]?.time as number) <= edge.within)
  );
}

interface Match {
  readonly labels: Record<string, Label>;
  readonly at: Assignment;
  readonly values: Assignment;
}

function matchesOf(scenario: Scenario, trace: readonly Step[], outer: Match): Match[] {
  const { points = {}, order = [], same = [], distinct = [], where = [] } = scenario;
  const labels = { ...outer.labels, ...points };
  const fresh = variablesOf(points).filter((name) => !(name in outer.values));
  const positions = trace.map((_, place) => place + 1);
  const spread = (group: readonly string[], at: Assignment): number =>
    new Set(group.map((name) => at[name])).size;
  return assignments(fresh, VALUES, outer.values).flatMap((values) =>
    assignments(Object.keys(points), positions, outer.at)
      .filter(
        (at) =>
          Object.entries(points).every(([name, label]) =>
            holds(label, trace[(at[name] as number) - 1] as Step, values),
          ) &&
          order.every((edge) => edgeHolds(edge, labels, trace, at, values)) &&
          same.every((group) => spread(group, at) === 1) &&
          distinct.every((group) => spread(group, at) === group.length) &&
          [where].flat().every((guard) => guardHolds(guard as string, values)),
      )
      .map((at) => ({ labels, at, values })),
  );
}

export function bruteForce(
  { when = {}, require: required = [] }: RuleDefinition,
  trace: readonly Step[],
): RuleVerdict {
  const matches = matchesOf(when, trace, { labels: {}, at: { begin: 0, end: trace.length + 1 }, values: {} });
  if (
    matches.some((match) => required.every((consequent) => matchesOf(consequent, trace, match).length === 0))
  )
    return 'violated';
  return matches.length === 0 && required.length > 0 ? 'vacuous' : 'satisfied';
}
