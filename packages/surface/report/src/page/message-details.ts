import type { Fields, MessageView, RawView } from '../report-data';
import type { Details } from './details-pane';
import { html, textBlock } from './dom';

const BYTES_A_LINE = 8;
const MOST_BYTES = 8192;

function table(fields: Fields): HTMLElement {
  return html('dl', {}, ...fields.flatMap(([name, value]) => [html('dt', {}, name), html('dd', {}, value)]));
}

function hexDump(bytes: Uint8Array): string {
  const lines: string[] = [];
  for (let start = 0; start < Math.min(bytes.length, MOST_BYTES); start += BYTES_A_LINE) {
    const line = [...bytes.subarray(start, start + BYTES_A_LINE)];
    const hex = line.map((byte) => byte.toString(16).padStart(2, '0')).join(' ');
    const letters = line.map((byte) => (byte > 31 && byte < 127 ? String.fromCharCode(byte) : '.')).join('');
    lines.push(`${start.toString(16).padStart(4, '0')}  ${hex.padEnd(3 * BYTES_A_LINE)} ${letters}`);
  }
  return lines.join('\n') + (bytes.length > MOST_BYTES ? '\n[the rest is left out]' : '');
}

function rawBytes(raw: RawView | undefined): HTMLElement {
  if (raw === undefined) return html('p', 'muted', 'No bytes were recorded.');
  if (raw.isBinary)
    return textBlock(hexDump(Uint8Array.from(atob(raw.text), (one) => one.charCodeAt(0))), 'hex');
  if (raw.isRedacted)
    return html(
      'div',
      {},
      html('p', 'muted', 'The bytes held a secret. This is their text without it.'),
      textBlock(raw.text),
    );
  const hex = html('details', {}, html('summary', {}, 'In hexadecimal'));
  hex.addEventListener(
    'toggle',
    () => hex.append(textBlock(hexDump(new TextEncoder().encode(raw.text)), 'hex')),
    { once: true },
  );
  return html('div', {}, textBlock(raw.text), hex);
}

function payloadOf({ payload, facts }: MessageView): HTMLElement {
  const parts = payload.flatMap(([name, text]) => [html('h4', {}, name), textBlock(text)]);
  return html(
    'div',
    {},
    ...(parts.length > 0 ? parts : [html('p', 'muted', 'It has no payload.')]),
    table(facts),
  );
}

/** Red is kept for what made the test fail. */
export function troubleTone({ mark }: MessageView): string {
  return mark?.level === 'failed' ? 'failed' : 'suspect';
}

export function routeOf({ from, to, mocks }: MessageView): string {
  const name = (role: string): string => (mocks.includes(role) ? `${role} (mock)` : role);
  return `${name(from)} → ${to.map(name).join(', ')}`;
}

export function messageDetails(message: MessageView): Details {
  const { number, label, kind, mark, violations, headers, trailers, raw } = message;
  return {
    subject: 'Message',
    title: `#${number} ${label}`,
    summary: [
      html('p', 'muted', `${kind} · ${routeOf(message)}`),
      mark && html('p', `callout ${mark.level}`, mark.reason),
      violations.length > 0 &&
        html('p', `callout ${troubleTone(message)}`, `It breaks its contract:\n${violations.join('\n')}`),
    ],
    parts: [
      { name: 'Payload', content: () => payloadOf(message) },
      {
        name: 'Headers',
        content: () => (headers.length > 0 ? table(headers) : html('p', 'muted', 'It has no headers.')),
      },
      ...(trailers.length > 0 ? [{ name: 'Trailers', content: () => table(trailers) }] : []),
      { name: 'Raw', content: () => rawBytes(raw) },
    ],
  };
}
