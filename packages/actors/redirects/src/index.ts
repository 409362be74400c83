export { listenToHandOver } from './aliases';
export { readAllowList, readPlace } from './allow-list';
export { javaProperty, type Environment, type Program } from './environment/program';
export { RunFiles } from './environment/run-files';
export { ADDON, hasKafkaAddon, runtimeOf, STRIPPED, type Runtime } from './environment/runtime-of';
export { Switchboard } from './switchboard';
export { ANY_PORT, authorityOf, isAllowed, isLoopbackHost, plainHost, type Place } from './table';
export { certify, type RunCertificates } from './trust/authority';
export { BUNDLE_VARIABLES, Trust, type TrustFiles } from './trust/trust';
