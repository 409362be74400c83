import type { NoteView } from '../../report-data';
import type { Details } from '../details-pane';
import { count, html, textBlock } from '../dom';
import type { ServiceRow } from './rows';

export function serviceDetails(
  { kind, service, roles, lines }: ServiceRow,
  notes: readonly NoteView[],
): Details {
  const all = notes.filter((note) => note.service === service && note.kind === 'output');
  const isOutput = kind === 'output';
  const facts = [isOutput && count(lines.length, 'line'), roles.length > 0 && `plays ${roles.join(', ')}`];
  const everything = {
    name: 'All its output',
    content: () => textBlock(all.map(({ text }) => text).join('\n')),
  };
  return {
    subject: 'Service',
    title: isOutput ? `Output of ${service}` : service,
    summary: [html('p', 'muted', facts.filter(Boolean).join(' · '))],
    parts: [
      { name: isOutput ? 'These lines' : 'What happened', content: () => textBlock(lines.join('\n')) },
      ...(all.length > (isOutput ? lines.length : 0) ? [everything] : []),
    ],
  };
}
