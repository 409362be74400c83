import type { MessageView } from './report-data';

// The page uses this file too.

/** Mermaid refuses a diagram of more than 50,000 characters. */
const LONGEST_DIAGRAM = 48_000;
const LONGEST_LABEL = 100;
const LOST = ['dropped', 'aborted', 'failed'];
const ARROWS = {
  request: ['-', '>>'],
  response: ['--', '>>'],
  fault: ['--', '>>'],
  event: ['-', ')'],
  frame: ['--', ')'],
} as const;

/** Everything that could be syntax or markup becomes one of Mermaid's entity codes. */
function escape(text: string): string {
  const characters = [...text.replace(/[\s\p{Cc}]+/gu, ' ').trim()];
  const short =
    characters.slice(0, LONGEST_LABEL).join('') + (characters.length > LONGEST_LABEL ? '...' : '');
  return (
    short.replace(/[^\p{L}\p{N} .,/()[\]_-]/gu, (character) => `#${character.codePointAt(0)};`) || '#32;'
  );
}

export function isLost({ outcome }: MessageView): boolean {
  return LOST.includes(outcome);
}

/** What there is to say of a message besides its name. */
export function remarksOn({ kind, status, failure, outcome, injected, violations }: MessageView): string[] {
  return [
    ...(kind === 'fault' ? ['fault'] : []),
    ...(failure === undefined ? [] : [failure]),
    ...(status === undefined || status === 200 ? [] : [String(status)]),
    ...(outcome === 'delivered' || outcome === 'acknowledged' ? [] : [outcome]),
    ...(violations.length > 0 ? ['invalid'] : []),
    ...injected.map((fault) => `injected ${fault}`),
  ];
}

function arrowOf(message: MessageView): string {
  const [line, head] = ARROWS[message.kind];
  return line + (isLost(message) ? 'x' : head);
}

export function writeMermaid(messages: readonly MessageView[], total = messages.length): string {
  const mocks = new Set(messages.flatMap((message) => message.mocks));
  const aliases = new Map<string, string>();
  const [participants, arrows]: [string[], string[]] = [[], []];
  let length = 0;
  const add = (lines: string[], line: string): void =>
    void (lines.push(`  ${line}`), (length += line.length + 3));
  const aliasOf = (role: string): string => {
    if (!aliases.has(role)) {
      aliases.set(role, `p${aliases.size + 1}`);
      add(participants, `participant p${aliases.size} as ${escape(role)}${mocks.has(role) ? ' (mock)' : ''}`);
    }
    return aliases.get(role) ?? '';
  };

  let drawn = 0;
  for (const message of messages) {
    if (length > LONGEST_DIAGRAM) break;
    const remarks = remarksOn(message);
    const label = escape(message.label) + (remarks.length > 0 ? ` [${escape(remarks.join(', '))}]` : '');
    const from = aliasOf(message.from);
    for (const to of message.to) add(arrows, `${from}${arrowOf(message)}${aliasOf(to)}: ${label}`);
    if (message.mark?.level === 'failed') add(arrows, `Note over ${from}: ${escape(message.mark.reason)}`);
    drawn++;
  }
  if (drawn < total) add(arrows, `Note over p1: ${total - drawn} more left out`);
  return ['sequenceDiagram', ...participants, ...arrows].join('\n');
}
