import { isHttpUrl } from '@rehearsal/http';
import { SOAP_VERSIONS, type SoapVersion } from '../envelope/soap-version';
import type { Components } from './components';
import { impliedBinding } from './implied-binding';
import type { WsdlNode } from './wsdl-node';

/** A SOAP binding, at the port that uses it if there is one. */
export interface Port {
  readonly binding: WsdlNode;
  readonly version: SoapVersion;
  readonly service?: WsdlNode | undefined;
  readonly port?: WsdlNode | undefined;
  readonly address?: string | undefined;
}

function soapPort(binding: WsdlNode): Port[] {
  const version = SOAP_VERSIONS.find(({ bindingNamespace }) => binding.child('binding', bindingNamespace));
  return version === undefined ? [] : [{ binding, version }];
}

function addressOf(port: WsdlNode): string | undefined {
  const written = port
    .children()
    .find(({ element }) => element.name === 'address')
    ?.attribute('location');
  if (!written || isHttpUrl(written) || !isHttpUrl(port.file)) return written || undefined;
  return URL.parse(written, port.file)?.href ?? written;
}

/** The services' ports in document order, then the bindings that no port uses. Other kinds of binding are left out. */
export function readPorts(components: Components, entry: WsdlNode): Port[] {
  const bindings = components.all('binding');
  const ports = components.all('service').flatMap((service) =>
    service.children('port').flatMap((port) =>
      soapPort(components.get('binding', port, 'binding')).map((bound): Port => ({
        ...bound,
        service,
        port,
        address: addressOf(port),
      })),
    ),
  );
  const used = new Set(ports.map(({ binding }) => binding.element));
  const others =
    bindings.length > 0
      ? bindings.filter(({ element }) => !used.has(element))
      : components.all('portType').map((portType) => impliedBinding(portType, components, entry));
  const all = [...ports, ...others.flatMap(soapPort)];
  if (all.length > 0) return all;
  return (
    bindings[0]?.fail('has no SOAP binding. HTTP GET and POST bindings are not supported.') ??
    entry.fail('has no operations: it defines no portType and imports none.')
  );
}
