export { DocumentReader } from './document-reader';
export { sourceDocument } from './source-document';
export { splitFragment } from './split-fragment';
