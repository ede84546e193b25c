from annotate_mcp.cli import main

main()
