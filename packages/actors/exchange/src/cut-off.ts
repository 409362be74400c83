/** The fates of a reply that ended before its body did. Stored traces have these notes too. */
export const CALLER_HUNG_UP = { outcome: 'aborted', note: 'the caller hung up during the reply' } as const;
export const SERVICE_HUNG_UP = { outcome: 'failed', note: 'the service hung up during its reply' } as const;

/** The note of a reply that was recorded before its body ended, until it does. */
export const STILL_OPEN = 'its body was still open';
