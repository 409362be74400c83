import { escapeAttribute, parseXml, type XmlElement } from '@rehearsal/xml';
import { SOAP_1_1 } from '../envelope/soap-version';
import type { Components } from './components';
import { WSDL_NAMESPACE, WsdlNode } from './wsdl-node';

function nameAttribute(node: WsdlNode): string {
  const name = node.attribute('name');
  return name === undefined ? '' : ` name="${escapeAttribute(name)}"`;
}

function boundOperation(operation: WsdlNode, components: Components): string {
  const messages = [...operation.children('input'), ...operation.children('output')];
  const isRpc = messages
    .flatMap((message) => components.get('message', message, 'message').children('part'))
    .some((part) => part.attribute('type') !== undefined);
  const namespace = isRpc ? ` namespace="${escapeAttribute(operation.targetNamespace)}"` : '';
  const bodies = messages.map((message) => {
    const tag = message.element.name;
    return `<${tag}${nameAttribute(message)}><soap:body use="literal"${namespace}/></${tag}>`;
  });
  const faults = operation
    .children('fault')
    .map(nameAttribute)
    .map((name) => `<fault${name}><soap:fault${name} use="literal"/></fault>`);
  const soapOperation = `<soap:operation soapAction="" style="${isRpc ? 'rpc' : 'document'}"/>`;
  return `<operation${nameAttribute(operation)}>${soapOperation}${bodies.join('')}${faults.join('')}</operation>`;
}

/** A literal SOAP 1.1 binding for a port type that has none, as in the abstract WSDL of a role. */
export function impliedBinding(portType: WsdlNode, components: Components, entry: WsdlNode): WsdlNode {
  const name = escapeAttribute(portType.name);
  const operations = portType.children('operation').map((operation) => boundOperation(operation, components));
  const element = parseXml(
    `<binding xmlns="${WSDL_NAMESPACE}" xmlns:soap="${SOAP_1_1.bindingNamespace}"` +
      ` xmlns:abstract="${escapeAttribute(portType.targetNamespace)}" name="${name}Binding" type="abstract:${name}">` +
      `<soap:binding transport="http://schemas.xmlsoap.org/soap/http"/>${operations.join('')}</binding>`,
  );
  return new WsdlNode(element, entry.file, entry.targetNamespace);
}

/** A service with a port for each binding, so that other clients can call a contract that names none. */
export function impliedService(
  name: string,
  bindings: readonly { binding: WsdlNode; bindingNamespace: string }[],
): XmlElement {
  const ports = bindings.map(({ binding, bindingNamespace }) => {
    const bindingName = escapeAttribute(binding.name);
    return (
      `<port xmlns:bound="${escapeAttribute(binding.targetNamespace)}" name="${bindingName}" binding="bound:${bindingName}">` +
      `<soap:address xmlns:soap="${bindingNamespace}" location=""/></port>`
    );
  });
  return parseXml(
    `<service xmlns="${WSDL_NAMESPACE}" name="${escapeAttribute(name)}">${ports.join('')}</service>`,
  );
}
