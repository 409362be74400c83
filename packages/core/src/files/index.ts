export { jsonLines, jsonPieces } from './json-pieces';
export { replaceFile } from './replace-file';
export { standardStreamAt } from './standard-stream';
export { makeTemporaryFolder } from './temporary-folder';
