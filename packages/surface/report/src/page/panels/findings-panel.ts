import type { Finding, MessageView, RuleView, ScalabilityView } from '../../report-data';
import { button, html, picture, statusSign, textBlock, type Child } from '../dom';
import { MessageDetails, routeOf } from '../message-details';
import { remarkBadges } from '../sequence/draw-row';

/** Makes a card that opens its message in the pane at the side. */
export type MessageCard = (message: MessageView, caption?: string) => HTMLElement;

export type FindingBody<Kind extends Finding> = (finding: Kind, card: MessageCard) => Child[];

export function explanation({ text }: Finding): HTMLElement {
  return html('details', {}, html('summary', {}, 'Explanation'), textBlock(text));
}

export function findingsPanel<Kind extends Finding>(
  findings: readonly Kind[],
  body: FindingBody<Kind>,
): HTMLElement {
  const details = new MessageDetails();
  const card: MessageCard = (message, caption) =>
    button(
      'card',
      () => details.show(message),
      html(
        'span',
        {},
        caption && html('span', 'badge matched', caption),
        html('b', {}, `#${message.id} ${message.label}`),
        ...remarkBadges(message),
      ),
      html('small', {}, `${message.kind} · ${routeOf(message)}`),
      html('code', {}, message.preview),
    );
  const sections = findings.map((finding, place) => {
    const { name, status, verdict } = finding;
    const heading = html(
      'summary',
      {},
      statusSign(status),
      html('h3', {}, name),
      html('span', `badge ${status}`, verdict),
    );
    const open = place === 0 || status !== 'passed' ? '' : undefined;
    return html('details', { class: 'finding', open }, heading, html('div', {}, ...body(finding, card)));
  });
  return html('div', 'split', html('div', 'findings', ...sections), details.element);
}

export const ruleBody: FindingBody<RuleView> = ({ name, svg, points, text }, card) => [
  html(
    'div',
    'beside',
    picture(svg, `The rule "${name}"`),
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
