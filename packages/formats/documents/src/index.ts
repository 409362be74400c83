export { DocumentReader, type SourceDocument } from './document-reader';
