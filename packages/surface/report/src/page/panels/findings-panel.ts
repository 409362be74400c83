import type { Finding, MessageView, RuleView, ScalabilityView } from '../../report-data';
import type { TabMemory } from '../address';
import { html, picture, statusSign, textBlock, type Child } from '../dom';
import { MessageCards } from '../message-cards';
import { atFirstSight } from './first-sight';

/** Makes a card that opens its message in the pane at the side. */
export interface MessageCard {
  (message: MessageView, caption?: string): HTMLElement;
  /** The message that the address names. */
  readonly chosen: MessageView | undefined;
}

export type FindingBody<Kind extends Finding> = (finding: Kind, card: MessageCard) => Child[];

export function explanation({ text }: Finding): HTMLElement {
  return html('details', {}, html('summary', {}, 'Explanation'), textBlock(text));
}

export function findingsPanel<Kind extends Finding>(
  findings: readonly Kind[],
  body: FindingBody<Kind>,
  memory: TabMemory,
): HTMLElement {
  const cards = new MessageCards(findings, memory);
  const sections = findings.map((finding, place) => {
    const { name, status, verdict } = finding;
    const heading = html(
      'summary',
      {},
      statusSign(status),
      html('h3', {}, name),
      html('span', `badge ${status}`, verdict),
    );
    const card = Object.assign(cards.card.bind(cards, finding), { chosen: cards.chosen });
    const open = place === 0 || status !== 'passed' ? '' : undefined;
    return html('details', { class: 'finding', open }, heading, html('div', {}, ...body(finding, card)));
  });
  const list = html('div', 'findings', ...sections);
  // A frame later than the findings, which scroll to what broke them.
  atFirstSight(list, () => requestAnimationFrame(() => cards.reveal()));
  return cards.details.beside(list);
}

/** In a narrow window it scrolls sideways, since it could not be read if it shrank to fit. */
function framed(svg: string, description: string): HTMLElement {
  return html('div', 'framed', picture(svg, description));
}

export const ruleBody: FindingBody<RuleView> = ({ name, svg, points, text }, card) => [
  html(
    'div',
    'beside',
    framed(svg, `The rule "${name}"`),
    html('div', 'cards', ...points.map((point) => card(point.message, point.name)), textBlock(text)),
  ),
];

export const scalabilityBody: FindingBody<ScalabilityView> = ({ name, svg, text }) => {
  const [table = '', ...conclusions] = text.split('\n\n');
  return [
    html('p', 'prose', conclusions.join('\n')),
    picture(svg, `A chart of ${name}`),
    textBlock(table, 'table'),
  ];
};
