"""Screen specs: product docs that notice when the app changes. No browser, no MCP."""
