import type { MessageView, NoteView } from '../../report-data';
import { isLost, remarksOn } from '../../write-mermaid';
import { html, milliseconds } from '../dom';
import { routeOf } from '../message-details';
import { isMessage, type Lanes, type Row } from './lanes';

function toneOf(remark: string): string {
  if (remark.startsWith('injected')) return 'injected';
  if (/^[123]\d\d$/.test(remark)) return 'info';
  return remark === 'pending' ? 'suspect' : 'failed';
}

export function remarkBadges(message: MessageView): HTMLElement[] {
  return remarksOn(message).map((remark) => html('span', `badge ${toneOf(remark)}`, remark));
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
    style: `left:${Math.min(start, end)}%;width:${Math.abs(end - start)}%`,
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
    { class: 'label', style: `left:${Math.min(start, ...ends)}%` },
    html('b', message.kind, message.label),
    service && html('span', 'badge info', service),
    ...remarkBadges(message),
    html('code', {}, message.preview),
  );
  return html('div', 'track', ...ends.map((end) => arrow(message, start, end)), label);
}

function noteTrack({ kind, service, text }: NoteView): HTMLElement {
  const badge = html('span', `badge ${kind === 'life' ? 'suspect' : 'info'}`, service);
  return html(
    'div',
    'track',
    html('span', { class: 'label note', title: text }, badge, html('code', {}, text)),
  );
}

function spoken(row: Row): string {
  if (!isMessage(row)) return `${row.service}: ${row.text}`;
  const parts = [`#${row.id} ${routeOf(row)} ${row.label} ${row.kind}`, ...remarksOn(row), row.mark?.level];
  return parts.filter(Boolean).join(', ');
}

export function drawRow(row: Row, lanes: Lanes, origin: number): HTMLElement {
  const mark = isMessage(row) ? row.mark : undefined;
  const sign = mark ? { failed: '✕ ', suspect: '? ', matched: '• ' }[mark.level] : '';
  return html(
    'div',
    { class: `row ${mark?.level ?? ''}`, role: 'option', 'aria-label': spoken(row) },
    html(
      'div',
      'gutter',
      isMessage(row) && html('b', {}, `${sign}#${row.id}`),
      html('small', {}, milliseconds(row.time - origin)),
    ),
    isMessage(row) ? messageTrack(row, lanes) : noteTrack(row),
  );
}
