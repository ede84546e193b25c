"""What annot-product-docs itself makes of a spec."""

import json
from pathlib import Path

from tests.harness.node import node

APPS = Path(__file__).parents[1] / "apps"


def theirs(expression, *arguments):
    """Evaluates with the package as `docs`, and the arguments as `given`."""
    program = f"""
    import * as docs from "@ingcreators/annot-product-docs";
    const given = JSON.parse(process.argv[1]);
    const result = await ({expression});
    console.log("\\n" + JSON.stringify(result));"""
    printed = node("--input-type=module", "--eval", program, json.dumps(arguments), cwd=APPS)
    return json.loads(printed.rstrip().rpartition("\n")[2])


def parsed_by_them(*texts):
    return theirs("given.map((text) => docs.parseMdx(text))", *texts)


def scaffold(folder):
    """Returns the sample spec that their `init` writes."""
    node(APPS / "node_modules/@ingcreators/annot-product-docs/bin/annot-docs.mjs", "init", cwd=folder)
    [sample] = folder.glob("docs/**/*.mdx")
    return sample
