import type { Limits } from '@rehearsal/core';
import type { Frame } from '@rehearsal/frames';
import type { WireResponse } from '@rehearsal/http';
import type { ServedCall } from '@rehearsal/transport';
import type { CheckedOptions } from '../mock-response';

/** The stub has `finished` or `failed`, its mock was `reset` or stopped, or the stub says to `hang-up`. */
export type Closing = 'finished' | 'failed' | 'reset' | 'hang-up';

/** A stream that a mock has opened, of either kind. */
export interface MockStream {
  /** The reply's head, as it was sent. */
  readonly head: WireResponse;
  /** Resolves when the caller can take more, if it ever can. Throws `UsageError` for a frame that cannot be carried. */
  send(frame: Frame): Promise<void>;
  close(how: Closing): void;
  /** Whether its frames are events: always text, and with fields such as a name. */
  readonly hasFields: boolean;
}

export interface StreamOpening {
  readonly call: ServedCall;
  readonly options: CheckedOptions;
  readonly limits: Limits;
  readonly dress: (head: WireResponse) => WireResponse;
  readonly onFrame: (frame: Frame) => void;
  /** The caller has done something wrong. */
  readonly onProblem: (problem: string) => void;
  /** The caller has gone. */
  readonly onClose: () => void;
}
