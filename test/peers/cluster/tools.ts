import { existsSync } from 'node:fs';
import path from 'node:path';

const FOLDER = process.env.CLUSTER_TOOLS ?? path.resolve(__dirname, '../../../.rehearsal/cluster-tools');

/** The path of k6, etcd or one of Kubernetes' programs. */
export function tool(name: string): string {
  const file = path.join(FOLDER, 'bin', name);
  if (existsSync(file)) return file;
  throw new Error(
    `${file} is missing. Run .ci/install-cluster-tools, or set CLUSTER_TOOLS to a folder whose bin has it.`,
  );
}
