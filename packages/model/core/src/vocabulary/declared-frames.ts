import type { MessagePattern } from '../patterns/message-pattern';
import { textOf } from './inquiry';
import { isOpenTo, operationsFor } from './operations';
import { mayBe, openerIn } from './streams';
import type { FrameTerms, OperationTerms, Side } from './terms';
import type { Vocabulary } from './vocabulary';

/** An operation whose contract says which of its sides stream, and the role that serves it. */
interface Declared {
  readonly role: string;
  readonly operation: OperationTerms;
  readonly frames: FrameTerms;
}

interface DeclaredSide extends Declared {
  readonly side: Side;
}

const SIDES: readonly Side[] = ['request', 'response'];

function nameIn(pattern: MessagePattern): string | undefined {
  return textOf(pattern.operation) ?? textOf(openerIn(pattern).operation);
}

/** Whether frames that go this way in a call to `role` could have the pattern's ends. */
function mayGo(pattern: MessagePattern, role: string, side: Side): boolean {
  const [callee, caller] = side === 'request' ? [pattern.to, pattern.from] : [pattern.from, pattern.to];
  return mayBe(openerIn(pattern).to, role) && mayBe(callee, role) && (caller !== role || callee === role);
}

/** Those that go by the pattern's name, whoever serves them. */
export function declaredFor(pattern: MessagePattern, { callees }: Vocabulary): Declared[] {
  const name = nameIn(pattern);
  return callees.flatMap((callee) =>
    operationsFor(name, callee.terms()).flatMap((operation) =>
      operation.frames ? { role: callee.role, operation, frames: operation.frames } : [],
    ),
  );
}

/** The declared streams whose frames could have the pattern's name and ends. */
export function streamingSidesFor(pattern: MessagePattern, vocabulary: Vocabulary): DeclaredSide[] {
  return declaredFor(pattern, vocabulary).flatMap((declared) =>
    SIDES.filter((side) => declared.frames.streams[side] && mayGo(pattern, declared.role, side)).map(
      (side) => ({ ...declared, side }),
    ),
  );
}

/** Whether the pattern may be about frames that no contract describes. */
export function mayBeUndeclared(pattern: MessagePattern, { callees }: Vocabulary): boolean {
  const name = nameIn(pattern);
  return callees.some((callee) => {
    const terms = callee.terms();
    const mayOpen = isOpenTo(name, terms) || operationsFor(name, terms).some(({ route }) => route);
    return mayOpen && SIDES.some((side) => mayGo(pattern, callee.role, side));
  });
}

/** Tells of frames on an operation, or on a side of one, that does not stream. */
export function undeclaredSide(pattern: MessagePattern, vocabulary: Vocabulary): string | undefined {
  if (mayBeUndeclared(pattern, vocabulary) || streamingSidesFor(pattern, vocabulary).length > 0)
    return undefined;
  const served = declaredFor(pattern, vocabulary).filter(({ role }) =>
    SIDES.some((side) => mayGo(pattern, role, side)),
  );
  const [first] = served;
  if (first === undefined) return undefined;
  const { role, operation, frames } = first;
  if (nameIn(pattern) === undefined) return `no operation of "${role}" has frames that go this way.`;
  if (!frames.streams.request && !frames.streams.response)
    return `"${operation.name}" has no frames. Its messages are the bodies of its request and its reply.`;
  return frames.streams.request
    ? `the frames of "${operation.name}" go to "${role}". What comes back is the body of its reply: write kind: 'response'.`
    : `the frames of "${operation.name}" come from "${role}". What goes there is the body of its request: write kind: 'request'.`;
}
