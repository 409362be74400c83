export type { Deployer } from './deployer';
export { freePort, reservePort, type PortReservation } from './free-port';
export { KubernetesDeployer, type KubernetesDeployerOptions } from './kubernetes/kubernetes-deployer';
export { LocalDeployer, type DeployedNode, type LocalDeployerOptions } from './local-deployer';
export { LOOPBACKS } from './loopback';
export { LocalProcess, type LocalProcessOptions } from './process/local-process';
export { findListener, probe, type Readiness } from './process/readiness';
export { Watchdog } from './process/watchdog';
export { runToEnd } from './process/run-to-end';
