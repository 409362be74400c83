import type { SequenceView } from '../../report-data';
import type { Place, TabMemory } from '../address';
import { DetailsPane } from '../details-pane';
import { button, count, html } from '../dom';
import { Landmarks } from '../landmarks';
import { messageDetails } from '../message-details';
import { offerMermaid } from './offer-mermaid';
import { RowFilter } from './row-filter';
import { isDivider, isMessage, rowsOf, type ChoosableRow, type Row } from './rows';
import { SequenceDiagram } from './sequence-diagram';
import { serviceDetails } from './service-details';

function tallyOf({ messages, leftOut }: SequenceView, shown: readonly Row[]): string {
  const total = shown.filter(isMessage).length;
  const share = total === messages.length ? '' : `${total.toLocaleString('en')} of `;
  const gap = leftOut > 0 ? `; ${leftOut.toLocaleString('en')} more left out` : '';
  return share + count(messages.length, 'message') + gap;
}

export function sequencePanel(sequence: SequenceView, memory: TabMemory): HTMLElement {
  const { messages, notes } = sequence;
  const rows = rowsOf(sequence);
  const choosable = rows.filter((row): row is ChoosableRow => !isDivider(row));
  const marked = messages.filter(({ mark }) => mark && mark.level !== 'matched');
  const landmarks = new Landmarks(messages);
  const tally = html('output', 'muted');
  const filter = new RowFilter(sequence, landmarks, memory, refresh);
  const diagram = new SequenceDiagram(choosable[0]?.time ?? 0, choose);
  const details = new DetailsPane(memory, () => {
    memory.save({ ...placeOf(diagram.chosen), closed: 'yes' });
    diagram.element.focus({ preventScroll: true });
  });

  function placeOf(row: ChoosableRow | undefined): Place {
    const named = row && (isMessage(row) ? landmarks.placeOf(row) : { note: row.name });
    return { message: undefined, which: undefined, note: undefined, ...named };
  }

  function recall(): ChoosableRow | undefined {
    const { message, note } = memory.state;
    if (message === undefined && note === undefined) return marked[0];
    const found =
      landmarks.find(memory.state) ?? choosable.find((row) => !isMessage(row) && row.name === note);
    if (!found) memory.onLoss(message === undefined ? "the service's line" : `the message #${message}`);
    return found ?? marked[0];
  }

  function showDetails(): void {
    const { chosen } = diagram;
    if (chosen === undefined || memory.state.closed) details.hide();
    else details.show(isMessage(chosen) ? messageDetails(chosen) : serviceDetails(chosen, notes));
    // Only now is it known how much room the pane leaves.
    diagram.reveal();
  }

  function choose(row: ChoosableRow | undefined, gesture?: string): void {
    memory.save({ ...placeOf(row), closed: undefined }, gesture);
    diagram.select(row);
    showDetails();
  }

  function refresh(): void {
    const shown = filter.apply(rows);
    tally.textContent = tallyOf(sequence, shown);
    diagram.show(shown, filter.wanted);
    showDetails();
  }

  function goToNextMark(): void {
    const next = marked[(marked.findIndex((message) => message === diagram.chosen) + 1) % marked.length];
    filter.clear('failure');
    refresh();
    choose(next, 'failure');
  }

  diagram.select(recall());
  refresh();
  const toolbar = html(
    'div',
    'toolbar',
    ...filter.controls,
    tally,
    marked.length > 0 && button({}, goToNextMark, marked.length > 1 ? 'Next failure' : 'Go to failure'),
    messages.length > 0 && button({}, () => offerMermaid(filter.apply(rows).filter(isMessage)), 'Mermaid'),
  );
  return html('div', 'sequence', toolbar, details.beside(diagram.element));
}
