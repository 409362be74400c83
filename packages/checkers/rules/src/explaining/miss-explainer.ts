import { explainClosest, hasArrived, matchesOperation, type Message, type Redactor } from '@rehearsal/core';
import { nearName } from '@rehearsal/support';
import { asAddressed } from '../compiling/arrival';
import { corePattern } from '../compiling/compile-pattern';
import { END, type CompiledScenario, type Point } from '../compiling/compiled-rule';
import { countedConsequent } from '../compiling/count-arrivals';
import { patternsOf } from '../definition/label';
import type { Breach } from '../matching/find-breach';
import type { Placement } from '../matching/placement';
import { canExtend, search } from '../matching/search';
import type { TraceIndex } from '../matching/trace-index';
import { fillPattern, formatLabel, formatValues } from './format-label';
import { nearestMiss } from './nearest-miss';

function tenths(milliseconds: number): number {
  return Math.ceil(milliseconds * 10) / 10;
}

function describeLoss(message: Message): string {
  if (message.outcome === 'pending' || (message.answers && hasArrived(message)))
    return 'this message matches, but it has not arrived yet:';
  if (hasArrived(message)) return 'this event matches, but it never arrived at that consumer:';
  if (message.outcome !== 'delivered') return 'this message matches, but it never arrived:';
  return 'this event matches, but no consumer got it. If publishing is enough, add outcome: "delivered" to the pattern.';
}

/** Puts into words why a scenario does not match. */
export class MissExplainer {
  constructor(
    readonly index: TraceIndex,
    readonly redactor: Redactor,
  ) {}

  /** One line for each point, with its message. */
  listPoints(points: readonly Point[], { positions }: Placement): string {
    const width = Math.max(...points.map(({ name }) => name.length));
    return points
      .map(({ id, name }) => ({ name, position: positions[id] as number }))
      .sort((one, other) => one.position - other.position)
      .map(({ name, position }) => `  ${name.padEnd(width)}  ${this.#line(position)}`)
      .join('\n');
  }

  explain(scenario: CompiledScenario, match: Placement): { reason: string; forbidden?: Message } {
    const undelivered = this.#undelivered(scenario, match);
    if (undelivered !== undefined) return { reason: undelivered };
    const alone = (point: Point): CompiledScenario => ({
      ...scenario,
      points: [point],
      edges: [],
      same: [],
      distinct: [],
      guards: [],
    });
    const absent = scenario.points.filter((point) => !canExtend(alone(point), this.index, match));
    if (absent.length > 0) return { reason: absent.map((point) => this.#absence(point, match)).join('\n') };

    const miss = nearestMiss(scenario, this.index, match);
    if (miss === undefined) {
      const names = scenario.points.map(({ name }) => `"${name}"`).join(', ');
      return { reason: `There are messages for ${names}, but none whose values agree.` };
    }
    const { placement, breach } = miss;
    const nearest =
      scenario.points.length === 0
        ? ''
        : `\nThe nearest fit:\n${this.listPoints(scenario.points, placement)}`;
    const reason = this.#breach(breach, scenario, placement) + nearest;
    return breach.kind === 'ban' ? { reason, forbidden: this.index.messageAt(breach.position) } : { reason };
  }

  /** If the scenario would match had every message arrived, says which one did not. */
  #undelivered(scenario: CompiledScenario, match: Placement): string | undefined {
    const { index } = this;
    let reason: string | undefined;
    if (scenario.points.every(({ label }) => label.counting === 'sent')) return undefined;
    search(countedConsequent(scenario, 'sent'), index, match, () => {
      const at = ({ id }: Point): number => match.positions[id] as number;
      const point = scenario.points.find((one) => !index.holds(one.label, at(one), match.values));
      if (point)
        reason = `Missing "${point.name}": ${describeLoss(index.messageAt(at(point)))}\n  ${this.#line(at(point))}`;
      return true;
    });
    return reason;
  }

  #line(position: number): string {
    const execution = this.index.executionAt(position);
    return `${execution === undefined ? '' : `[${execution}] `}${asAddressed(this.index.messageAt(position)).toString()}`;
  }

  #absence({ name, label }: Point, { values }: Placement): string {
    const headline = `Missing "${name}": no message matched ${formatLabel(label.source, this.redactor, values)}.`;
    const [pattern] = patternsOf(label.source);
    if (pattern === undefined || pattern !== label.source) return headline;
    const messages = this.index.messages.filter(
      (_, place) =>
        pattern.execution === undefined || pattern.execution === this.index.executionAt(place + 1),
    );
    // A message of another operation is no near miss, unless the name is a slip.
    const isNear = (message: Message): boolean =>
      typeof pattern.operation !== 'string' ||
      matchesOperation(pattern.operation, message) ||
      nearName(pattern.operation, [message.operation ?? '']) !== undefined;
    if (messages.length > 0 && !messages.some(isNear)) return headline;
    return `${headline}\n${explainClosest(corePattern(fillPattern(pattern, this.redactor, values)), messages)}`.trimEnd();
  }

  #breach(breach: Breach, { names }: CompiledScenario, { positions, values }: Placement): string {
    const at = (id: number): string =>
      id <= END
        ? `the ${id === END ? 'end' : 'beginning'}`
        : `"${names[id]}" (#${this.index.messageAt(positions[id] as number).number})`;
    switch (breach.kind) {
      case 'order':
        return `Out of order: ${at(breach.edge.from)} must come before ${at(breach.edge.to)}.`;
      case 'held':
        return `Out of order: ${at(breach.edge.from)} was held up until ${tenths(breach.elapsed)} ms after ${at(breach.edge.to)} was sent.`;
      case 'time': {
        const { edge, elapsed } = breach;
        return `Too late: ${at(edge.to)} came ${tenths(elapsed)} ms after ${at(edge.from)}, and the bound is ${edge.within} ms.`;
      }
      case 'ban':
        return `A forbidden message came between ${at(breach.edge.from)} and ${at(breach.edge.to)}:\n  ${this.#line(breach.position)}`;
      case 'same':
        return `${breach.pair.map(at).join(' and ')} must be the same message.`;
      case 'distinct':
        return `${breach.pair.map(at).join(' and ')} must be different messages.`;
      case 'label':
        return `${at(breach.point.id)} does not match ${formatLabel(breach.point.label.source, this.redactor, values)}.`;
      case 'guard': {
        const used = [...values.values()].filter(({ variable }) => breach.guard.uses.includes(variable));
        return `It is not true that ${breach.guard.text}${used.length > 0 ? `, with ${formatValues(used, this.redactor)}` : ''}.`;
      }
    }
  }
}
