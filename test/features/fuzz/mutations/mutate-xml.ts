import { DOMParser, XMLSerializer, type Document, type Element } from '@xmldom/xmldom';
import { mutateBytes } from './mutate-bytes';
import { AWKWARD_TEXTS, repeated, type Mutation, type SeededRandom } from './mutation';

const XSI = 'http://www.w3.org/2001/XMLSchema-instance';
const ADDED_ATTRIBUTES = ['minOccurs', 'maxOccurs', 'default', 'fixed', 'ref', 'href', 'id', 'type'];

function mutateOnce(document: Document, random: SeededRandom): Document {
  // A diagram's coordinates would otherwise take most of the mutations.
  const everything = [...document.getElementsByTagName('*')];
  const isShape = (element: Element): boolean => /\/DD\/|\/DI$/.test(element.namespaceURI ?? '');
  const elements = random.chance(0.1) ? everything : everything.filter((element) => !isShape(element));
  if (elements.length < 2) return document;
  const element = random.pick(elements.slice(1));
  const other = random.pick(elements);
  const attributes = elements.flatMap((one) => [...one.attributes]);
  const attribute = random.pick([...element.attributes]) as (typeof attributes)[number] | undefined;
  const name = attribute?.name ?? random.pick(ADDED_ATTRIBUTES);
  const values = (wanted: typeof attributes): string[] => ['', ...wanted.map(({ value }) => value)];
  const namesakes = attributes.filter((one) => one.name === name);
  const peers = elements.filter(({ tagName }) => tagName === element.tagName);
  random.pick<() => unknown>([
    () => element.parentNode?.removeChild(element),
    () => element.parentNode?.insertBefore(element.cloneNode(true), element),
    () => other.appendChild(element.cloneNode(true)),
    () => element.parentNode?.replaceChild(other.cloneNode(true), element),
    () => (element.textContent = random.pick(AWKWARD_TEXTS)),
    () => (element.textContent = random.pick(peers).textContent),
    () => element.removeAttribute(name),
    () => element.setAttribute(name, random.pick(AWKWARD_TEXTS)),
    () => element.setAttribute(name, random.pick(values(namesakes))),
    () => element.setAttribute(name, random.pick(values(attributes))),
    () => element.setAttribute(random.pick(ADDED_ATTRIBUTES), random.pick(AWKWARD_TEXTS)),
    () => element.setAttribute(random.pick(ADDED_ATTRIBUTES), random.pick(values(attributes))),
    () => element.setAttributeNS(XSI, random.pick(['xsi:nil', 'xsi:type']), random.pick(AWKWARD_TEXTS)),
  ])();
  return document;
}

/** Mostly keeps the document well-formed, and spoils its elements, attributes and references. */
export const mutateXml: Mutation = (sample, random) => {
  if (random.chance(0.2)) return mutateBytes(sample, random);
  const document = new DOMParser().parseFromString(sample.toString(), 'text/xml');
  repeated(document, random, () => mutateOnce(document, random));
  return Buffer.from(new XMLSerializer().serializeToString(document));
};
