import { below } from '@rehearsal/contract';
import { Item, type Violation } from '@rehearsal/core';
import { childElements, textOf, untypedValue, type XmlElement } from '@rehearsal/xml';
import type { Envelope } from '../envelope/read-envelope';
import type { BodyCodec, DecodedBody } from './body-codec';
import type { FaultValue } from './fault-value';

/** By local name, since services qualify SOAP 1.1's fault fields, or put them in a 1.2 envelope. */
function childNamed(parent: XmlElement | undefined, ...names: string[]): XmlElement | undefined {
  return parent && childElements(parent).find(({ name }) => names.includes(name));
}

function codeIn(element: XmlElement | undefined): string {
  return element
    ? textOf(element)
        .trim()
        .replace(/^[\w.-]+:/, '')
    : '';
}

function nestedCodes(code: XmlElement | undefined): string[] {
  return code ? [codeIn(childNamed(code, 'Value')), ...nestedCodes(childNamed(code, 'Subcode'))] : [];
}

export function reasonOf(fault: XmlElement): string {
  const reason = childNamed(fault, 'faultstring', 'Reason');
  return reason ? textOf(childNamed(reason, 'Text') ?? reason) : '';
}

interface Detail {
  readonly fields: Pick<FaultValue, 'name' | 'detail'>;
  readonly violations: readonly Violation[];
}

function readDetail(
  detail: XmlElement | undefined,
  envelope: Envelope,
  declared: readonly BodyCodec[],
): Detail {
  if (detail === undefined) return { fields: {}, violations: [] };
  const entries = childElements(detail);
  // Some stacks put a stack trace or a host name beside the declared element.
  for (const entry of entries) {
    const codec = declared.find((fault) => fault.startsWith(entry));
    if (codec === undefined) continue;
    const { item, violations } = codec.decode(detail, codec.hasRoot ? [entry] : entries, envelope);
    return { fields: { name: codec.name, detail: item.value }, violations: below('detail', violations) };
  }
  const isEmpty = entries.length === 0 && textOf(detail).trim() === '';
  return { fields: isEmpty ? {} : { detail: untypedValue(detail) }, violations: [] };
}

export function faultElementOf({ content, version }: Envelope): XmlElement | undefined {
  return content.find(({ name, namespace }) => name === 'Fault' && namespace === version.namespace);
}

/** The envelope's fault, with a `FaultValue` as its value; undefined if it holds none. */
export function readFault(envelope: Envelope, declared: readonly BodyCodec[]): DecodedBody | undefined {
  const fault = faultElementOf(envelope);
  if (fault === undefined) return undefined;
  const [code = codeIn(childNamed(fault, 'faultcode')), ...subcodes] = nestedCodes(childNamed(fault, 'Code'));
  const { fields, violations } = readDetail(childNamed(fault, 'detail', 'Detail'), envelope, declared);
  const value: FaultValue = {
    code,
    ...(subcodes.length > 0 && { subcodes }),
    reason: reasonOf(fault),
    ...fields,
  };
  const missing = code === '' ? [{ path: 'code', message: 'a fault must have a code' }] : [];
  return { item: Item.fromElement(fault, value), violations: [...missing, ...violations] };
}
