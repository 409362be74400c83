export { plainHttpContract } from '@rehearsal/openapi';
export { checkProtocol, compileReplyCheck, faultOf, inputOf, replyCheckScript, wordingOf } from './ask-format';
export { compareContracts } from './compare-contracts';
export { loadContract } from './load-contract';
export { loadPublishedContract } from './load-published-contract';
export { typeScriptOf } from './typescript-of';
