import type { DividerView, MessageView, NoteView, SequenceView } from '../../report-data';

/** What happened to a service, or all that it printed between two messages. */
export interface ServiceRow extends Omit<NoteView, 'text'> {
  readonly lines: string[];
  /** For the address. */
  readonly name: string;
}

export type ChoosableRow = MessageView | ServiceRow;
export type Row = ChoosableRow | DividerView;

export function isMessage(row: Row): row is MessageView {
  return 'id' in row;
}

export function isDivider(row: Row): row is DividerView {
  return 'before' in row;
}

/** The messages keep their order, which their times need not show in a trace written by hand. */
export function rowsOf({ messages, notes, dividers }: SequenceView): Row[] {
  const rows: Row[] = [];
  const counts = new Map<string, number>();
  let [nextNote, nextDivider] = [0, 0];

  function addNotesUntil(time: number): void {
    const folds = new Map<string, ServiceRow>();
    for (let note; (note = notes[nextNote]) && note.time <= time; nextNote++) {
      const { text, service, kind } = note;
      if (kind === 'life') folds.delete(service);
      const fold = folds.get(service);
      if (fold) {
        fold.lines.push(text);
        continue;
      }
      const sort = `${service}.${kind}`;
      counts.set(sort, (counts.get(sort) ?? 0) + 1);
      const row = { ...note, lines: [text], name: `${sort}.${counts.get(sort)}` };
      if (kind === 'output') folds.set(service, row);
      rows.push(row);
    }
  }

  for (const [place, message] of [...messages, undefined].entries()) {
    addNotesUntil(message?.time ?? Infinity);
    for (let divider; (divider = dividers[nextDivider]) && divider.before <= place; nextDivider++)
      rows.push(divider);
    if (message) rows.push(message);
  }
  return rows;
}
