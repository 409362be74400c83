import { bodyMisfits, type Contract, type Operation } from '@rehearsal/contract';
import type { CallTerms, FrameTerms, MessagePattern, OperationTerms, Violation } from '@rehearsal/core';
import { UsageError } from '@rehearsal/support';

const IN_FRAMES: Violation = {
  path: 'body',
  message: "this side streams, so its messages are frames; write kind: 'event'",
};

const OF_THE_CALL: Violation = {
  path: 'headers',
  message: "a frame has none; write stream: { headers: ... } for its request's",
};

function framesOf(operation: Operation): FrameTerms | undefined {
  const { framed } = operation.wire;
  if (!framed?.isDescribed) return undefined;
  return {
    streams: framed.streams,
    misfits({ body, headers = {} }, side) {
      const shape = operation.codecs[side].shape();
      const inBody = bodyMisfits(shape ? [shape] : [], body);
      return Object.keys(headers).length > 0 ? [OF_THE_CALL, ...inBody] : inBody;
    },
  };
}

/** Whether it looks for a frame's body in a request or a reply. That of a failed reply is its own. */
function isMisplaced(pattern: MessagePattern, isReply: boolean, frames: FrameTerms | undefined): boolean {
  const { body, failed, kind } = pattern;
  if (body === undefined || !frames?.streams[isReply ? 'response' : 'request']) return false;
  if (!isReply || failed === false) return true;
  return failed === undefined && kind !== 'fault' && frames.misfits({ body }, 'response').length === 0;
}

function termsOfOperation(contract: Contract, operation: Operation): OperationTerms {
  const { name, names, route } = operation;
  // Only an operation that is named by its path can declare frames, and the others' bindings are dear to make.
  const frames = route === undefined && contract.wire.routesByPath ? framesOf(operation) : undefined;
  return {
    name,
    names,
    route,
    frames,
    misfits(pattern, isReply) {
      const found = contract
        .variants(name)
        .map(({ codecs }) => codecs[isReply ? 'response' : 'request'].misfits(pattern));
      const least = found.find((misfits) => misfits.length === 0) ?? found[0] ?? [];
      const mayBeFailure = isReply && pattern.failed !== false && least.length === 0;
      return !mayBeFailure && isMisplaced(pattern, isReply, frames) ? [IN_FRAMES] : least;
    },
  };
}

/** The variants of an event's type are the calls that may carry it. */
function takesEvent(contract: Contract, type: string): boolean {
  // With no contract, asking for a method and a path would make it an operation.
  if (/\s/.test(type)) return false;
  try {
    return contract
      .variants(type)
      .some((variant) => !contract.operations.some(({ name }) => name === variant.name));
  } catch (error) {
    if (error instanceof UsageError) return false;
    throw error;
  }
}

function unlisted(contract: Contract, name: string): OperationTerms | undefined {
  if (!/^[\w.]+\/\w+$/.test(name)) return undefined;
  try {
    const operation = contract.operation(name);
    return operation.names.includes(name) ? termsOfOperation(contract, operation) : undefined;
  } catch (error) {
    if (error instanceof UsageError) return undefined;
    throw error;
  }
}

const known = new WeakMap<Contract, CallTerms>();

/** What a trace needs of a contract in order to check patterns. */
export function termsOf(contract: Contract, hasContract: boolean): CallTerms {
  const terms = known.get(contract) ?? {
    isOpen: !hasContract,
    operations: contract.operations.map((operation) => termsOfOperation(contract, operation)),
    unlisted: (name: string) => (hasContract ? unlisted(contract, name) : undefined),
    takesEvent: (type: string) => takesEvent(contract, type),
  };
  // With no contract, the operations grow as they are named.
  if (hasContract) known.set(contract, terms);
  return terms;
}
