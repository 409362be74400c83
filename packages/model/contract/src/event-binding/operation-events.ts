import type { ChannelBinding, WireEvent } from './channel-binding';

/** An operation's binding to a broker: how its values travel as events. */
export interface OperationEvents {
  /**
   * What the application that the document describes does with the request. AsyncAPI 2's `publish` is `receive` here,
   * and its `subscribe` is `send`. Undefined for the `schemas` option, which describes no application.
   */
  readonly action: 'send' | 'receive' | undefined;
  readonly request: ChannelBinding;
  /** Undefined if it has no reply. A reply goes the other way than `action`. */
  readonly response: ChannelBinding | undefined;
  /**
   * Where the reply to this request goes: what the reply's runtime expression finds in it, else the address of the
   * reply's channel with the request's parameters. Undefined if the contract does not say, which leaves `reply-to`.
   */
  replyAddress(request: WireEvent): string | undefined;
}
