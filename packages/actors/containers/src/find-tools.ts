import path from 'node:path';
import { clock, indent, ProcessError } from '@rehearsal/support';
import { runProgram, type Outcome } from './run-program';

const PATIENCE = 30_000;

/** Compose makes the containers, and the engine's own command starts, watches and removes them. */
export interface Tools {
  readonly compose: readonly string[];
  readonly engine: readonly string[];
  readonly isPodman: boolean;
}

const ENGINES = ['docker', 'podman'];

const WAYS_ON =
  'Install and start Docker or podman, with Compose. Or do without containers: mock their roles, or give each a "command" that runs it on this machine.';

/** `docker --context ci compose` names its engine, and `docker-compose` may be talking to either. */
function enginesFor(compose: readonly string[] | undefined): (readonly string[])[] {
  const at = compose?.indexOf('compose') ?? -1;
  if (compose && at > 0) return [compose.slice(0, at)];
  const isPodman = compose?.some((word) => /^podman[-_]compose/.test(path.basename(word)));
  return (isPodman ? ['podman'] : ENGINES).map((name) => [name]);
}

async function ask(command: readonly string[]): Promise<Outcome> {
  const overdue = new AbortController();
  const cancel = clock.after(PATIENCE, () => overdue.abort());
  return runProgram(command, { signal: overdue.signal }).finally(cancel);
}

async function composeFor([engine = '']: readonly string[]): Promise<string[] | undefined> {
  for (const command of [[engine, 'compose'], [`${engine}-compose`]])
    if ((await ask([...command, 'version'])).isSuccess) return command;
  return undefined;
}

/** @param stated The program that the user has chosen to run Compose files. */
export async function findTools(stated: readonly string[] | undefined): Promise<Tools> {
  const lacks: string[] = [];
  for (const engine of enginesFor(stated)) {
    const name = engine.join(' ');
    const { isSuccess, isMissing, output, stdout } = await ask([...engine, 'version']);
    const compose = isSuccess ? (stated ?? (await composeFor(engine))) : undefined;
    // podman also answers to the name docker.
    if (compose) return { compose, engine, isPodman: /^Client:\s+Podman/m.test(stdout) };
    if (isSuccess) lacks.push(`${name} runs, but has neither "${name} compose" nor ${name}-compose.`);
    else if (isMissing) lacks.push(`${name} is not installed.`);
    else
      lacks.push(`${name} does not answer: ${output.split('\n').findLast(Boolean) ?? 'it printed nothing.'}`);
  }
  throw new ProcessError(
    `This run has containers, and nothing to run them:\n${indent(lacks.join('\n'))}\n${WAYS_ON}`,
  );
}
