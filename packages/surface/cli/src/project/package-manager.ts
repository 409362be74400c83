import type { Project } from './project';

/** How a project's commands are written. */
export interface PackageManager {
  /** Goes before the names of packages. */
  readonly add: string;
  /** Goes before an installed program. */
  readonly exec: string;
}

function signIn(project: Project): string | undefined {
  const declared = project.field('packageManager');
  if (typeof declared === 'string') return declared;
  if (project.has('pnpm-lock.yaml') || project.has('pnpm-workspace.yaml')) return 'pnpm';
  return project.has('package-lock.json') ? 'npm' : undefined;
}

/** pnpm if the project shows it, or shows nothing and pnpm started us. Otherwise npm. */
export function packageManagerOf(project: Project): PackageManager {
  const name = project.lineage.map(signIn).find(Boolean) ?? process.env.npm_config_user_agent;
  if (!name?.startsWith('pnpm')) return { add: 'npm install --save-dev', exec: 'npx' };
  const atRoot = project.has('pnpm-workspace.yaml') ? ' --workspace-root' : '';
  return { add: `pnpm add --save-dev${atRoot}`, exec: 'pnpm exec' };
}
