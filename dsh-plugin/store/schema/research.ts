export const RESEARCH_TABLES = ''
