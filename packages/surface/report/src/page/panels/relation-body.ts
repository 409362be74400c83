import type {
  ComparedMessageView,
  ComparisonRow,
  ExecutionView,
  RelationView,
  TintedText,
} from '../../report-data';
import { button, count, html, textBlock } from '../dom';
import { explanation, type FindingBody, type MessageCard } from './findings-panel';
import { atFirstSight, centreIn } from './first-sight';

const STANDINGS = { same: 'Same', different: 'Differs', reordered: 'Reordered', ignored: 'Not compared' };
const TINTS = { compared: 'Compared', differing: 'Differs' };

function tinted(stretches: TintedText, label: string): HTMLElement {
  const block = html(
    'pre',
    { tabindex: 0, role: 'group', 'aria-label': label },
    ...stretches.map(({ text, tint }) => html(tint ? 'mark' : 'span', { class: tint }, text)),
  );
  atFirstSight(block, () =>
    centreIn(block, block.querySelector('.differing') ?? block.querySelector('.compared')),
  );
  return block;
}

function executionBox({ name, input, output, isBreaking }: ExecutionView): HTMLElement {
  return html(
    'section',
    { 'aria-label': name },
    html('h4', {}, name, isBreaking && html('span', 'badge verdict', 'breaks it')),
    html('div', 'input', html('small', {}, 'Input'), tinted(input, `${name}: input`)),
    html(
      'div',
      'output',
      html('small', {}, `Output (${name.toLowerCase()})`),
      tinted(output, `${name}: output`),
    ),
  );
}

function messageCell(cell: ComparedMessageView | undefined, card: MessageCard): HTMLElement {
  if (cell === undefined) return html('td', 'muted', 'No such message');
  const fields = cell.fields.map(([name, value]) => html('mark', 'differing', `${name}: ${value}`));
  return html('td', { class: cell.isCulprit ? 'culprit' : undefined }, card(cell.message), ...fields);
}

function rowsOf(row: ComparisonRow, isAlone: boolean, card: MessageCard): HTMLElement[] {
  const { source, followUp, standing, isParting, leftOutBefore } = row;
  const cells = isAlone ? [source] : [source, followUp];
  const hasParted = isParting && !isAlone && standing === 'different';
  const label = hasParted
    ? 'They part'
    : isParting && (isAlone || standing === 'same')
      ? 'Breaks it'
      : STANDINGS[standing];
  const gap = html('td', { colspan: cells.length + 1 }, `${count(leftOutBefore, 'row')} left out`);
  return [
    ...(leftOutBefore > 0 ? [html('tr', 'left-out', gap)] : []),
    html(
      'tr',
      isParting ? `${standing} parting` : standing,
      html('th', { scope: 'row' }, (isParting || !isAlone) && label),
      ...cells.map((cell) => messageCell(cell, card)),
    ),
  ];
}

function messageTable(source: ExecutionView, followUp: ExecutionView, card: MessageCard): HTMLElement {
  const sides = [...new Set([source, followUp])];
  const heads = html('tr', {}, html('td'), ...sides.map(({ name }) => html('th', { scope: 'col' }, name)));
  const rows = followUp.rows.flatMap((row) => rowsOf(row, sides.length === 1, card));
  const table = html('table', 'executions', html('thead', {}, heads), html('tbody', {}, ...rows));
  const frame = html(
    'div',
    { class: 'comparison', tabindex: 0, role: 'group', 'aria-label': 'Messages' },
    table,
  );
  atFirstSight(frame, () => {
    const parting = frame.querySelector('.culprit') ?? frame.querySelector('.parting');
    centreIn(frame, parting);
    // Of several findings, the page opens at the first.
    if (frame.closest('.finding:first-child')) parting?.scrollIntoView({ block: 'nearest' });
  });
  return frame;
}

/** The source's messages beside those of one follow-up at a time. */
function comparison(
  source: ExecutionView,
  followUps: readonly ExecutionView[],
  card: MessageCard,
): HTMLElement {
  const holder = html('div');
  const buttons = followUps.map((followUp) => button({}, () => choose(followUp), followUp.name));
  function choose(followUp: ExecutionView): void {
    for (const [place, one] of buttons.entries()) one.ariaPressed = String(followUps[place] === followUp);
    holder.replaceChildren(messageTable(source, followUp, card));
  }
  const holdsChosen = ({ rows }: ExecutionView): boolean =>
    rows.some((row) => card.chosen && [row.source?.message, row.followUp?.message].includes(card.chosen));
  choose(
    followUps.find(holdsChosen) ?? followUps.find(({ isBreaking }) => isBreaking) ?? followUps[0] ?? source,
  );
  return html(
    'div',
    {},
    html('div', 'choices', html('h4', {}, 'Messages'), ...(buttons.length > 1 ? buttons : [])),
    holder,
  );
}

export const relationBody: FindingBody<RelationView> = (relation, card) => {
  const { executions, reason, text, status } = relation;
  const [source, ...followUps] = executions;
  if (source === undefined) return [textBlock(text)];
  const boxes = html('div', 'values', ...executions.map(executionBox));
  const tints = Object.entries(TINTS).filter(([tint]) => boxes.querySelector(`.output .${tint}`));
  const parts = [
    tints.length > 0 && html('p', 'tints output', ...tints.map(([tint, name]) => html('mark', tint, name))),
    boxes,
    executions.some(({ rows }) => rows.length > 0) && comparison(source, followUps, card),
  ];
  return [
    html('p', `callout reason ${status}`, reason),
    html('div', `relation ${status}`, ...parts),
    explanation(relation),
  ];
};
