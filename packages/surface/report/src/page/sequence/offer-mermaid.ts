import type { MessageView } from '../../report-data';
import { writeMermaid } from '../../write-mermaid';
import { button, html, textBlock } from '../dom';

export function offerMermaid(messages: readonly MessageView[]): void {
  const text = `\`\`\`mermaid\n${writeMermaid(messages)}\n\`\`\``;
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
