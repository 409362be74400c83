import { Redactor } from '@rehearsal/core';
import {
  BLACK,
  drawArrowhead,
  drawCircle,
  drawLine,
  drawText,
  GREY,
  LINE_HEIGHT,
  round,
  svgDocument,
  textPicture,
  widthOf,
  wrap,
  type Spot,
} from '@rehearsal/drawing';
import { LimitError } from '@rehearsal/support';
import type { Machine } from '../analysis/machine';
import type { Word } from '../automata/automaton';
import { sketchLabel } from '../explaining/format-label';
import { layOut, type Box, type Link } from './lay-out';

const START = -1;
const PADDING = 8;
/** The layout takes minutes beyond this, and nobody could read the result. */
const MOST_ARROWS = 300;
const LEGEND = [
  'Each line reads "input / outputs". One inside a box keeps the state.',
  'An input that is not shown keeps the state and has no outputs.',
];

function nameOf({ alphabet }: Machine, letter: number): string {
  const { kind, ...fields } = alphabet.at(letter).fields;
  const shown = kind === 'request' ? fields : { ...fields, kind };
  return Object.keys(shown).length === 0 ? 'any other message' : sketchLabel(shown, new Redactor());
}

function linesOf(machine: Machine, input: string, outputs: Word): string[] {
  const sent = outputs.map((letter) => nameOf(machine, letter)).join(', ');
  return wrap(sent === '' ? input : `${input} / ${sent}`, 110);
}

/** One for each pair of states, with the lines of all the inputs that lead from the one to the other. */
function linksOf(machine: Machine): Link[] {
  const links = new Map<string, Link>();
  machine.strategy.reactions.forEach((row, from) => {
    row.forEach((reaction, place) => {
      if (reaction === undefined || (reaction.next === from && reaction.outputs.length === 0)) return;
      const key = `${from} ${reaction.next}`;
      const lines = linesOf(machine, nameOf(machine, machine.inputs[place] as number), reaction.outputs);
      links.set(key, { from, to: reaction.next, lines: [...(links.get(key)?.lines ?? []), ...lines] });
    });
  });
  return [...links.values()];
}

function drawState(state: number, lines: readonly string[], { width, height }: Box, centre: Spot): string {
  const [x, y] = [centre.x - width / 2, centre.y - height / 2];
  return [
    `<rect x="${round(x)}" y="${round(y)}" width="${round(width)}" height="${height}" rx="8" fill="#ffffff" stroke="${BLACK}"/>`,
    drawText(
      [String(state)],
      { x: centre.x, y: y + PADDING },
      BLACK,
      'text-anchor="middle" font-weight="bold"',
    ),
    drawText(lines, { x: x + PADDING, y: y + PADDING + LINE_HEIGHT }, BLACK, ''),
  ].join('');
}

export function drawController(machine: Machine): string {
  const { opening, reactions } = machine.strategy;
  const all = linksOf(machine);
  const arrows = [
    { from: START, to: 0, lines: linesOf(machine, 'start', opening) },
    ...all.filter(({ from, to }) => from !== to),
  ];
  if (arrows.length > MOST_ARROWS) {
    throw new LimitError(
      `This controller has ${arrows.length} transitions, and a picture holds ${MOST_ARROWS}. Step through it, or draw that of fewer rules.`,
    );
  }
  const texts = reactions.map(
    (_, state) => all.find(({ from, to }) => from === state && to === state)?.lines ?? [],
  );
  const boxes = texts.map((lines) => ({
    width: Math.max(widthOf(lines), 32) + 2 * PADDING,
    height: (lines.length + 1) * LINE_HEIGHT + 2 * PADDING,
  }));
  const { centres, routes, width, height } = layOut(
    new Map([[START, { width: 12, height: 12 }], ...boxes.entries()]),
    arrows,
  );
  const content = [
    drawCircle(centres.get(START) as Spot, 6, BLACK),
    ...routes.flatMap(({ spots, text }, place) => [
      drawLine(spots, GREY),
      drawArrowhead(spots.at(-2) as Spot, spots.at(-1) as Spot, GREY),
      drawText(arrows[place]?.lines ?? [], text, BLACK),
    ]),
    ...boxes.map((box, state) => drawState(state, texts[state] ?? [], box, centres.get(state) as Spot)),
  ].join('\n');
  return svgDocument('Controller', [{ content, width, height }, textPicture(LEGEND, GREY)]);
}
