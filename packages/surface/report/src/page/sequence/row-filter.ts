import type { MessageView, SequenceView } from '../../report-data';
import type { TabMemory } from '../address';
import { html } from '../dom';
import type { Landmarks } from '../landmarks';
import { Lanes } from './lanes';
import { isDivider, isMessage, type ChoosableRow, type Row } from './rows';
import { searchableRow } from './searchable-text';

function choice(label: string, all: string, options: Iterable<readonly [string, string]>): HTMLSelectElement {
  const select = html('select', { 'aria-label': label }, html('option', { value: '' }, all));
  for (const [value, text] of options) select.append(html('option', { value }, text));
  return select;
}

/** A conversation's name is mostly a long id, so it is listed by how it began. */
function conversationOption({ conversation, number, label }: MessageView): [string, string] {
  const short = /^[\da-f]{32}$/.test(conversation) ? conversation.slice(-6) : conversation;
  return [conversation, `#${number} ${label} (${short})`];
}

function rolesOf(
  row: Pick<MessageView, 'from' | 'to'> | { service: string; roles: readonly string[] },
): readonly string[] {
  if ('from' in row) return [row.from, ...row.to];
  return row.roles.length > 0 ? row.roles : [row.service];
}

/** Drops the divider of a run that has nothing left to show. */
function withoutEmptyRuns(rows: readonly Row[]): Row[] {
  let isEmpty = true;
  const kept = rows.toReversed().filter((row) => {
    if (row.kind === 'gap') return true;
    const isKept = row.kind !== 'run' || !isEmpty;
    isEmpty = row.kind === 'run';
    return isKept;
  });
  return kept.reverse();
}

/** The controls that narrow a diagram by role, conversation and text. */
export class RowFilter {
  readonly controls: readonly [
    role: HTMLSelectElement,
    conversation: HTMLSelectElement,
    text: HTMLInputElement,
  ];
  /** The first message of each conversation. */
  readonly #openers = new Map<string, MessageView>();
  readonly #words = new Map<Row, string>();

  constructor(
    { messages, notes }: SequenceView,
    private readonly landmarks: Landmarks,
    private readonly memory: TabMemory,
    onChange: () => void,
  ) {
    for (const one of messages)
      if (!this.#openers.has(one.conversation)) this.#openers.set(one.conversation, one);
    const roles = new Set([...new Lanes(messages).roles, ...notes.flatMap(rolesOf)]);
    this.controls = [
      choice('Role', 'All roles', roles.entries()),
      choice('Conversation', 'All conversations', [...this.#openers.values()].map(conversationOption)),
      html('input', { type: 'search', placeholder: 'Filter by text', 'aria-label': 'Filter by text' }),
    ];
    this.#recall();
    for (const control of this.controls)
      control.addEventListener('input', () => {
        this.#save(control.ariaLabel ?? undefined);
        onChange();
      });
  }

  /** The text to find, in lower case. */
  get wanted(): string {
    return this.controls[2].value.toLowerCase();
  }

  clear(gesture: string): void {
    for (const control of this.controls) control.value = '';
    this.#save(gesture);
  }

  apply(rows: readonly Row[]): readonly Row[] {
    const [[{ value: role }, { value: conversation }], { wanted }] = [this.controls, this];
    if (role + conversation + wanted === '') return rows;
    const passes = (row: ChoosableRow): boolean =>
      (role === '' || rolesOf(row).includes(role)) &&
      (conversation === '' || (isMessage(row) && row.conversation === conversation)) &&
      (wanted === '' || this.#wordsOf(row).includes(wanted));
    const shown = rows.filter((row) => isDivider(row) || passes(row));
    return shown.every(isDivider) ? [] : withoutEmptyRuns(shown);
  }

  #save(gesture: string | undefined): void {
    const [role, conversation = '', text] = this.controls.map(({ value }) => value);
    const first = this.#openers.get(conversation);
    const opener = first && this.landmarks.placeOf(first).which;
    this.memory.save({ role, conversation, opener, text }, gesture);
  }

  #recall(): void {
    const { role = '', conversation = '', opener, text = '' } = this.memory.state;
    // Most conversations have a new name in each run.
    const first = this.#openers.get(conversation) ?? this.landmarks.find({ which: opener });
    const [roles, conversations, search] = this.controls;
    roles.value = role;
    if (roles.selectedIndex < 0) {
      roles.value = '';
      this.memory.onLoss(`the role "${role}"`);
    }
    if (conversation !== '' && first === undefined) this.memory.onLoss(`the conversation "${conversation}"`);
    conversations.value = first?.conversation ?? '';
    search.value = text;
  }

  #wordsOf(row: ChoosableRow): string {
    const words = this.#words.get(row) ?? searchableRow(row);
    this.#words.set(row, words);
    return words;
  }
}
