import { runProgram } from './run-program';

/** On every container and network that a run makes, with the name of its project. */
export const RUN_LABEL = 'choreo-rehearsal.run';
const PROJECT_LABEL = 'com.docker.compose.project';

/** Removes what a run has made, which it finds by its labels and tags. Resolves to the engine's complaints. */
export async function sweep(engine: readonly string[], project: string): Promise<string[]> {
  const complaints: string[] = [];
  const ask = async (...args: string[]): Promise<string[]> => {
    const { isSuccess, stdout, output } = await runProgram([...engine, ...args]);
    if (!isSuccess) complaints.push(output);
    return isSuccess ? stdout.split(/\s+/).filter(Boolean) : [];
  };
  const remove = async (command: string[], found: string[]): Promise<void> => {
    if (found.length > 0) await ask(...command, ...new Set(found));
  };
  const labelled = (label: string): string[] => ['--quiet', '--filter', `label=${label}=${project}`];

  // podman's rm would give each ten seconds to end. One may have ended by itself meanwhile, which is no complaint.
  const running = await ask('ps', ...labelled(RUN_LABEL));
  await Promise.all(running.map((id) => runProgram([...engine, 'kill', id])));
  // --volumes means only the anonymous ones.
  await remove(['rm', '--force', '--volumes'], await ask('ps', '--all', ...labelled(RUN_LABEL)));
  const [ours, composed, volumes, images] = await Promise.all([
    ask('network', 'ls', ...labelled(RUN_LABEL)),
    ask('network', 'ls', ...labelled(PROJECT_LABEL)),
    ask('volume', 'ls', ...labelled(PROJECT_LABEL)),
    ask('images', '--format', '{{.Repository}}:{{.Tag}}'),
  ]);
  await Promise.all([
    remove(['network', 'rm'], [...ours, ...composed]),
    remove(['volume', 'rm'], volumes),
    // By tag, since a build may have given the very image that the user has under another. Its layers are the next build's cache.
    remove(
      ['rmi', '--no-prune'],
      images.filter((image) => image.replace(/^.*\//, '').startsWith(`${project}-`)),
    ),
  ]);
  return complaints;
}
