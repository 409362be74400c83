import type { DescMethod } from '@bufbuild/protobuf';
import type { Direction } from '@rehearsal/contract';
import type { MessageType } from '../values/message-type';

/** One method, as its operation needs it. */
export interface Procedure {
  /** `Service/Method`, with the package where that is needed to tell it from another. */
  readonly name: string;
  readonly otherNames: readonly string[];
  /** `/package.Service/Method`. */
  readonly path: string;
  /** Undefined if no contract describes it. */
  readonly descriptor: DescMethod | undefined;
  readonly streams: Readonly<Record<Direction, boolean>>;
  typeOf(direction: Direction): MessageType;
}

/** The names that a path gives, from the longest: `package.Service/Method`, `Service/Method` and `Method`. */
export function namesIn(path: string): [full: string, usual: string, short: string] | undefined {
  const [, prefix = '', service, method] = /^\/([\w.]*\.)?(\w+)\/(\w+)$/.exec(path) ?? [];
  return method === undefined ? undefined : [`${prefix}${service}/${method}`, `${service}/${method}`, method];
}

export function pathOf({ parent, name }: DescMethod): string {
  return `/${parent.typeName}/${name}`;
}
