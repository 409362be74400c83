import path from 'node:path';
import { loadDependency, readTextFile } from '@rehearsal/support';
import type { Instruction, PropertyInstruction } from 'dockerfile-ast';
import type { ComposeBuild } from './project';
import { Variables } from './variables';

/** What a Dockerfile says of the stage that is built. What its base image says is not known. */
export interface Dockerfile {
  /** The image from which the stage descends. */
  from: string;
  environment: Record<string, string>;
  /** TCP ports. */
  expose: number[];
  /** The shell form is given as `sh -c` with its line. */
  command?: string[];
  entrypoint?: string[];
  workingDir?: string;
  /** In the form of a service's `healthcheck.test`. */
  healthcheck?: string[];
}

function listIn(text: string): string[] | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return Array.isArray(value) ? value.map(String) : undefined;
  } catch {
    return undefined;
  }
}

/** Keeps a text in a syntax that only a builder knows, such as `${name%suffix}`, as it is. */
function fill(text: string, values: Readonly<Record<string, string>>): string {
  const usage = { filled: new Map<string, string>(), unset: new Set<string>(), onMissing: () => undefined };
  try {
    const variables = new Variables(
      (name) => (Object.hasOwn(values, name) ? values[name] : undefined),
      usage,
    );
    return variables.fill(text, (problem) => new Error(problem));
  } catch {
    return text;
  }
}

function propertiesOf(instruction: Instruction, values: Record<string, string>): Record<string, string> {
  return Object.fromEntries(
    (instruction as PropertyInstruction).getProperties().flatMap((property) => {
      const value = property.getValue();
      return value === null ? [] : [[property.getName(), fill(value, values)]];
    }),
  );
}

function apply(instruction: Instruction, stage: Dockerfile, values: Record<string, string>): void {
  const text = instruction.getArgumentsContent() ?? '';
  switch (instruction.getKeyword()) {
    case 'ENV':
      Object.assign(stage.environment, propertiesOf(instruction, values));
      break;
    case 'EXPOSE':
      for (const word of fill(text, values).split(/\s+/))
        if (/^\d+(\/tcp)?$/i.test(word)) stage.expose.push(parseInt(word));
      break;
    case 'CMD':
      stage.command = listIn(text) ?? ['sh', '-c', text];
      break;
    case 'ENTRYPOINT':
      stage.entrypoint = listIn(text) ?? ['sh', '-c', text];
      break;
    case 'WORKDIR':
      stage.workingDir = path.posix.resolve(stage.workingDir ?? '/', fill(text, values).replaceAll('"', ''));
      break;
    case 'HEALTHCHECK': {
      const test = /^CMD\s+(.*)/is.exec(text)?.[1];
      const words = test === undefined ? undefined : listIn(test);
      stage.healthcheck = test === undefined ? ['NONE'] : words ? ['CMD', ...words] : ['CMD-SHELL', test];
    }
  }
}

/** Gives nothing if the Dockerfile cannot be read here, as when the context is a repository. */
export async function readDockerfile(build: ComposeBuild): Promise<Dockerfile | undefined> {
  const text =
    build.dockerfileInline ??
    (await readTextFile(path.resolve(build.context, build.dockerfile), 'yaml').catch(() => undefined));
  if (text === undefined) return undefined;
  const { DockerfileParser } = loadDependency<typeof import('dockerfile-ast')>('dockerfile-ast');
  const stages = new Map<string, Dockerfile>();
  const args: Record<string, string> = {};
  let stage: Dockerfile | undefined;
  for (const instruction of DockerfileParser.parse(text.replace(/^\uFEFF/, '')).getInstructions()) {
    const values = { ...args, ...build.args, ...stage?.environment };
    if (instruction.getKeyword() === 'ARG') Object.assign(args, propertiesOf(instruction, values));
    else if (instruction.getKeyword() === 'FROM') {
      const [from = '', , name] = fill(instruction.getArgumentsContent() ?? '', values).split(/\s+/);
      const base = stages.get(from.toLowerCase()) ?? { from, environment: {}, expose: [] };
      stage = { ...base, environment: { ...base.environment }, expose: [...base.expose] };
      if (name !== undefined) stages.set(name.toLowerCase(), stage);
    } else if (stage) apply(instruction, stage, values);
  }
  return build.target ? stages.get(build.target.toLowerCase()) : stage;
}
