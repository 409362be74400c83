import { execFile } from 'node:child_process';
import { realpathSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import { promisify } from 'node:util';
import type { Project } from '../project';

const DEFAULT_IMAGE = 'docker.io/library/node:22-alpine';
const EMPTY_ARCHIVE = Buffer.alloc(1024);
const LIBRARIES = 'JSON.stringify(process.report.getReport().sharedObjects)';

/** The arguments of the engine's `run` that lead up to Node's own. */
export type Runtime = readonly string[];

/** This very Node and its libraries, bound into an empty image. Nothing is downloaded. */
async function ownNode(project: Project): Promise<Runtime> {
  // From a fresh process, which has loaded no add-on.
  const { stdout } = await promisify(execFile)(process.execPath, ['-p', LIBRARIES], { env: {} });
  const libraries = (JSON.parse(stdout) as string[])
    .filter((file) => path.isAbsolute(file))
    .map((file) => path.normalize(file));
  const archive = path.join(project.folder, 'empty.tar');
  await writeFile(archive, EMPTY_ARCHIVE);
  const image = `${project.name}-relay`;
  await project.demand('The engine could not make an image', 'import', archive, image);
  return [
    ...[...new Set([process.execPath, ...libraries])].map(
      (file) => `--mount=type=bind,source=${realpathSync(file)},target=${file},readonly`,
    ),
    `--env=LD_LIBRARY_PATH=${[...new Set(libraries.map((file) => path.dirname(file)))].join(':')}`,
    // SELinux would keep the container from files that have not been relabelled for it.
    ...['--security-opt=label=disable', `--entrypoint=${process.execPath}`, image],
  ];
}

/** An engine on another system, or on another machine, cannot run this Node. */
export async function findRuntime(project: Project): Promise<Runtime> {
  const { REHEARSAL_RELAY_IMAGE: chosen } = process.env;
  if (!chosen && process.platform === 'linux') {
    const own = await ownNode(project).catch(() => undefined);
    if (
      own &&
      (await project.ask('run', '--rm', '--network=none', ...project.labels, ...own, '-e', '0')).isSuccess
    )
      return own;
  }
  return ['--user=0', '--entrypoint=node', chosen || DEFAULT_IMAGE];
}
