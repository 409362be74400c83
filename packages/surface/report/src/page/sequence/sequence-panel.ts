import type { SequenceView } from '../../report-data';
import { writeMermaid } from '../../write-mermaid';
import { button, count, html, textBlock } from '../dom';
import { MessageDetails } from '../message-details';
import { isMessage, type Row } from './lanes';
import { RowFilter } from './row-filter';
import { SequenceDiagram } from './sequence-diagram';

/** The messages keep their order, which their times need not show in a trace written by hand. */
function interleave({ messages, notes }: SequenceView): Row[] {
  const waiting = [...notes];
  const rows = messages.flatMap((message) => {
    const later = waiting.findIndex(({ time }) => time > message.time);
    return [...waiting.splice(0, later < 0 ? waiting.length : later), message];
  });
  return [...rows, ...waiting];
}

function offerMermaid(rows: readonly Row[]): void {
  const text = `\`\`\`mermaid\n${writeMermaid(rows.filter(isMessage))}\n\`\`\``;
  const block = textBlock(text);
  const copy = button(
    {},
    () => {
      getSelection()?.selectAllChildren(block);
      // A page that is served over plain HTTP has no clipboard; the text stays selected then.
      navigator.clipboard?.writeText(text).then(
        () => (copy.textContent = 'Copied'),
        () => undefined,
      );
    },
    'Copy',
  );
  const bar = html(
    'div',
    'toolbar',
    html('h3', {}, 'Mermaid, for a pull request'),
    copy,
    button({}, () => dialog.close(), 'Close'),
  );
  const dialog = document.body.appendChild(html('dialog', { 'aria-label': 'Mermaid' }, bar, block));
  dialog.addEventListener('close', () => dialog.remove());
  dialog.showModal();
}

export function sequencePanel(sequence: SequenceView): HTMLElement {
  const { messages, leftOut } = sequence;
  const rows = interleave(sequence);
  const marked = messages.filter(({ mark }) => mark && mark.level !== 'matched');
  const details = new MessageDetails();
  const diagram = new SequenceDiagram(rows[0]?.time ?? 0, (row) =>
    row && isMessage(row) ? details.show(row) : details.hide(),
  );
  const tally = html('output', 'muted');
  const filter = new RowFilter(messages, refresh);

  function refresh(): void {
    const shown = filter.apply(rows);
    const total = shown.filter(isMessage).length;
    const share = total === messages.length ? '' : `${total.toLocaleString('en')} of `;
    const gap = leftOut > 0 ? `; ${leftOut.toLocaleString('en')} more in the middle are left out` : '';
    tally.textContent = share + count(messages.length, 'message') + gap;
    diagram.show(shown);
  }

  function goToNextMark(): void {
    const next = marked[(marked.findIndex((message) => message === diagram.chosen) + 1) % marked.length];
    for (const control of filter.controls) control.value = '';
    refresh();
    diagram.choose(next);
  }

  refresh();
  diagram.choose(marked[0]);
  const toolbar = html(
    'div',
    'toolbar',
    ...filter.controls,
    tally,
    marked.length > 0 && button({}, goToNextMark, marked.length > 1 ? 'Next failure' : 'Go to failure'),
    messages.length > 0 && button({}, () => offerMermaid(filter.apply(rows)), 'Mermaid'),
  );
  return html('div', 'sequence', toolbar, html('div', 'split', diagram.element, details.element));
}
