/** The environment variable by which the reporter tells the workers where to leave what they saw. */
export const SETTINGS_VARIABLE = 'REHEARSAL_REPORT_SPOOL';
