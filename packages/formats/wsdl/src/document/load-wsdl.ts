import path from 'node:path';
import type { Contract, ImportReader, SourceDocument } from '@rehearsal/contract';
import type { XmlElement } from '@rehearsal/xml';
import { loadSchemaSet } from '@rehearsal/xsd';
import { SoapContract } from '../soap-contract';
import { Components } from './components';
import { impliedService } from './implied-binding';
import { Policies } from './policy';
import { readOperations } from './read-operations';
import { readPorts, type Port } from './read-ports';
import { shareHeaders } from './share-headers';
import { WsdlDocuments } from './wsdl-documents';
import type { WsdlNode } from './wsdl-node';
import { WsdlPublisher } from './wsdl-publisher';

/** What must be added to a contract without a service, or even a binding, for other clients to call it. */
function impliedElements(name: string, ports: readonly Port[], components: Components): XmlElement[] {
  if (components.all('service').length > 0) return [];
  const bindings = components.all('binding').length > 0 ? [] : ports.map(({ binding }) => binding.element);
  const bound = ports.map(({ binding, version }) => ({
    binding,
    bindingNamespace: version.bindingNamespace,
  }));
  return [...bindings, impliedService(name, bound)];
}

export async function loadWsdl(entry: SourceDocument, reader: ImportReader): Promise<Contract> {
  const documents = await WsdlDocuments.read(entry, reader);
  const root = documents.definitions[0] as WsdlNode;
  const components = new Components(documents.definitions);
  const policies = new Policies(documents.definitions);
  const ports = readPorts(components, root);
  const operations = shareHeaders(ports.flatMap((port) => readOperations(port, components, policies)));
  const schemas = await loadSchemaSet(documents.schemas, (reference, from) =>
    documents.import(reference, from),
  );
  const name =
    components.all('service')[0]?.attribute('name') ??
    root.attribute('name') ??
    components.all('portType')[0]?.attribute('name') ??
    path.parse(entry.location).name;
  const publisher = new WsdlPublisher(documents, impliedElements(name, ports, components));
  return new SoapContract({
    name,
    source: entry.location,
    operations,
    schemas,
    limits: reader.limits,
    publish: (url, endpoint) => publisher.publish(url, endpoint),
  });
}
