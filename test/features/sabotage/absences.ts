import { never, type Label, type MessagePattern } from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';

/** Every way to say that nothing matches. */
function absences(subject: unknown, pattern: MessagePattern): (() => unknown)[] {
  return [
    () => expect(subject).not.toHaveMessage(pattern),
    () => expect(subject).toHaveMessage(pattern, 0),
    () => expect(subject).toHaveMessage(pattern, { atMost: 1 }),
    () => expect(subject).not.toHaveMessagesInOrder(pattern),
    () => expect(subject).toSatisfyRule(never(pattern as Label)),
  ];
}

export function expectRefused(subject: unknown, pattern: MessagePattern, wording: string): void {
  for (const absence of absences(subject, pattern)) expect(absence).toThrow(wording);
}

export function expectAbsent(subject: unknown, pattern: MessagePattern): void {
  for (const absence of absences(subject, pattern)) expect(absence).not.toThrow();
}
