export { enlist, type Enlisted, type EnlistScope } from './enlist';
export { FAULTS_FOR, type FaultAction, type FaultSelection } from './fault-action';
export { FaultBuilder, type FaultCheck } from './fault-builder';
export { FaultPlan } from './fault-plan';
export { notForFrames } from './frame-faults';
export { Hold, Injection } from './injection';
export { Treatment } from './treatment';
