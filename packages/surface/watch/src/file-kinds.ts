import { lstatSync, readFileSync, statSync, type Stats } from 'node:fs';
import path from 'node:path';

const TOOLS_FOLDERS = new Set([
  ...['node_modules', '.git', '.hg', '.svn', '.sl', '.jj', '.rehearsal', '__snapshots__', '.nyc_output'],
  ...['__pycache__', '.venv', 'site-packages', '.pytest_cache', '.mypy_cache', '.ruff_cache', '.tox'],
  ...['.gradle', '.idea', '.vscode', '.vs', '.cache', '.turbo', '.nx', '.yarn', '.pnpm-store', '.github'],
]);

const LEFT_BY_PROGRAMS =
  /\.(log(\.[\d-]+)?(\.gz)?|pid|sock|py[co]|tmp|snap|tsbuildinfo|eslintcache)$|-(journal|wal|shm)$|^nohup\.out$|\.timestamp-[\w-]+\.mjs$/;
const LEFT_BY_EDITORS = /\.(sw[a-px]|bak|orig)$|~$|^\.?#|___jb_\w+___$|^(4913|\.DS_Store|Thumbs\.db)$/;
const FOR_PEOPLE = /^((readme|changelog|contributing|licen[cs]e)(\.(md|txt|rst))?|\.git\w+)$/i;

const CODE =
  /\.([cm]?[jt]sx?|py|rb|php|go|rs|java|kts?|scala|groovy|clj|cs|fs|vb|c|cc|cpp|h|hpp|swift|dart|exs?|erl|hs|lua|pl|r|sh|ps1|bat|cmd)$/i;
const DOCUMENT =
  /\.(ya?ml|wsdl|xsd|proto|avsc|bpmn|rules|sql|toml|properties|gradle)$|^(\.env|Dockerfile|Makefile|(package\.json|pom\.xml|go\.mod)$)/i;
const DOCUMENT_IN_JSON = /"(openapi|swagger|asyncapi|roles|rules|\$schema)"\s*:/;

const LARGEST_TEXT = 4 * 2 ** 20;

export function statsOf(file: string): Stats | undefined {
  try {
    return lstatSync(file);
  } catch {
    return undefined;
  }
}

/** Empty for what is missing, is no plain file, or is too large to be somebody's writing. */
export function textOf(file: string): string {
  try {
    const stats = statSync(file);
    // Only ASCII is looked for, so this does for UTF-16 as well.
    return stats.isFile() && stats.size <= LARGEST_TEXT
      ? readFileSync(file, 'utf8').replaceAll('\0', '')
      : '';
  } catch {
    return '';
  }
}

export function isInside(folder: string, file: string): boolean {
  const way = path.relative(folder, file);
  return way.split(path.sep)[0] !== '..' && !path.isAbsolute(way);
}

/** Whether no service is made of this file or folder. The folders above `root` may have any name. */
export function isNoise(root: string, file: string): boolean {
  const name = path.basename(file);
  return (
    [LEFT_BY_PROGRAMS, LEFT_BY_EDITORS, FOR_PEOPLE].some((pattern) => pattern.test(name)) ||
    path
      .relative(root, file)
      .split(path.sep)
      .some((step) => TOOLS_FOLDERS.has(step))
  );
}

export function isCode(file: string): boolean {
  return CODE.test(file);
}

/** Whether it is of a kind that people write, and that services seldom do. */
export function isSource(file: string): boolean {
  return (
    isCode(file) ||
    DOCUMENT.test(path.basename(file)) ||
    (file.endsWith('.json') && DOCUMENT_IN_JSON.test(textOf(file)))
  );
}
