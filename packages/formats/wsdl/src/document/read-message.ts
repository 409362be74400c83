import { suggest } from '@rehearsal/support';
import { resolveName, type QualifiedName } from '@rehearsal/xml';
import type { Part } from '@rehearsal/xsd';
import { SOAP_VERSIONS, type SoapVersion } from '../envelope/soap-version';
import type { BodyBinding } from '../messages/operation-binding';
import type { Components } from './components';
import type { WsdlNode } from './wsdl-node';

const MIME_NAMESPACE = 'http://schemas.xmlsoap.org/wsdl/mime/';

/** The SOAP extension elements of this name. Generators mix the two versions' namespaces, and MIME bindings nest them. */
export function soapExtensions(node: WsdlNode | undefined, name: string): WsdlNode[] {
  return (node?.children() ?? []).flatMap((child) => {
    const { element } = child;
    if (element.namespace === MIME_NAMESPACE) return soapExtensions(child, name);
    const isSoap = SOAP_VERSIONS.some(({ bindingNamespace }) => bindingNamespace === element.namespace);
    return isSoap && element.name === name ? [child] : [];
  });
}

function referenceOf(part: WsdlNode, attribute: string): QualifiedName | undefined {
  const written = part.attribute(attribute);
  if (written === undefined) return undefined;
  return resolveName(part.element, written) ?? part.fail(`the prefix of "${written}" is not declared.`);
}

export function partsOf(message: WsdlNode | undefined): Part[] {
  return (message?.children('part') ?? []).map((part) => {
    const element = referenceOf(part, 'element');
    const type = element ? undefined : referenceOf(part, 'type');
    if (!element && !type)
      part.fail(`the part "${part.name}" has neither an "element" nor a "type" attribute.`);
    return { name: part.attribute('name') ?? element?.name ?? part.name, element, type, place: part.place };
  });
}

function partNamed(name: string, parts: readonly Part[], from: WsdlNode): Part {
  const names = parts.map((part) => part.name);
  return (
    parts[names.indexOf(name)] ?? from.fail(`the message has no part "${name}". ${suggest(name, names)}`)
  );
}

/** The `encodingStyle` of a `soap:body`, `soap:header` or `soap:fault`; undefined when it is literal. */
export function encodingOf(extension: WsdlNode | undefined, version: SoapVersion): string | undefined {
  if (extension?.attribute('use') !== 'encoded') return undefined;
  return extension.attribute('encodingStyle') || version.encodingNamespace;
}

export interface MessageContext {
  readonly components: Components;
  readonly version: SoapVersion;
  readonly isRpc: boolean;
  /** The name of the rpc wrapper, in the namespace that it has when the binding gives none. */
  readonly wrapper: QualifiedName;
}

/** Shares an input's or output's parts out between the body and the header blocks. */
export function readMessage(
  abstract: WsdlNode | undefined,
  bound: WsdlNode | undefined,
  { components, version, isRpc, wrapper }: MessageContext,
): { body: BodyBinding; headers: BodyBinding[] } {
  const message = abstract && components.get('message', abstract, 'message');
  const parts = partsOf(message);
  const elsewhere = new Set(
    bound
      ?.descendants()
      .flatMap((node) => (node.element.namespace === MIME_NAMESPACE ? [node.attribute('part')] : [])),
  );
  const headers = soapExtensions(bound, 'header').map((header): BodyBinding => {
    const source = components.get('message', header, 'message');
    const part = partNamed(header.required('part'), partsOf(source), header);
    if (source === message) elsewhere.add(part.name);
    return { name: part.name, parts: [part], encoding: encodingOf(header, version) };
  });

  const [body] = soapExtensions(bound, 'body');
  const listed = body?.attribute('parts')?.split(/\s+/).filter(Boolean);
  const inBody = body && listed?.map((name) => partNamed(name, parts, body));
  const namespace = body?.attribute('namespace');
  return {
    headers,
    body: {
      name: wrapper.name,
      parts: parts.filter((part) => inBody?.includes(part) ?? !elsewhere.has(part.name)),
      rpc: isRpc
        ? { namespace: namespace ?? wrapper.namespace, isStated: namespace !== undefined }
        : undefined,
      encoding: encodingOf(body, version),
    },
  };
}
