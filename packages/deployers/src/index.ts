export { Balancer } from './balancer/balancer';
export type { Deployer } from './deployer';
export { freePort, reservePort, type PortReservation } from './free-port';
export { LocalDeployer, type DeployedNode, type LocalDeployerOptions } from './local-deployer';
export { LocalProcess, type LocalProcessOptions } from './process/local-process';
export type { OutputLine } from './process/output-tail';
export { ProcessError } from './process/process-error';
export { probePort, probeUrl, type Readiness } from './process/readiness';
export { Watchdog } from './process/watchdog';
