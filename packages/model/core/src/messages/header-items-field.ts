/** What users call a message's header items: in its getter, in patterns, in paths and in files. */
export const HEADER_ITEMS_FIELD = 'soapHeaders';
