// Imported lazily through this file, so that the bundle holds only what is named here.
export {
  Client,
  SSEClientTransport,
  StreamableHTTPClientTransport,
} from "@modelcontextprotocol/client";
