import type { Schema } from '@rehearsal/json-schema';

// What Swagger 2.0, OpenAPI 3.0 and OpenAPI 3.1 all come down to.

export const LOCATIONS = ['path', 'query', 'headers', 'cookies'] as const;

/** Named as in a request's plain value. */
export type Location = (typeof LOCATIONS)[number];

/** How a parameter or a form's field becomes text. */
export interface Serialization {
  /** One of OpenAPI's, or `tabDelimited` for Swagger's `tsv`. */
  readonly style: string;
  readonly explode: boolean;
  readonly allowReserved?: boolean | undefined;
}

export interface Described {
  readonly schema: Schema;
  readonly examples: readonly unknown[];
}

export interface Parameter extends Serialization, Described {
  /** A header's is in lower case. */
  readonly name: string;
  readonly location: Location;
  readonly isRequired: boolean;
  readonly description?: string | undefined;
  /** Whether it has JSON `content` instead of a style. */
  readonly isJson?: boolean | undefined;
  readonly allowsEmpty?: boolean | undefined;
}

export interface FieldEncoding {
  readonly serialization?: Serialization | undefined;
  readonly contentType?: string | undefined;
}

export interface Media extends Described {
  /** As the contract has it: it may be a range, or have parameters. */
  readonly mediaType: string;
  readonly encoding?: ReadonlyMap<string, FieldEncoding> | undefined;
}

export interface RequestModel {
  readonly parameters: readonly Parameter[];
  /** Empty when it has no body. */
  readonly media: readonly Media[];
  readonly needsBody: boolean;
}

export interface ReplyModel {
  /** `404`, `4XX` or `default`. */
  readonly status: string;
  readonly headers: readonly Parameter[];
  readonly media: readonly Media[];
}

export interface OperationModel extends RequestModel {
  readonly name: string;
  readonly method: string;
  readonly path: string;
  readonly documentation?: string | undefined;
  readonly address?: string | undefined;
  /** The path of its server, which callers may put before `path`. */
  readonly basePath?: string | undefined;
  /** Empty when the contract does not say, so that any reply will do. */
  readonly replies: readonly ReplyModel[];
  /** The query parameters and cookies in which the contract's security schemes put a key. */
  readonly keyNames?: readonly string[] | undefined;
  /** The sets of credentials, of which a caller must send one. */
  readonly security?: readonly (readonly string[])[] | undefined;
  /** Set if it stands only for the requests that are CloudEvents of this type. */
  readonly eventType?: string | undefined;
  /** With no contract, any parameter and any body will do. */
  readonly isOpen?: boolean | undefined;
}
