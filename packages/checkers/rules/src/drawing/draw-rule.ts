import type { Redactor } from '@rehearsal/core';
import { BLACK, GREY, svgDocument, textPicture, wrap, type Picture } from '@rehearsal/drawing';
import { getField } from '@rehearsal/support';
import { joinScenarios } from '../compiling/compile-rule';
import {
  BEGIN,
  EMPTY_SCENARIO,
  END,
  type CompiledRule,
  type CompiledScenario,
  type Edge,
  type Pair,
} from '../compiling/compiled-rule';
import { rankPoints } from '../compiling/rank-points';
import { DefinitionSite } from '../definition/definition-site';
import { sketchLabel } from '../explaining/format-label';
import { drawPanel, type DrawnLink, type DrawnPoint } from './draw-panel';

type MessageIds = Readonly<Record<string, number>>;

interface Layer {
  readonly scenario: CompiledScenario;
  readonly colour: string;
  readonly number?: number;
}

function pointsOf(
  { scenario, colour, number }: Layer,
  redactor: Redactor,
  matched: MessageIds,
): DrawnPoint[] {
  return scenario.points.map(({ id, name, label }) => {
    const messageId = getField(matched, name) as number | undefined;
    const title = messageId === undefined ? name : `${name} #${messageId}`;
    return { id, title, lines: wrap(sketchLabel(label.source, redactor)), colour, number };
  });
}

function linksOf(
  { scenario, colour, number }: Layer,
  ranks: readonly number[],
  redactor: Redactor,
): DrawnLink[] {
  const numbered = (lines: string[]): string[] =>
    number === undefined ? lines : [`(${number}) ${lines[0] ?? ''}`.trim(), ...lines.slice(1)];
  const arrow = ({ from, to, source: { without, within, next, previous } }: Edge): DrawnLink => {
    const lines = [
      ...(without === undefined ? [] : wrap(`without ${sketchLabel(without, redactor)}`)),
      ...(within === undefined ? [] : [`within ${within} ms`]),
    ];
    return { from, to, lines: numbered(lines), colour, isArrow: true, next, previous };
  };
  // Drawn from the earlier point, so that it cannot turn an arrow round.
  const tie = (pair: Pair, sign: string): DrawnLink => {
    const [from = 0, to = 0] = pair.toSorted(
      (one, other) => (ranks[one] as number) - (ranks[other] as number) || one - other,
    );
    return { from, to, lines: numbered([sign]), colour, isArrow: false };
  };
  return [
    ...scenario.edges.map(arrow),
    ...scenario.same.filter(([one, other]) => one !== other).map((pair) => tie(pair, '=')),
    ...scenario.distinct.map((pair) => tie(pair, '≠')),
  ];
}

function drawLayers(
  rule: CompiledRule,
  layers: readonly Layer[],
  redactor: Redactor,
  matched: MessageIds,
): Picture[] {
  const whole = layers.map(({ scenario }) => scenario).reduce(joinScenarios, EMPTY_SCENARIO);
  const ranks = rankPoints(whole, DefinitionSite.ofRule(rule.name));
  const links = layers.flatMap((layer) => linksOf(layer, ranks, redactor));
  const limits = [BEGIN, END]
    .filter((id) => links.some(({ from, to }) => from === id || to === id))
    .map((id) => ({ id, title: whole.names[id] as string, lines: [], colour: BLACK }));
  const points = [...limits, ...layers.flatMap((layer) => pointsOf(layer, redactor, matched))];
  const guards = layers.map(({ scenario, colour, number }) =>
    textPicture(
      scenario.guards.map(
        ({ text }) => `${number === undefined ? '' : `(${number}) `}where ${redactor.text(text)}`,
      ),
      colour,
    ),
  );
  return [...(points.length === 0 ? [] : [drawPanel(points, links)]), ...guards];
}

/** One panel for each consequent: the antecedent in black, and what the consequent adds in grey, with its number. */
export function drawRule(rule: CompiledRule, redactor: Redactor, matched: MessageIds = {}): string {
  const antecedent = { scenario: rule.antecedent, colour: BLACK };
  if (rule.consequents.length === 0) {
    return svgDocument(redactor.text(rule.name), [
      textPicture(['This must never happen:'], BLACK),
      ...drawLayers(rule, [antecedent], redactor, matched),
    ]);
  }
  const panels = rule.consequents.flatMap((scenario, place) => [
    ...(place === 0 ? [] : [textPicture(['or'], GREY, 'font-weight="bold"')]),
    ...drawLayers(rule, [antecedent, { scenario, colour: GREY, number: place + 1 }], redactor, matched),
  ]);
  return svgDocument(redactor.text(rule.name), panels);
}
