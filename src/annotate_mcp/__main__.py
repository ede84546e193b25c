"""The `annotate-mcp` command."""

from annotate_mcp import heap
lazy from annotate_mcp import cli


def main() -> None:
    heap.put_off_collecting()
    cli.main()


if __name__ == "__main__":
    main()
