import {
  checkCount,
  checkDuration,
  checkOptionNames,
  formatValue,
  getField,
  messageOf,
  ProcessError,
  suggest,
  UsageError,
} from '@rehearsal/support';
import type { Deployer } from '../deployer';
import { Deployment } from './deployment';
import type { KubernetesCluster } from './kubectl';

const OBJECT_NAME = /^[a-z\d]([a-z\d.-]*[a-z\d])?$/;

export interface KubernetesDeployerOptions extends KubernetesCluster {
  /** The Deployment of each role that may be scaled. Left out, a role's Deployment has the role's name. */
  readonly deployments?: Readonly<Record<string, string>> | undefined;
  /** How long pods may take to get ready. Default: 120,000 ms. */
  readonly readyTimeout?: number | undefined;
}

/** Scales Deployments through kubectl. The role keeps its address, which is that of a Service in front of the pods. */
export class KubernetesDeployer implements Deployer, AsyncDisposable {
  readonly #options: KubernetesDeployerOptions;
  readonly #readyTimeout: number;
  /** By Deployment. */
  readonly #originalCounts = new Map<string, number>();
  #restorations = 0;

  constructor(options: KubernetesDeployerOptions) {
    const known = ['context', 'namespace', 'kubeconfig', 'kubectl', 'deployments', 'readyTimeout'];
    checkOptionNames('KubernetesDeployer', options ?? {}, known);
    for (const name of ['context', 'namespace'] as const) {
      if (typeof options?.[name] === 'string' && options[name].trim() !== '') continue;
      throw new UsageError(
        `KubernetesDeployer needs a ${name}. It never uses kubectl's current one, which may be production.`,
      );
    }
    this.#options = options;
    this.#readyTimeout = checkDuration('readyTimeout', options.readyTimeout ?? 120_000);
  }

  /** If the pods do not get ready, the Deployment is put back to its original count before this rejects. */
  async scale(role: string, nodes: number): Promise<void> {
    checkCount(`The number of nodes of "${role}"`, nodes);
    const deployment = new Deployment(this.#options, this.#deploymentName(role));
    const restorations = this.#restorations;
    const original = this.#originalCounts.get(deployment.name) ?? (await deployment.replicas());
    if (restorations !== this.#restorations)
      throw new UsageError(`The deployer was restored while "${role}" was being scaled.`);
    this.#originalCounts.set(deployment.name, original);
    try {
      await deployment.setReplicas(nodes);
      await deployment.untilReady(nodes, this.#readyTimeout);
    } catch (error) {
      // The count stays noted, so that restore() tries again and reports it.
      await deployment.setReplicas(original).catch(() => undefined);
      throw error;
    }
  }

  /** Sets every Deployment back to the count that it had, without waiting for its pods. */
  async restore(): Promise<void> {
    this.#restorations++;
    const failures: string[] = [];
    for (const [name, count] of this.#originalCounts) {
      try {
        await new Deployment(this.#options, name).setReplicas(count);
        this.#originalCounts.delete(name);
      } catch (error) {
        failures.push(`The Deployment "${name}" could not be set back to ${count}. ${messageOf(error)}`);
      }
    }
    if (failures.length > 0) throw new ProcessError(failures.join('\n'));
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.restore();
  }

  #deploymentName(role: string): string {
    const { deployments } = this.#options;
    const name = deployments ? getField(deployments, role) : role;
    if (deployments && name === undefined) {
      throw new UsageError(`deployments has no role "${role}". ${suggest(role, Object.keys(deployments))}`);
    }
    if (typeof name === 'string' && OBJECT_NAME.test(name)) return name;
    throw new UsageError(
      `${formatValue(name)} cannot be the name of a Deployment. Give that of "${role}" in deployments.`,
    );
  }
}
