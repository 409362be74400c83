import type {
  Contract,
  ContractFormat,
  Fault,
  Protocol,
  ReplyCheck,
  ReplyChecker,
} from '@rehearsal/contract';
import type { Message } from '@rehearsal/core';
import { UsageError } from '@rehearsal/support';
import { formatNamed, FORMATS } from './formats';

// The questions for a format that come up where none of its operations is at hand.

export function wordingOf(contract: Contract): ContractFormat['wording'] {
  return formatNamed(contract.format).wording;
}

/** For a client or a mock that serves one protocol. */
export function checkProtocol(contract: Contract, wanted: Protocol): Contract {
  if (contract.protocol === wanted) return contract;
  const { contract: kind, client, mock } = wordingOf(contract);
  throw new UsageError(`${contract.source} is ${kind}, which is for ${client} and ${mock}.`);
}

/** What a client takes to send a recorded request again; for an event, its body. */
export function inputOf(message: Message): unknown {
  for (const format of message.kind === 'event' ? [] : FORMATS) {
    const found = format.inputOf(message);
    if (found) return found.input;
  }
  return message.body?.value;
}

/** The fault that a service answered with, if a client threw `error` for one. */
export function faultOf(error: unknown): Fault | undefined {
  return FORMATS.map((format) => format.faultOf?.(error)).find(Boolean);
}

function checkerOf({ format }: ReplyCheck): ReplyChecker {
  return formatNamed(format).replyChecker as ReplyChecker;
}

export function compileReplyCheck(check: ReplyCheck): ReturnType<ReplyChecker['compile']> {
  return checkerOf(check).compile(check);
}

export function replyCheckScript(check: ReplyCheck): string {
  return checkerOf(check).script(check);
}
