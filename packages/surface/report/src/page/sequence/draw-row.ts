import type { DividerView, MessageView } from '../../report-data';
import { isLost, remarksOn } from '../../write-mermaid';
import { count, elided, html, milliseconds } from '../dom';
import { routeOf, troubleTone } from '../message-details';
import type { Lanes } from './lanes';
import { isDivider, isMessage, type ChoosableRow, type Row, type ServiceRow } from './rows';
import { searchable } from './searchable-text';

interface Setting {
  readonly lanes: Lanes;
  /** The time that counts as zero. */
  readonly origin: number;
  /** The text that is searched for. */
  readonly wanted: string;
}

function toneOf(remark: string, message: MessageView): string {
  if (remark.startsWith('injected')) return 'injected';
  if (/^[123]\d\d$/.test(remark)) return 'info';
  return remark === 'pending' ? 'suspect' : troubleTone(message);
}

export function remarkBadges(message: MessageView): HTMLElement[] {
  return remarksOn(message).map((remark) => html('span', `badge ${toneOf(remark, message)}`, remark));
}

function arrow(message: MessageView, start: number, end: number): HTMLElement {
  const classes = [
    'arrow',
    message.kind,
    end === start ? 'self' : end < start ? 'leftwards' : 'rightwards',
    isLost(message) ? 'lost' : '',
    message.injected.length > 0 ? 'tampered' : '',
  ];
  return html('i', {
    class: classes.join(' '),
    style: `left:${100 * Math.min(start, end)}%;width:${100 * Math.abs(end - start)}%`,
  });
}

/** Which of a role's several services took part. */
function serviceOf({ from, to, fromService, toService }: MessageView): string {
  return [fromService !== from && fromService, toService !== to[0] && toService].filter(Boolean).join(' → ');
}

function messageTrack(message: MessageView, lanes: Lanes): HTMLElement {
  const start = lanes.centreOf(message.from);
  const ends = message.to.map((role) => lanes.centreOf(role));
  const service = serviceOf(message);
  const label = html(
    'span',
    'label',
    elided('b', message.label, message.kind),
    service && elided('span', service, 'badge info'),
    ...remarkBadges(message),
    html('code', {}, message.preview),
  );
  const style = `--start:${Math.min(start, ...ends)};--end:${Math.max(start, ...ends)}`;
  const route = `${message.from} → ${message.to.join(', ')}: ${message.label}`;
  return html(
    'div',
    { class: 'track', style, 'data-route': route },
    ...ends.map((end) => arrow(message, start, end)),
    label,
  );
}

/** Output is folded. A search shows the first line that it found. */
function gistOf({ kind, lines }: ServiceRow, wanted: string): { fold?: string; line: string | undefined } {
  if (kind === 'life') return { line: lines[0] };
  const line = wanted === '' ? undefined : lines.find((one) => searchable(one).includes(wanted));
  return { fold: `${count(lines.length, 'line')} of output`, line };
}

function serviceTrack(row: ServiceRow, wanted: string): HTMLElement {
  const { fold, line } = gistOf(row, wanted);
  const badge = elided('span', row.service, `badge ${row.kind === 'life' ? 'suspect' : 'info'}`);
  const words = [fold && html('span', 'fold', fold), line && html('code', {}, line)];
  return html('div', 'track', html('span', 'label note', badge, ...words));
}

function spoken(row: ChoosableRow, wanted: string): string {
  if (!isMessage(row))
    return `${row.service}: ${Object.values(gistOf(row, wanted)).filter(Boolean).join(', ')}`;
  const parts = [
    `#${row.number} ${routeOf(row)} ${row.label} ${row.kind}`,
    ...remarksOn(row),
    row.mark?.level,
  ];
  return parts.filter(Boolean).join(', ');
}

function divider({ kind, text }: DividerView): HTMLElement {
  return html(
    'div',
    { class: `divider ${kind}`, role: 'separator', 'aria-label': text },
    html('span', { title: text }, text),
  );
}

export function drawRow(row: Row, { lanes, origin, wanted }: Setting): HTMLElement {
  if (isDivider(row)) return divider(row);
  const mark = isMessage(row) ? row.mark : undefined;
  const sign = mark ? { failed: '✕ ', suspect: '? ', matched: '• ' }[mark.level] : '';
  return html(
    'div',
    { class: `row ${mark?.level ?? ''}`, role: 'option', 'aria-label': spoken(row, wanted) },
    html(
      'div',
      'gutter',
      isMessage(row) && html('b', {}, `${sign}#${row.number}`),
      html('small', {}, milliseconds(row.time - origin)),
    ),
    isMessage(row) ? messageTrack(row, lanes) : serviceTrack(row, wanted),
  );
}
