import { formatValue, nearName, splitPath } from '@rehearsal/support';
import { describeRoute } from '../messages/describe-message';
import type { Message } from '../messages/message';
import { plainValue } from '../messages/plain-value';
import { Redactor } from '../secrets/redactor';
import { awaitsCommit, choosesMessage } from './choose-messages';
import type { Difference } from './compare-values';
import { patternDifferences, type MessagePattern } from './message-pattern';

const MOST_DIFFERENCES = 10;
const MOST_MESSAGES = 10;

/** A message for another operation is further off than one with a few wrong fields. */
const WEIGHTS: Readonly<Record<string, number>> = { operation: 1000, kind: 100, from: 10, to: 10 };

function weightOf({ path, expected, received, hint }: Difference, isAlone: boolean): number {
  // A reply that differs only in being one is most likely what was meant.
  if (path === 'kind' && hint !== undefined && isAlone) return 0.5;
  const isText = typeof expected === 'string' && typeof received === 'string';
  const isSlip = isText && nearName(expected, [received]) !== undefined;
  return (WEIGHTS[path] ?? 1) * (isSlip ? 0.9 : 1);
}

export function formatPattern(pattern: unknown, redactor = new Redactor()): string {
  return formatValue(redactor.value(plainValue(pattern)), 400);
}

/** Long texts that differ late are shown from just before the difference. */
function fromFirstChange(expected: unknown, received: unknown): [unknown, unknown] {
  if (typeof expected !== 'string' || typeof received !== 'string') return [expected, received];
  let index = 0;
  while (index < expected.length && expected[index] === received[index]) index++;
  if (index < 150) return [expected, received];
  return [`...${expected.slice(index - 30)}`, `...${received.slice(index - 30)}`];
}

function formatDifference(
  { path, expected, received, hint, siblings }: Difference,
  redactor: Redactor,
): string {
  const hide = (value: unknown): unknown =>
    path === 'conversation' && typeof value === 'string'
      ? redactor.id(value)
      : redactor.value(plainValue(value), path);
  const [wanted, got] = fromFirstChange(hide(expected), hide(received));
  const show = (value: unknown): string => (value === undefined ? 'nothing' : formatValue(value));
  const near = siblings && nearName(splitPath(path).at(-1) ?? '', siblings);
  const isHidden = typeof got === 'string' && wanted === got && expected !== received;
  const remark =
    near === undefined
      ? (hint ?? (isHidden ? 'they differ in a secret, which is hidden' : undefined))
      : `did you mean "${near}"?`;
  const lines = [
    `  ${redactor.data(path) || '(the whole value)'}`,
    `    expected ${show(wanted)}`,
    `    received ${show(got)}`,
  ];
  return (remark === undefined ? lines : [...lines, `    (${remark})`]).join('\n');
}

/** The diff by field that every failure message shares. */
export function formatDifferences(differences: readonly Difference[], redactor = new Redactor()): string {
  const shown = differences
    .slice(0, MOST_DIFFERENCES)
    .map((difference) => formatDifference(difference, redactor));
  const more = differences.length - shown.length;
  return (more > 0 ? [...shown, `  and ${more} more`] : shown).join('\n');
}

/** One indented line for each of the first few messages. */
export function formatMessages(messages: readonly Message[], most = MOST_MESSAGES): string {
  const shown = messages.slice(0, most).map((message) => `  ${message.toString()}`);
  const more = messages.length - shown.length;
  return (more > 0 ? [...shown, `  and ${more} more`] : shown).join('\n');
}

/** The candidate with the least weighty differences; the earliest, among equals. */
export function closestOf<Candidate>(
  candidates: Iterable<Candidate>,
  differencesOf: (candidate: Candidate) => Difference[],
): { candidate: Candidate; differences: Difference[] } | undefined {
  let best: { candidate: Candidate; differences: Difference[] } | undefined;
  let bestDistance = Infinity;
  for (const candidate of candidates) {
    const differences = differencesOf(candidate);
    const distance = differences.reduce(
      (sum, difference) => sum + weightOf(difference, differences.length === 1),
      0,
    );
    if (distance > 0 && distance < bestDistance) {
      best = { candidate, differences };
      bestDistance = distance;
    }
  }
  return best;
}

/** The message nearest to matching, among those that neither match nor answer one that does. */
function closestMessage(pattern: MessagePattern, messages: readonly Message[]): Message | undefined {
  const others = messages.filter(
    ({ answers }) => !answers || patternDifferences(pattern, answers).length > 0,
  );
  return closestOf(others, (message) => patternDifferences(pattern, message))?.candidate;
}

/** The closest message, if it is the wanted one gone wrong. When that never came, no other is to blame. */
export function nearMissOf(pattern: MessagePattern, messages: readonly Message[]): Message | undefined {
  const closest = closestMessage(pattern, messages);
  if (closest === undefined) return undefined;
  const telling = 'operation' in pattern ? ['operation'] : ['from', 'to'];
  const isAnother = patternDifferences(pattern, closest).some(({ path }) => telling.includes(path));
  return isAnother ? undefined : closest;
}

/** The paragraph that shows the message nearest to matching; empty if every message matches. */
export function explainClosest(pattern: MessagePattern, messages: readonly Message[]): string {
  if (messages.length === 0) return 'No messages were recorded.';
  const uncommitted = messages.filter((one) => awaitsCommit(pattern, one) && choosesMessage(pattern, one));
  if (uncommitted.length > 0)
    return `Not counted, since their transactions were not committed. To match such records, name an outcome:\n${formatMessages(uncommitted)}`;
  const closest = closestMessage(pattern, messages);
  if (closest === undefined) return '';
  const diff = formatDifferences(patternDifferences(pattern, closest), closest.redactor);
  return `Closest, of ${messages.length} recorded (#${closest.number}, ${describeRoute(closest)}):\n${diff}`;
}
