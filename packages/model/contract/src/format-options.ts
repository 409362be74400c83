import type { Item } from '@rehearsal/core';

/** WS-Security for the messages that we send. */
export interface WsSecurity {
  readonly usernameToken?: {
    readonly username: string;
    readonly password: string;
    /** Sends a digest with a nonce instead of the password itself. */
    readonly digest?: boolean | undefined;
  };
  readonly timestamp?: boolean | undefined;
  /** Signs the body, and a timestamp, with an X.509 certificate. Both are PEM. */
  readonly signature?: {
    readonly key: string | Buffer;
    readonly cert: string | Buffer;
    readonly passphrase?: string | undefined;
  };
}

/** What goes into a SOAP envelope beside its body. */
export interface SoapOptions {
  /** Header blocks by element or part name, as plain data; or as items, which need not be in the contract. */
  readonly soapHeaders?: Readonly<Record<string, unknown>> | readonly Item[] | undefined;
  /** Sends binary content as MTOM attachments. Default: if the contract's policy asks, or the request did. */
  readonly mtom?: boolean | undefined;
  /** Adds WS-Addressing headers. Default: if the contract asks for them. */
  readonly addressing?:
    | boolean
    | {
        readonly messageId?: string;
        readonly relatesTo?: string;
        readonly replyTo?: string;
        readonly faultTo?: string;
      }
    | undefined;
  readonly security?: WsSecurity | undefined;
}

/** The options of a call or a reply that only some format reads. Actors pass them on unread. */
export type FormatOptions = SoapOptions;

export const FORMAT_OPTION_NAMES = [
  'soapHeaders',
  'mtom',
  'addressing',
  'security',
] as const satisfies (keyof FormatOptions)[];

export function formatOptionsOf({ soapHeaders, mtom, addressing, security }: FormatOptions): FormatOptions {
  return { soapHeaders, mtom, addressing, security };
}
