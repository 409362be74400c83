export const WSDL_PREFIXES =
  'xmlns="http://schemas.xmlsoap.org/wsdl/" xmlns:soap="http://schemas.xmlsoap.org/wsdl/soap/" ' +
  'xmlns:xs="http://www.w3.org/2001/XMLSchema" xmlns:a="urn:a" xmlns:b="urn:b"';

export interface SmallOperation {
  readonly name: string;
  /** The `part` elements of its messages. Without an output it is one-way. */
  readonly input: string;
  readonly output?: string;
  readonly action?: string;
  /** What the binding's `input` holds. */
  readonly boundInput?: string;
}

export interface SmallWsdl {
  /** Declarations in `urn:a`, whose elements are qualified. */
  readonly schema?: string;
  readonly otherSchemas?: string;
  readonly operations: readonly SmallOperation[];
  readonly style?: 'document' | 'rpc';
  readonly inBinding?: string;
  readonly inDefinitions?: string;
  readonly address?: string;
}

export function elementPart(name: string): string {
  return `<part name="${name}Part" element="a:${name}"/>`;
}

/** A global element that holds a sequence. */
export function wrapper(name: string, fields: string): string {
  return `<xs:element name="${name}"><xs:complexType><xs:sequence>${fields}</xs:sequence></xs:complexType></xs:element>`;
}

/** A SOAP 1.1 contract in `urn:a`, with the service `Small` and the port `SmallPort`. */
export function smallWsdl(wsdl: SmallWsdl): string {
  const { operations, style = 'document', address = 'http://small.invalid/soap' } = wsdl;
  const body = `<soap:body use="literal"${style === 'rpc' ? ' namespace="urn:a"' : ''}/>`;
  const each = (write: (operation: SmallOperation, index: number) => string): string =>
    operations.map(write).join('\n');
  return `<definitions ${WSDL_PREFIXES} targetNamespace="urn:a">${wsdl.inDefinitions ?? ''}
<types><xs:schema targetNamespace="urn:a" elementFormDefault="qualified">${wsdl.schema ?? ''}</xs:schema>${wsdl.otherSchemas ?? ''}</types>
${each(({ input, output = '' }, index) => `<message name="In${index}">${input}</message><message name="Out${index}">${output}</message>`)}
<portType name="Type">${each(({ name, output }, index) => {
    const reply = output === undefined ? '' : `<output message="a:Out${index}"/>`;
    return `<operation name="${name}"><input name="${name}${index}" message="a:In${index}"/>${reply}</operation>`;
  })}</portType>
<binding name="Binding" type="a:Type"><soap:binding style="${style}" transport="http://schemas.xmlsoap.org/soap/http"/>${wsdl.inBinding ?? ''}
${each(({ name, output, action = '', boundInput = body }, index) => {
  const reply = output === undefined ? '' : `<output>${body}</output>`;
  return `<operation name="${name}"><soap:operation soapAction="${action}"/><input name="${name}${index}">${boundInput}</input>${reply}</operation>`;
})}</binding>
<service name="Small"><port name="SmallPort" binding="a:Binding"><soap:address location="${address}"/></port></service>
</definitions>`;
}

/** A contract whose one operation, `echo`, takes and gives the element `order` with these fields. */
export function echoWsdl(fields: string, more: Partial<SmallWsdl> = {}): string {
  const operations = [{ name: 'echo', input: elementPart('order'), output: elementPart('order') }];
  return smallWsdl({ operations, ...more, schema: (more.schema ?? '') + wrapper('order', fields) });
}
