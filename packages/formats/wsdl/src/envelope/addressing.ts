import { randomUUID } from 'node:crypto';
import type { SoapOptions } from '@rehearsal/contract';
import { checkOptionNames } from '@rehearsal/support';
import { textOf, xmlText, type XmlElement } from '@rehearsal/xml';

export const ADDRESSING_1_0 = 'http://www.w3.org/2005/08/addressing';
export const ADDRESSING_2004 = 'http://schemas.xmlsoap.org/ws/2004/08/addressing';

/** The WS-Addressing headers of a message that was received. */
export interface Addressing {
  readonly namespace: string;
  readonly action: string | undefined;
  readonly messageId: string | undefined;
  /** Its own id, and those that it relates to. */
  readonly ids: readonly string[];
}

export function isAddressingHeader({ namespace }: XmlElement): boolean {
  return namespace === ADDRESSING_1_0 || namespace === ADDRESSING_2004;
}

export function readAddressing(headerBlocks: readonly XmlElement[]): Addressing | undefined {
  const namespace = headerBlocks.find(isAddressingHeader)?.namespace;
  if (namespace === undefined) return undefined;
  const texts = (name: string): string[] =>
    headerBlocks
      .filter((block) => block.name === name && block.namespace === namespace)
      .map((block) => textOf(block).trim())
      .filter((text) => text !== '' && text !== `${ADDRESSING_1_0}/unspecified`);
  const [messageId] = texts('MessageID');
  return {
    namespace,
    action: texts('Action')[0],
    messageId,
    ids: [...texts('RelatesTo'), ...texts('MessageID')],
  };
}

function anonymous(namespace: string): string {
  return namespace === ADDRESSING_1_0 ? `${namespace}/anonymous` : `${namespace}/role/anonymous`;
}

/** The action of a fault that the contract does not declare. */
export function faultAction(namespace: string): string {
  return namespace === ADDRESSING_1_0 ? `${namespace}/soap/fault` : `${namespace}/fault`;
}

interface Route {
  readonly namespace: string;
  readonly action: string;
  /** Left out, it goes back on the connection that the request came by. */
  readonly to?: string | undefined;
  readonly relatesTo?: string | undefined;
  readonly expectsReply?: boolean | undefined;
}

export function addressingHeaders(route: Route, option?: SoapOptions['addressing']): string {
  const { namespace } = route;
  const given = typeof option === 'object' ? option : {};
  checkOptionNames('addressing', given, ['messageId', 'relatesTo', 'replyTo', 'faultTo']);
  const block = (name: string, xml: string): string =>
    `<wsa:${name} xmlns:wsa="${namespace}">${xml}</wsa:${name}>`;
  const text = (name: string, value: string | undefined): string =>
    value === undefined ? '' : block(name, xmlText(value));
  const reference = (name: string, address: string | undefined): string =>
    address === undefined ? '' : block(name, `<wsa:Address>${xmlText(address)}</wsa:Address>`);
  return (
    text('Action', route.action) +
    text('MessageID', given.messageId ?? `urn:uuid:${randomUUID()}`) +
    text('RelatesTo', given.relatesTo ?? route.relatesTo) +
    text('To', route.to ?? anonymous(namespace)) +
    reference('ReplyTo', given.replyTo ?? (route.expectsReply ? anonymous(namespace) : undefined)) +
    reference('FaultTo', given.faultTo)
  );
}
