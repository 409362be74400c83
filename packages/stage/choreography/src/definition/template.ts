import type { Site } from './site';

/** Literal text, and in between what each `${...}` stands for. */
export type Template<Hole> = readonly (string | Hole)[];

/** `$${` is a literal `${`. */
export function parseTemplate<Hole>(
  text: string,
  site: Site,
  readHole: (inside: string) => Hole,
): Template<Hole> {
  return text.split(/(\$\$\{|\$\{[^}]*\}?)/).map((piece, index) => {
    if (index % 2 === 0) return piece;
    if (piece === '$${') return '${';
    if (!piece.endsWith('}'))
      throw site.error(`"${piece}" has no closing brace. Write $\${ for a literal \${.`);
    return readHole(piece.slice(2, -1).trim());
  });
}

export function holesOf<Hole>(templates: readonly Template<Hole>[]): Hole[] {
  return templates.flat().filter((piece): piece is Hole => typeof piece !== 'string');
}

export function fillTemplate<Hole>(template: Template<Hole>, fill: (hole: Hole) => string): string {
  return template.map((piece) => (typeof piece === 'string' ? piece : fill(piece))).join('');
}

/** `${env.NAME}`, or `${env.NAME:-default}`. */
export interface Variable {
  readonly kind: 'variable';
  readonly name: string;
  readonly fallback: string | undefined;
  readonly site: Site;
}

export function readVariable(inside: string, site: Site): Variable | undefined {
  const [, name, fallback] = /^env\.(\w+)(?::-([^]*))?$/.exec(inside) ?? [];
  return name === undefined ? undefined : { kind: 'variable', name, fallback, site };
}

export function valueOfVariable({ name, fallback, site }: Variable): string {
  const value = process.env[name] || (fallback ?? process.env[name]);
  if (value !== undefined) return value;
  throw site.error(`the environment variable ${name} is not set. Set it, or write \${env.${name}:-default}.`);
}

/** For an address, which is needed before any partner has one. */
export function parseAddress(text: string, site: Site): Template<Variable> {
  return parseTemplate(text, site, (inside) => {
    const variable = readVariable(inside, site);
    if (variable) return variable;
    throw site.error(`\${${inside}} cannot stand here; only \${env.NAME} can.`);
  });
}
