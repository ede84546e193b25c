"""Mark what is wrong on any live page and hand it to your coding agent."""
