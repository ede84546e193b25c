"""From what a page knows of an element to the project's file and line. No browser, no MCP."""
