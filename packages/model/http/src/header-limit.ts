/** The most that the headers of one message may take, for our clients and servers alike. */
export const MAX_HEADER_BYTES = 128 * 1024;
