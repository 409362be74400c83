import type { Precedence } from '../definition/rule-definition';
import type { CompiledGuard } from './compile-guard';
import type { CompiledLabel } from './compile-label';

/** Points are numbered: these two, then the antecedent's, then those of one consequent. */
export const BEGIN = 0;
export const END = 1;

export interface Point {
  readonly id: number;
  readonly name: string;
  readonly label: CompiledLabel;
}

/** A label that is forbidden between two points. */
export interface Ban {
  readonly label: CompiledLabel;
  /** The variables that must agree with the match. Any others of the label may have any value. */
  readonly uses: readonly string[];
  /** The point whose own label it is, if it comes from `next` or `previous`. */
  readonly pointId?: number;
}

export interface Edge {
  readonly from: number;
  readonly to: number;
  readonly bans: readonly Ban[];
  readonly within: number | undefined;
  readonly source: Precedence;
}

export type Pair = readonly [number, number];

/** What a scenario adds. A consequent's constraints may also speak of the antecedent's points. */
export interface CompiledScenario {
  /** The name of every point in sight, by number. */
  readonly names: readonly string[];
  /** Every variable in sight. */
  readonly variables: readonly string[];
  readonly points: readonly Point[];
  /** Sorted, so that an edge into a point comes before any edge out of it. */
  readonly edges: readonly Edge[];
  readonly same: readonly Pair[];
  readonly distinct: readonly Pair[];
  readonly guards: readonly CompiledGuard[];
}

export interface CompiledRule {
  readonly name: string;
  readonly antecedent: CompiledScenario;
  readonly consequents: readonly CompiledScenario[];
}

export const EMPTY_SCENARIO: CompiledScenario = {
  names: ['begin', 'end'],
  variables: [],
  points: [],
  edges: [],
  same: [],
  distinct: [],
  guards: [],
};

export function scenariosOf(rule: CompiledRule): CompiledScenario[] {
  return [rule.antecedent, ...rule.consequents];
}

export function labelsOf(rule: CompiledRule): CompiledLabel[] {
  const labelled = scenariosOf(rule).flatMap(({ points, edges }) => [
    ...points,
    ...edges.flatMap((edge) => edge.bans),
  ]);
  return [...new Set(labelled.map(({ label }) => label))];
}

/** Whether a later message can undo a match. */
export function watchesTheEnd(scenario: CompiledScenario): boolean {
  return scenario.edges.some((edge) => edge.to === END && edge.bans.length > 0);
}

export function isTimed(scenario: CompiledScenario): boolean {
  return scenario.edges.some((edge) => edge.within !== undefined);
}
