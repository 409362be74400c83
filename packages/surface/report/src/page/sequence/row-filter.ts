import type { MessageView } from '../../report-data';
import { remarksOn } from '../../write-mermaid';
import { html } from '../dom';
import { isMessage, Lanes, type Row } from './lanes';

function choice(
  label: string,
  all: string,
  options: readonly (readonly [string, string])[],
): HTMLSelectElement {
  const select = html('select', { 'aria-label': label }, html('option', { value: '' }, all));
  for (const [value, text] of options) select.append(html('option', { value }, text));
  return select;
}

/** A conversation's name is mostly a long id, so it is listed by how it began. */
function conversationsOf(messages: readonly MessageView[]): [string, string][] {
  const names = new Map<string, string>();
  for (const { conversation, id, label } of messages) {
    const short = /^[\da-f]{32}$/.test(conversation) ? conversation.slice(-6) : conversation;
    if (!names.has(conversation)) names.set(conversation, `#${id} ${label} (${short})`);
  }
  return [...names];
}

function wordsOf(row: Row): string {
  if (!isMessage(row)) return `${row.service}\n${row.text}`;
  const fields = [...row.facts, ...row.headers, ...row.payload].map(([name, value]) => `${name}: ${value}`);
  const raw = row.raw?.isBinary === false ? row.raw.text : '';
  return [
    `#${row.id}`,
    row.label,
    row.from,
    ...row.to,
    ...remarksOn(row),
    row.preview,
    ...row.violations,
    ...fields,
    raw,
  ].join('\n');
}

/** The controls that narrow a diagram by role, conversation and text. */
export class RowFilter {
  readonly controls: readonly [
    role: HTMLSelectElement,
    conversation: HTMLSelectElement,
    text: HTMLInputElement,
  ];
  readonly #words = new Map<Row, string>();

  constructor(messages: readonly MessageView[], onChange: () => void) {
    this.controls = [
      choice(
        'Role',
        'All roles',
        new Lanes(messages).roles.map((role) => [role, role]),
      ),
      choice('Conversation', 'All conversations', conversationsOf(messages)),
      html('input', { type: 'search', placeholder: 'Filter by text', 'aria-label': 'Filter by text' }),
    ];
    for (const control of this.controls) control.addEventListener('input', onChange);
  }

  apply(rows: readonly Row[]): Row[] {
    const [role = '', conversation = '', text = ''] = this.controls.map(({ value }) => value);
    const wanted = text.toLowerCase();
    return rows.filter(
      (row) =>
        (role === '' || (isMessage(row) ? [row.from, ...row.to] : [row.service]).includes(role)) &&
        (conversation === '' || (isMessage(row) && row.conversation === conversation)) &&
        (wanted === '' || this.#wordsOf(row).includes(wanted)),
    );
  }

  #wordsOf(row: Row): string {
    const words = this.#words.get(row) ?? wordsOf(row).toLowerCase();
    this.#words.set(row, words);
    return words;
  }
}
