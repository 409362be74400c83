import type { Choices } from './choices';
import { digits, formattedText } from './formatted-text';
import { CITIES, FIRST_NAMES, LAST_NAMES, PRODUCTS, SENTENCES, WORDS } from './vocabulary';

type Writer = (choices: Choices) => string;

const oneOf =
  (...options: readonly string[]): Writer =>
  (choices) =>
    choices.pick(options);
const inFormat =
  (format: string): Writer =>
  (choices) =>
    formattedText(format, choices) ?? '';
const fullName: Writer = (choices) => `${choices.pick(FIRST_NAMES)} ${choices.pick(LAST_NAMES)}`;

/** The first rule that matches the end of a field's name wins. */
const RULES: readonly (readonly [ending: string, write: Writer])[] = [
  ['e ?mail( address)?', inFormat('email')],
  ['url|uri|href|link|endpoint|website|homepage|callback|webhook|wsdl', inFormat('uri')],
  ['host ?(name)?|domain( name)?|server', inFormat('hostname')],
  ['ip( address)?', inFormat('ipv4')],
  ['uuid|guid', inFormat('uuid')],
  ['(phone|telephone|tel|mobile|fax)( number)?', (choices) => `+120255501${digits(choices, 2)}`],
  ['(first|given|middle) ?name', oneOf(...FIRST_NAMES)],
  ['(last|family|sur) ?name', oneOf(...LAST_NAMES)],
  ['user ?name|login', (choices) => `${choices.pick(FIRST_NAMES).toLowerCase()}${digits(choices, 2)}`],
  ['file ?name|file', (choices) => `${choices.pick(WORDS)}.txt`],
  ['(company|organi[sz]ation|vendor|supplier|store|bank)( name)?', oneOf('Example Ltd', 'Example Trading')],
  ['(product|item|article)( name)?', oneOf(...PRODUCTS)],
  ['(city|town)( name)?', oneOf(...CITIES)],
  ['country( code)?', oneOf('BR', 'CA', 'DE', 'JP', 'US')],
  ['currency( code)?', oneOf('EUR', 'USD', 'BRL', 'JPY')],
  ['(language|lang|locale)( code)?', inFormat('language')],
  ['(zip|postal|post) ?code|zip', (choices) => `${choices.integer(10_000, 99_999)}`],
  ['street( name)?|address( line)?', (choices) => `${choices.integer(1, 200)} Example Street`],
  ['time ?zone', oneOf('UTC', 'Europe/Lisbon', 'Asia/Tokyo')],
  // CloudEvents SDKs refuse anything else.
  ['specversion', oneOf('1.0')],
  ['datacontenttype', oneOf('application/json')],
  ['dataschema', oneOf('https://example.com/schema')],
  ['(content|mime|media) type', oneOf('text/plain')],
  ['card( number)?', oneOf('4111111111111111')],
  ['date ?time|time ?stamp|(created|updated|modified|expires)( at| on)?', inFormat('dateTime')],
  ['date|birthday|date of birth', inFormat('date')],
  ['time', inFormat('time')],
  ['password|secret|token|key|hash|signature', (choices) => digits(choices, 16, 16)],
  ['version', (choices) => `1.${choices.integer(0, 9)}.0`],
  ['colou?r', oneOf('red', 'green', 'blue')],
  ['status|state', oneOf('active', 'pending', 'completed')],
  ['description|comment|note|message|reason|summary|remark|detail', oneOf(...SENTENCES)],
  ['(full|customer|person|contact|holder|owner|author|employee) ?name|customer|author|owner', fullName],
  ['price|amount|total|cost', (choices) => `${choices.integer(1, 99)}.${digits(choices, 2)}`],
  ['id|identifier|number|no|reference|ref', (choices) => String(choices.integer(1000, 99_999))],
  ['code|sku', (choices) => `${choices.pick(WORDS).slice(0, 3).toUpperCase()}${digits(choices, 3)}`],
];

const COMPILED = RULES.map(([ending, write]) => [new RegExp(`(^| )(${ending})$`), write] as const);

/** Text that suits what the field is called. */
export function plausibleText(subjects: readonly string[], choices: Choices): string {
  for (const subject of subjects) {
    const rule = COMPILED.find(([ending]) => ending.test(subject));
    if (rule) return rule[1](choices);
  }
  return choices.pick(WORDS);
}
