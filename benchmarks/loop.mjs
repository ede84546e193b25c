// The review loop on the official TypeScript client. `clients.py` plays the reviewer.
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const [url, command, ...args] = process.argv.slice(2);
const client = new Client({ name: "typescript-client", version: "1" });
await client.connect(new StdioClientTransport({ command, args, env: process.env }));

async function call(name, parameters = {}) {
  const { content } = await client.callTool({ name, arguments: parameters });
  console.log(JSON.stringify(content.map((part) => part.text ?? part.mimeType)));
}

await call("annotate_open", { url });
await call("annotate_wait");
await call("annotate_screenshot", { mark_id: 1 });
await call("annotate_resolve", { ids: [1], note: "Done" });
await call("annotate_close");
await client.close();
