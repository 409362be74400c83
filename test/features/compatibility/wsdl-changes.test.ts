import { elementPart, smallWsdl, wrapper, type SmallWsdl } from '../../support/small-wsdl';
import {
  attribute,
  choice,
  complexType,
  element,
  extension,
  MANY,
  OPTIONAL,
  restriction,
  sequence,
  simpleType,
} from '../xsd/schema-text';
import { testChanges } from './compare';

const BUY = { name: 'buy', input: elementPart('buy'), output: elementPart('bought'), action: 'buy' };
const NAME = element('name');

function wsdl(request: string, response = NAME, more: Partial<SmallWsdl> = {}): string {
  return smallWsdl({
    operations: [BUY],
    ...more,
    schema: wrapper('buy', request) + wrapper('bought', response) + (more.schema ?? ''),
  });
}
const takes = (request: string, schema?: string): string => wsdl(request, NAME, { schema });
const gives = (response: string, schema?: string): string => wsdl(NAME, response, { schema });
const facets = (base: string, given: Parameters<typeof restriction>[1]): string =>
  element('v', simpleType(restriction(base, given)));
const colours = (...enumeration: string[]): string => facets('string', { enumeration });

const PLAIN = takes(NAME);
const TWO_OPERATIONS = wsdl(NAME, NAME, {
  operations: [BUY, { name: 'ping', input: elementPart('bought') }],
});
const WITH_FAULT = wsdl(NAME, NAME, {
  schema: wrapper('Sold', ''),
  inDefinitions: `<message name="Sold">${elementPart('Sold')}</message>`,
}).replace('<output message="a:Out0"/>', '$&<fault name="Sold" message="a:Sold"/>');
const WITH_HEADER = wsdl(NAME, NAME, {
  schema: element('token'),
  inDefinitions: `<message name="Token">${elementPart('token')}</message>`,
  operations: [
    {
      ...BUY,
      boundInput: '<soap:body use="literal"/><soap:header message="a:Token" part="tokenPart" use="literal"/>',
    },
  ],
});
const PAYMENT = complexType(sequence(NAME), 'name="Payment"');
const CARD = PAYMENT + complexType(extension('a:Payment', ''), 'name="Card"');
const tree = (type: string, name = 'Tree'): string =>
  takes(
    element('tree', `a:${name}`),
    complexType(sequence([element('n', type), element('child', `a:${name}`, MANY)]), `name="${name}"`),
  );
const box = (content: string): string => takes(element('box', complexType(content)));
const OTHERS = `<xs:any namespace="##other" processContents="lax" ${MANY}/>`;

testChanges([
  [
    'another address, prefix and binding name',
    PLAIN,
    PLAIN.replace('small.invalid', 'other.invalid')
      .replace(/\bxs\b/g, 'xsd')
      .replaceAll('Binding', 'Bond'),
  ],
  ['a new operation', PLAIN, TWO_OPERATIONS],
  ['a removed operation', TWO_OPERATIONS, PLAIN, ': old has the operation ping, but new does not'],
  [
    'a renamed operation',
    PLAIN,
    wsdl(NAME, NAME, { operations: [{ ...BUY, name: 'Buy' }] }),
    ': old has the operation buy, but new does not (it has Buy)',
  ],
  [
    'another SOAP action',
    PLAIN,
    PLAIN.replace('soapAction="buy"', 'soapAction="get"'),
    ': old has the SOAP action "buy", but new has "get"',
  ],
  [
    'another SOAP version',
    PLAIN,
    PLAIN.replace('wsdl/soap/', 'wsdl/soap12/'),
    ': old has SOAP 1.1, but new has 1.2',
  ],
  [
    'another style',
    PLAIN,
    wsdl(NAME, NAME, { style: 'rpc' }),
    ': old has the style document/literal, but new has rpc/literal',
  ],
  [
    'a dropped reply',
    PLAIN,
    wsdl(NAME, NAME, { operations: [{ ...BUY, output: undefined }] }),
    'response: old has a reply, but new is one-way',
  ],
  ['a new fault', PLAIN, WITH_FAULT, 'faults.Sold: new declares the fault {urn:a}Sold, but old does not'],
  ['a removed fault', WITH_FAULT, PLAIN],
  [
    'a new request header',
    PLAIN,
    WITH_HEADER,
    'request.soapHeaders.token: new declares the header {urn:a}token, but old does not',
  ],
  ['a removed request header', WITH_HEADER, PLAIN],

  ['a new optional request field', PLAIN, takes(NAME + element('note', 'string', OPTIONAL))],
  [
    'a new required request field',
    PLAIN,
    takes(NAME + element('note')),
    'request.note: old allows no such field, but new requires it',
  ],
  ['a request field made optional', PLAIN, takes(element('name', 'string', OPTIONAL))],
  [
    'a request field made required',
    takes(element('name', 'string', OPTIONAL)),
    PLAIN,
    'request.name: old allows it to be absent, but new requires it',
  ],
  [
    'a removed request field',
    PLAIN,
    takes(''),
    'request.name: old allows this field, but new does not know it',
  ],
  [
    'a field removed beside a wildcard that does not admit it',
    takes(NAME + OTHERS),
    takes(OTHERS),
    'request.name: old allows this field, but new does not know it',
  ],
  [
    'a field removed beside anyAttribute',
    box(`${sequence(NAME)}<xs:anyAttribute/>`),
    box('<xs:anyAttribute/>'),
    'request.box.name: old allows this field, but new does not know it',
  ],
  ['a new wildcard in a request', PLAIN, takes(NAME + OTHERS)],
  [
    'a removed wildcard in a request',
    takes(NAME + OTHERS),
    PLAIN,
    'request: old allows fields that it does not name, but new does not',
  ],
  [
    'reordered request fields',
    takes(NAME + element('n')),
    takes(element('n') + NAME),
    'request: old allows name before n, but new requires n before name',
  ],
  [
    'an unqualified request field',
    PLAIN,
    takes(element('name', 'string', 'form="unqualified"')),
    'request.name: old allows it in the namespace urn:a, but new requires no namespace',
  ],
  ['a request field that may now repeat', PLAIN, takes(element('name', 'string', MANY))],
  [
    'fewer occurrences in a request',
    takes(element('name', 'string', MANY)),
    takes(element('name', 'string', 'minOccurs="0" maxOccurs="5"')),
    'request.name: old allows any number of occurrences, but new allows at most 5',
  ],
  ['a wider request number', takes(element('v', 'int')), takes(element('v', 'long'))],
  ['a request number that becomes text', takes(element('v', 'int')), takes(element('v'))],
  [
    'request text that becomes a number',
    takes(element('v')),
    takes(element('v', 'int')),
    'request.v: old allows a string, but new requires an integer',
  ],
  [
    'a lower maximum in a request',
    takes(facets('int', { maxInclusive: 100 })),
    takes(facets('int', { maxInclusive: 99 })),
    'request.v: old allows numbers up to 100, but new requires at most 99',
  ],
  [
    'the same maximum, written as exclusive',
    takes(facets('int', { maxExclusive: 100 })),
    takes(facets('int', { maxInclusive: 99 })),
  ],
  [
    'a shorter request string',
    takes(facets('string', { maxLength: 9 })),
    takes(facets('string', { maxLength: 8 })),
    'request.v: old allows 9 characters, but new allows at most 8',
  ],
  [
    'a wider request pattern',
    takes(facets('string', { pattern: '[0-9]{3}' })),
    takes(facets('string', { pattern: '[0-9]+' })),
  ],
  [
    'a narrower request pattern',
    takes(facets('string', { pattern: 'a{1,9}' })),
    takes(facets('string', { pattern: 'a{1,8}' })),
    'request.v: old allows "aaaaaaaaa", but new requires a match of /^(?:a{1,8})$/',
  ],
  [
    'a later first date in a request',
    takes(facets('date', { minInclusive: '2000-01-01' })),
    takes(facets('date', { minInclusive: '2000-01-02' })),
    'request.v: old allows "2000-01-01", but new does not',
  ],
  ['a new request value', takes(colours('red')), takes(colours('red', 'blue'))],
  [
    'a removed request value',
    takes(colours('red', 'blue')),
    takes(colours('red')),
    'request.v: old allows "blue", but new allows only "red"',
  ],
  [
    'a new branch in a request',
    takes(choice([NAME, element('id')])),
    takes(choice([NAME, element('id'), element('code')])),
  ],
  [
    'optional request fields that become a choice',
    takes(element('a', 'int', OPTIONAL) + element('b', 'int', OPTIONAL)),
    takes(choice([element('a', 'int'), element('b', 'int')], OPTIONAL)),
    'request: old allows just a with b, but new does not allow that combination',
  ],
  [
    'a new required attribute',
    box(''),
    box(attribute('id', 'int', 'use="required"')),
    'request.box.@id: old allows no such field, but new requires it',
  ],
  [
    'an optional attribute on request text',
    PLAIN,
    takes(element('name', complexType(extension('string', attribute('lang'), 'simple')))),
  ],
  [
    'a new derived type in a request',
    takes(element('pay', 'a:Payment'), PAYMENT),
    takes(element('pay', 'a:Payment'), CARD),
  ],
  ['a renamed recursive type', tree('int'), tree('int', 'Node')],
  [
    'a narrower field in a recursive type',
    tree('decimal'),
    tree('integer'),
    'request.tree.n: old allows a fraction, but new requires an integer',
  ],

  [
    'a new optional reply field',
    PLAIN,
    gives(NAME + element('note', 'string', OPTIONAL)),
    'response.note: new allows this field, but old does not know it',
  ],
  ['a removed optional reply field', gives(NAME + element('note', 'string', OPTIONAL)), PLAIN],
  ['a removed reply field', PLAIN, gives(''), 'response.name: new allows no such field, but old requires it'],
  [
    'a nillable reply field',
    PLAIN,
    gives(element('name', 'string', 'nillable="true"')),
    'response.name: new allows null, but old requires a string',
  ],
  ['a narrower reply number', gives(element('v', 'long')), gives(element('v', 'int'))],
  [
    'a wider reply number',
    gives(element('v', 'unsignedByte')),
    gives(element('v', 'unsignedShort')),
    'response.v: new allows numbers up to 65535, but old requires at most 255',
  ],
  [
    'a reply date that gains a time',
    gives(element('v', 'date')),
    gives(element('v', 'dateTime')),
    'response.v: new allows the format dateTime, but old requires the format date',
  ],
  [
    'a new reply value',
    gives(colours('red')),
    gives(colours('red', 'blue')),
    'response.v: new allows "blue", but old allows only "red"',
  ],
  ['a removed reply value', gives(colours('red', 'blue')), gives(colours('red'))],
  [
    'a new derived type in a reply',
    gives(element('pay', 'a:Payment'), PAYMENT),
    gives(element('pay', 'a:Payment'), CARD),
    'response.pay.@xsi:type: new allows this field, but old does not know it',
  ],
]);
