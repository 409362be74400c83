import { statSync } from 'node:fs';
import path from 'node:path';
import { composeFilesAt, loadCompose, type ComposeProject } from '@rehearsal/compose';
import { isContractFile } from '@rehearsal/contracts';
import { isComposeText, readTextFile } from '@rehearsal/support';
import { fromHere } from '../from-here';

export interface ComposeSources {
  readonly project: ComposeProject;
  /** As the descriptor names them. */
  readonly files: readonly string[];
  readonly envFile: string | undefined;
  /** Whether the first file brings the others by itself, as it does to Compose. */
  readonly isImplied: boolean;
  /** The required variables and env files that are not there. */
  readonly missing: readonly string[];
}

function isFolder(source: string): boolean {
  try {
    return statSync(source).isDirectory();
  } catch {
    return false;
  }
}

/** A Compose file, or a folder to find one in. One that is broken is known by its name, so that its error fits. */
export async function isComposeSource(source: string): Promise<boolean> {
  if (isFolder(source)) return true;
  const text = await readTextFile(source, 'yaml').catch(() => undefined);
  if (text !== undefined && isComposeText(text)) return true;
  const isNamedSo = /^(?![^=]+=|https?:)(.*[\\/._-])?compose\b[^\\/]*\.ya?ml$/i.test(source);
  return isNamedSo && !(await isContractFile(source));
}

export async function readComposeSources(
  sources: readonly string[],
  {
    profile: profiles,
    'env-file': envFile,
  }: { readonly profile?: readonly string[]; readonly 'env-file'?: string },
): Promise<ComposeSources> {
  const [first = '.', ...others] = sources;
  const given = others.length > 0 ? sources : isFolder(first) ? [] : composeFilesAt(first);
  const missing = new Set<string>();
  const onMissing = ({ message }: Error): unknown =>
    missing.add(message.replaceAll(`${process.cwd()}${path.sep}`, ''));
  const project = await loadCompose({ files: given, folder: first, profiles, envFile, onMissing });
  const isImplied = composeFilesAt(project.files[0] ?? '').join() === project.files.join();
  return {
    project,
    files: project.files.map(fromHere),
    envFile: envFile && fromHere(envFile),
    isImplied,
    missing: [...missing],
  };
}
