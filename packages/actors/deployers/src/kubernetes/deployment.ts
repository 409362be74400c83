import { clock, indent, ProcessError } from '@rehearsal/support';
import { kubectl, type KubernetesCluster } from './kubectl';

const POLL = 250;

interface DeploymentObject {
  readonly metadata: { readonly generation: number };
  readonly spec: {
    readonly replicas: number;
    readonly selector: { readonly matchLabels?: Record<string, string> };
  };
  readonly status: {
    readonly observedGeneration?: number;
    readonly replicas?: number;
    readonly updatedReplicas?: number;
    readonly availableReplicas?: number;
  };
}

/** One Kubernetes Deployment. */
export class Deployment {
  constructor(
    private readonly cluster: KubernetesCluster,
    readonly name: string,
  ) {}

  async replicas(): Promise<number> {
    return (await this.#read()).spec.replicas;
  }

  async setReplicas(count: number): Promise<void> {
    await kubectl(this.cluster, ['scale', `deployment/${this.name}`, `--replicas=${count}`]);
  }

  /** Waits for exactly `count` pods, all ready. `kubectl rollout status` would pass if an autoscaler undid the change. */
  async untilReady(count: number, timeout: number): Promise<void> {
    const deadline = clock.now() + timeout;
    for (;;) {
      const { metadata, spec, status } = await this.#read();
      const { observedGeneration = 0, replicas = 0, updatedReplicas = 0, availableReplicas = 0 } = status;
      const counts = [spec.replicas, replicas, updatedReplicas, availableReplicas];
      if (observedGeneration >= metadata.generation && counts.every((found) => found === count)) return;
      if (clock.now() >= deadline) {
        const problem = `The Deployment "${this.name}" has ${availableReplicas} of ${count} pods ready after ${timeout} ms (readyTimeout).`;
        const meddler =
          spec.replicas === count
            ? ''
            : ` Something else, such as an autoscaler, set it to ${spec.replicas}.`;
        throw new ProcessError(problem + meddler + (await this.#describePods(spec.selector.matchLabels)));
      }
      await clock.sleep(POLL);
    }
  }

  async #read(): Promise<DeploymentObject> {
    return JSON.parse(
      await kubectl(this.cluster, ['get', `deployment/${this.name}`, '--output=json']),
    ) as DeploymentObject;
  }

  async #describePods(labels: Record<string, string> = {}): Promise<string> {
    const selector = Object.entries(labels).map(([name, value]) => `${name}=${value}`);
    const table = await kubectl(this.cluster, ['get', 'pods', `--selector=${selector.join()}`]).catch(
      () => '',
    );
    return table === '' ? '' : `\n\n${indent(table.trimEnd())}`;
  }
}
