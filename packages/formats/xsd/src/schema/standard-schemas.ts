import { parseXml, XML_NAMESPACE } from '@rehearsal/xml';
import type { SchemaDocument } from '../xml-codec';
import { ENCODING_11, ENCODING_12, ENVELOPE_11, ENVELOPE_12, XOP, XSD } from './namespaces';

const ANY_ELEMENTS = '<any processContents="lax" minOccurs="0" maxOccurs="unbounded"/>';
const OTHER_ELEMENTS = '<any namespace="##other" processContents="lax" minOccurs="0" maxOccurs="unbounded"/>';
const ANY_ATTRIBUTES = '<anyAttribute processContents="lax"/>';

/** Declarations from `name` or `name=type` entries. A `?` after the name makes a local element optional. */
function declare(kind: 'element' | 'attribute', entries: string, defaultType = 'string'): string {
  const declarations = entries.split(/\s+/).map((entry) => {
    const [name = '', type = defaultType] = entry.split('=');
    const occurs = name.endsWith('?') ? ' minOccurs="0"' : '';
    return `<${kind} name="${name.replace('?', '')}" type="${type}"${occurs}/>`;
  });
  return declarations.join('');
}

function structure(name: string, content: string, attributes = ANY_ATTRIBUTES): string {
  return `<complexType name="${name}"><sequence>${content}</sequence>${attributes}</complexType>`;
}

function attributed(name: string, base: string, attributes = ANY_ATTRIBUTES): string {
  const content = `<simpleContent><extension base="${base}">${attributes}</extension></simpleContent>`;
  return `<complexType name="${name}">${content}</complexType>`;
}

function alias(name: string, base: string): string {
  return `<simpleType name="${name}"><restriction base="${base}"/></simpleType>`;
}

function mime(): string {
  const contentType = '<attribute ref="t:contentType"/>';
  return `${declare('attribute', 'contentType expectedContentTypes')}
    ${attributed('base64Binary', 'base64Binary', contentType)}${attributed('hexBinary', 'hexBinary', contentType)}`;
}

function encoding(): string {
  return `${declare('attribute', 'arrayType offset position root itemType arraySize nodeType id ref')}
    <attributeGroup name="commonAttributes"/><attributeGroup name="arrayAttributes"/>
    <group name="Array"><sequence>${ANY_ELEMENTS}</sequence></group>
    ${structure('Struct', ANY_ELEMENTS)}${declare('element', 'Array=t:Array Struct=t:Struct')}`;
}

function envelope(faultTypes: string): string {
  return `${declare('attribute', 'mustUnderstand=boolean relay=boolean actor role encodingStyle')}
    <attributeGroup name="encodingStyle"><attribute ref="t:encodingStyle"/></attributeGroup>
    ${declare('element', 'Envelope=t:Envelope Header=t:Header Body=t:Body Fault=t:Fault')}
    ${structure('Envelope', '<element ref="t:Header" minOccurs="0"/><element ref="t:Body"/>')}
    ${['Header', 'Body', 'detail'].map((name) => structure(name, ANY_ELEMENTS)).join('')}${faultTypes}`;
}

function envelope11(): string {
  const fields = declare('element', 'faultcode=QName faultstring faultactor?=anyURI detail?=t:detail');
  return envelope(structure('Fault', fields.replaceAll('/>', ' form="unqualified"/>')));
}

function envelope12(): string {
  const code = declare('element', 'Value=QName Subcode?=t:subcode');
  const fields = 'Code=t:faultcode Reason=t:faultreason Node?=anyURI Role?=anyURI Detail?=t:detail';
  return envelope(`${structure('Fault', declare('element', fields))}
    ${structure('faultcode', code)}${structure('subcode', code)}
    ${structure('faultreason', '<element name="Text" type="t:reasontext" maxOccurs="unbounded"/>')}
    ${attributed('reasontext', 'string', '<attribute ref="xml:lang" use="required"/>')}`);
}

function addressing(uri: string, relation: string, referenceFields: string): string {
  return `${attributed(uri, 'anyURI')}${attributed('AttributedQNameType', 'QName')}
    ${attributed(relation, 'anyURI', declare('attribute', 'RelationshipType') + ANY_ATTRIBUTES)}
    ${structure('EndpointReferenceType', declare('element', `Address=t:${uri} ${referenceFields}`) + OTHER_ELEMENTS)}
    ${['ReferenceParametersType', 'ReferencePropertiesType', 'MetadataType'].map((name) => structure(name, ANY_ELEMENTS)).join('')}
    ${declare('element', 'EndpointReference ReplyTo From FaultTo', 't:EndpointReferenceType')}
    ${declare('element', `MessageID To Action ProblemIRI RelatesTo=t:${relation}`, `t:${uri}`)}
    ${declare('element', 'ReferenceParameters=t:ReferenceParametersType Metadata=t:MetadataType')}
    ${declare('element', 'RetryAfter=unsignedLong ProblemHeaderQName=t:AttributedQNameType')}
    ${declare('attribute', 'IsReferenceParameter=boolean Action=anyURI')}`;
}

function apacheSoap(): string {
  const items = (type: string): string =>
    `<element name="item" type="${type}" form="unqualified" minOccurs="0" maxOccurs="unbounded"/>`;
  const pair = declare('element', 'key value', 'anyType').replaceAll(
    '/>',
    ' form="unqualified" nillable="true"/>',
  );
  return `${structure('mapItem', pair, '')}${structure('Map', items('t:mapItem'), '')}
    ${structure('Vector', items('anyType'), '')}
    ${structure('Element', ANY_ELEMENTS)}${structure('Document', ANY_ELEMENTS)}
    ${['DataHandler', 'Image', 'octet-stream'].map((name) => alias(name, 'base64Binary')).join('')}`;
}

const PARAMETERS = 'ReferenceParameters?=t:ReferenceParametersType';

const CONTENTS = new Map<string, () => string>([
  [
    XML_NAMESPACE,
    () => `${declare('attribute', 'space=NCName base=anyURI id=ID')}
      <attribute name="lang"><simpleType><union memberTypes="language">
        <simpleType><restriction base="string"><enumeration value=""/></restriction></simpleType>
      </union></simpleType></attribute>
      <attributeGroup name="specialAttrs">
        ${['base', 'lang', 'space', 'id'].map((name) => `<attribute ref="xml:${name}"/>`).join('')}
      </attributeGroup>`,
  ],
  // A .NET DataSet sends its own schema inside the message.
  [
    XSD,
    () =>
      `<element name="schema"><complexType><sequence>${ANY_ELEMENTS}</sequence>${ANY_ATTRIBUTES}</complexType></element>`,
  ],
  [ENCODING_11, encoding],
  [ENCODING_12, encoding],
  [ENVELOPE_11, envelope11],
  [ENVELOPE_12, envelope12],
  ['http://schemas.xmlsoap.org/wsdl/', () => declare('attribute', 'arrayType required=boolean')],
  ['http://www.w3.org/2005/05/xmlmime', mime],
  ['http://www.w3.org/2004/11/xmlmime', mime],
  [
    XOP,
    () => `${declare('element', 'Include=t:Include')}
      ${structure('Include', OTHER_ELEMENTS, '<attribute name="href" type="anyURI" use="required"/>')}`,
  ],
  ['http://ws-i.org/profiles/basic/1.1/xsd', () => alias('swaRef', 'anyURI')],
  [
    'http://www.w3.org/2005/08/addressing',
    () => addressing('AttributedURIType', 'RelatesToType', `${PARAMETERS} Metadata?=t:MetadataType`),
  ],
  [
    'http://schemas.xmlsoap.org/ws/2004/08/addressing',
    () =>
      addressing(
        'AttributedURI',
        'Relationship',
        `ReferenceProperties?=t:ReferencePropertiesType ${PARAMETERS} PortType?=QName ServiceName?=anyType`,
      ),
  ],
  ['http://xml.apache.org/xml-soap', apacheSoap],
  [
    'http://microsoft.com/wsdl/types/',
    () => `${alias('char', 'unsignedShort')}<simpleType name="guid"><restriction base="string">
      <pattern value="[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}"/></restriction></simpleType>`,
  ],
]);

export function hasStandardSchema(namespace: string): boolean {
  return CONTENTS.has(namespace);
}

/** Our own short definition of a well-known namespace, so that no contract needs the network for it. */
export function standardSchema(namespace: string): SchemaDocument | undefined {
  const content = CONTENTS.get(namespace)?.();
  if (content === undefined) return undefined;
  const own = `${namespace === XML_NAMESPACE ? '' : `xmlns:t="${namespace}"`} targetNamespace="${namespace}"`;
  const root = parseXml(`<schema xmlns="${XSD}" ${own} elementFormDefault="qualified">${content}</schema>`);
  return { root, location: `the built-in schema for ${namespace}` };
}
