/** A task of a choreography, or a message flow of a collaboration. */
export interface Interaction {
  /** The element's id in the file. */
  readonly id: string;
  /** Its label; its id if it has none. */
  readonly name: string;
  /** The participant that sends its first message. */
  readonly from: string;
  readonly to: string;
  /** Whether it includes a message back. */
  readonly twoWay: boolean;
  /** The name, or else the id, of the diagram that it is drawn in. */
  readonly diagram: string;
  readonly line: number;
}

/** A message that the model has a place for. */
export interface ExpectedMessage {
  /** The sender's role. */
  readonly from: string;
  readonly to: string;
  /** As the model spells it, unless it was mapped. */
  readonly operation: string;
  /** An event can stand for a `request`. A `reply` is a response or a fault. */
  readonly kind: 'request' | 'response' | 'fault' | 'reply';
  readonly interaction: Interaction;
}

/** `supermarket -> bank pay`, or `bank -> supermarket pay fault`. */
export function describeExpected({ from, to, operation, kind }: ExpectedMessage): string {
  return `${from} -> ${to} ${operation}${kind === 'request' ? '' : ` ${kind}`}`;
}
