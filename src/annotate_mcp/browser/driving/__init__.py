"""The agent's own browser, and what it can do to a page and learn of one."""
