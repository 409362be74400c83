/** The key under which a value keeps the bytes of the fields that its type does not have. */
export const UNKNOWN_KEY = '#unknown';
