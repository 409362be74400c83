import { createInflateRaw } from 'node:zlib';
import type { Headers } from '@rehearsal/core';
import { headerOf, NO_BODY } from '@rehearsal/http';
import { messageOf } from '@rehearsal/support';
import { Beginning } from '../beginning';
import type { Frame, Framing, Piece } from '../framing';
import { Inflater } from '../inflater';
import { LONGEST_CONTROL, OPCODE, readHead, toggleMask, writeFragment, type FragmentHead } from './fragment';

const COMPRESSED = 4;
/** How far back a compressed message may refer. */
const WINDOW = 32 * 1024;

/** Whether a request asks for a WebSocket, or a 101 grants one. */
export function isWebSocket(headers: Headers): boolean {
  return /(^|,)\s*websocket\s*(,|$)/i.test(headerOf(headers, 'upgrade') ?? '');
}

interface OpenMessage {
  readonly opcode: number;
  readonly payload: Beginning;
  readonly inflater: Inflater | undefined;
  hasPieces: boolean;
}

/** One direction of a WebSocket. */
export class WebSocketFraming implements Framing {
  readonly #mayCompress: boolean;
  /** The beginning of a head, or of a control fragment. */
  #unread = NO_BODY;
  #fragment: { readonly head: FragmentHead; taken: number } | undefined;
  #message: OpenMessage | undefined;
  #window = NO_BODY;
  #isLost = false;

  constructor(
    replyHeaders: Headers,
    private readonly isFromCaller: boolean,
    private readonly maxBytes: number,
  ) {
    this.#mayCompress = /\bpermessage-deflate\b/i.test(
      headerOf(replyHeaders, 'sec-websocket-extensions') ?? '',
    );
  }

  async *split(chunk: Buffer): AsyncGenerator<Piece> {
    let rest = this.#unread.length === 0 ? chunk : Buffer.concat([this.#unread, chunk]);
    this.#unread = NO_BODY;
    try {
      while (rest.length > 0 && !this.#isLost) {
        const head = this.#fragment?.head ?? readHead(rest);
        const isControl = head !== undefined && head.opcode >= OPCODE.close;
        if (head && !this.#fragment) this.#check(head);
        if (head === undefined || (isControl && rest.length < head.size + head.length)) {
          this.#unread = rest;
          return;
        }
        const start = this.#fragment ? 0 : head.size;
        const bytes = rest.subarray(0, start + head.length - (this.#fragment?.taken ?? 0));
        if (isControl) yield { bytes, role: head.opcode === OPCODE.close ? 'farewell' : 'aside' };
        else yield* this.#readData(head, bytes, start);
        rest = rest.subarray(bytes.length);
      }
    } catch (error) {
      this.#isLost = true;
      yield { bytes: NO_BODY, role: 'last', problem: `it is not valid WebSocket: ${messageOf(error)}` };
    }
    if (rest.length > 0) yield { bytes: rest, role: 'aside' };
  }

  finish(): Buffer {
    this.#message?.inflater?.close();
    return this.#unread;
  }

  write({ payload, isBinary }: Frame): Buffer {
    return writeFragment(isBinary ? OPCODE.binary : OPCODE.text, payload, true, this.isFromCaller);
  }

  #check({ opcode, reserved, length }: FragmentHead): void {
    const begins = opcode === OPCODE.text || opcode === OPCODE.binary;
    if (!Object.values<number>(OPCODE).includes(opcode)) throw new Error(`there is no opcode ${opcode}`);
    if (reserved !== 0 && !(reserved === COMPRESSED && begins && this.#mayCompress))
      throw new Error('it sets the bits of an unknown extension');
    if (opcode >= OPCODE.close && length > LONGEST_CONTROL) throw new Error('a control frame is too long');
    if (begins && this.#message) throw new Error('a message begins inside another');
    if (opcode === OPCODE.continuation && !this.#message) throw new Error('a fragment continues no message');
  }

  /** @param start Where the payload begins in `bytes`. */
  async *#readData(head: FragmentHead, bytes: Buffer, start: number): AsyncGenerator<Piece> {
    const message = (this.#message ??= this.#open(head));
    const offset = this.#fragment?.taken ?? 0;
    const taken = offset + bytes.length - start;
    this.#fragment = taken < head.length ? { head, taken } : undefined;
    const isLast = head.isFinal && this.#fragment === undefined;
    let data = head.mask ? toggleMask(bytes.subarray(start), head.mask, offset) : bytes.subarray(start);
    if (message.inflater) {
      const outputs = message.inflater.feed(data);
      data = NO_BODY;
      for await (const output of outputs) {
        if (data.length > 0) yield this.#piece(message, NO_BODY, data, false);
        data = output;
        this.#window = Buffer.concat([this.#window, output]).subarray(-WINDOW);
      }
    }
    yield this.#piece(message, bytes, data, isLast);
  }

  /** Each message has an inflater of its own, since one may end its deflate stream and the next still refer to it. */
  #open({ opcode, reserved }: FragmentHead): OpenMessage {
    const options = this.#window.length > 0 ? { dictionary: this.#window } : {};
    const inflater = reserved === COMPRESSED ? new Inflater(createInflateRaw(options)) : undefined;
    return { opcode, payload: new Beginning(this.maxBytes), inflater, hasPieces: false };
  }

  #piece(message: OpenMessage, bytes: Buffer, data: Buffer, isLast: boolean): Piece {
    const { payload, inflater } = message;
    const opcode = message.hasPieces ? OPCODE.continuation : message.opcode;
    const standalone = inflater && {
      size: data.length,
      write: () => writeFragment(opcode, data, isLast, this.isFromCaller),
    };
    message.hasPieces = true;
    payload.add(data);
    if (!isLast) return { bytes, role: 'part', standalone };
    inflater?.close();
    this.#message = undefined;
    const isBinary = message.opcode === OPCODE.binary;
    const frame = { payload: payload.bytes, isBinary, isPartial: !payload.isWhole };
    return { bytes, role: 'last', standalone, frame };
  }
}
