export { DocumentReader } from './document-reader';
export { sourceDocument } from './source-document';
