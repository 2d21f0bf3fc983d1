export const INSPECTOR = "@modelcontextprotocol/inspector@2.19.0";
