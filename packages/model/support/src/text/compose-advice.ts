import path from 'node:path';
import { getField, isPlainObject } from '../values/plain-object';
import { parseYaml } from './parse-yaml';

/** No service of a descriptor has any of these. */
const SERVICE_KEYS = 'image build extends environment env_file ports volumes depends_on networks'.split(' ');
const OTHER_FORMATS = ['roles', 'openapi', 'swagger', 'asyncapi'];

/** Whether a parsed document is a Compose file. It is told here, since each of our readers may be given one. */
export function isComposeContent(value: unknown): boolean {
  if (!isPlainObject(value) || OTHER_FORMATS.some((key) => key in value)) return false;
  if (Array.isArray(value.include)) return true;
  const services = isPlainObject(value.services) ? Object.values(value.services) : [];
  return services.some((service) => SERVICE_KEYS.some((key) => getField(service, key) !== undefined));
}

export function isComposeText(text: string): boolean {
  if (!/(^|[{,])\s?[ \t]*["']?(services|include)["']?[ \t]*:/m.test(text)) return false;
  try {
    return isComposeContent(parseYaml(text, '').value);
  } catch {
    return false;
  }
}

/** For a Compose file that was given where a `kind` of file belongs. */
export function composeAdvice(file: string, kind: string): string {
  const near = path.relative('.', file);
  const shown = near.startsWith('..') ? file : near;
  const word = /^[\w./\\:-]+$/.test(shown) ? shown : `"${shown}"`;
  return `this is a Compose file, not a ${kind}. To draft a descriptor from it, run: npx rehearsal init ${word}`;
}
