import type { RelationView } from '../../report-data';
import { html, textBlock } from '../dom';
import { explanation, type FindingBody } from './findings-panel';

const SIDES = ['Source', 'Follow-up'];

/** Tints the lines that the other execution lacks. */
function compared(text: string, other: string | undefined): HTMLElement {
  const others = new Set((other ?? text).split('\n').map((line) => line.replace(/,$/, '')));
  const block = textBlock('');
  for (const line of text.split('\n'))
    block.append(others.has(line.replace(/,$/, '')) ? `${line}\n` : html('mark', {}, `${line}\n`));
  return block;
}

export const relationBody: FindingBody<RelationView> = (relation, card) => {
  const { executions, rows, reason, text } = relation;
  if (executions.length === 0) return [textBlock(text)];
  const valueRow = (name: string, field: 'input' | 'output'): HTMLElement =>
    html(
      'tr',
      {},
      html('th', { scope: 'row' }, name),
      ...executions.map((one, side) => html('td', {}, compared(one[field], executions[1 - side]?.[field]))),
    );
  const messageRows = rows.map(({ source, followUp, isSame, isParting }) =>
    html(
      'tr',
      isParting ? 'parting' : isSame ? 'same' : 'different',
      html('th', { scope: 'row' }, isParting ? 'They part' : isSame ? 'Same' : 'Differs'),
      ...[source, followUp]
        .slice(0, executions.length)
        .map((message) => html('td', {}, message ? card(message) : html('span', 'muted', 'No such message'))),
    ),
  );
  const heads = html(
    'tr',
    {},
    html('td'),
    ...executions.map((_, side) => html('th', { scope: 'col' }, SIDES[side])),
  );
  return [
    html('p', 'callout failed', reason),
    html(
      'table',
      'executions',
      heads,
      valueRow('Input', 'input'),
      ...messageRows,
      valueRow('Output', 'output'),
    ),
    explanation(relation),
  ];
};
