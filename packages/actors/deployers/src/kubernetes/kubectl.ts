import { execFile } from 'node:child_process';
import { Redactor } from '@rehearsal/core';
import { codeOf, indent, ProcessError, UsageError } from '@rehearsal/support';

export interface KubernetesCluster {
  /** The kubeconfig context to act on. The current one is never used. */
  readonly context: string;
  readonly namespace: string;
  /** Default: where kubectl looks. */
  readonly kubeconfig?: string | undefined;
  /** Default: `kubectl`, from the PATH. */
  readonly kubectl?: string | undefined;
}

/** Runs one kubectl command in the cluster's context and namespace, and resolves to what it printed. */
export function kubectl(cluster: KubernetesCluster, args: readonly string[]): Promise<string> {
  const { context, namespace, kubeconfig, kubectl: program = 'kubectl' } = cluster;
  const scope = [`--context=${context}`, `--namespace=${namespace}`, '--request-timeout=30s'];
  if (kubeconfig !== undefined) scope.push(`--kubeconfig=${kubeconfig}`);
  return new Promise((resolve, reject) => {
    execFile(
      program,
      [...args, ...scope],
      { env: process.env, maxBuffer: 64 * 2 ** 20 },
      (error, stdout, stderr) => {
        if (!error) return resolve(stdout);
        if (codeOf(error) === 'ENOENT') {
          const advice = 'Install kubectl, or give its path as the kubectl option.';
          return reject(
            new UsageError(
              `KubernetesDeployer needs the program "${program}", which was not found. ${advice}`,
            ),
          );
        }
        const output = new Redactor().text(stderr.trim() || error.message);
        const where = `in context "${context}", namespace "${namespace}"`;
        reject(new ProcessError(`kubectl ${args.join(' ')} failed ${where}:\n${indent(output)}`));
      },
    );
  });
}
