"""Screen specs: drafts, drift and translations."""

import json
import re

import pytest

from tests.harness.pixels import is_near
from tests.harness.screen_specs import parsed_by_them, scaffold, theirs
from tests.harness.studio import facts

LOGIN = """<h1>Sign in</h1><form aria-label="Account"><label>Email <input type=email name=email></label>
<label>Password <input type=password value=hunter2></label><button>Sign in</button></form>"""
AWKWARD = [
    "a > b",
    "it's Bob's",
    "x, y: {z}",
    "*/} <Screen>",
    'say "hi" \\',
    "one,]",
    "`日本語` & #1",
    "import x",
]
SPEC = """---
annot:
  id: SC-1
  title: Orders   # shown in the index
  purpose: >
    Find and
    refund orders.
---

import { Screen, Overlay } from "docs";

# Orders

An order's <kbd>id</kbd> is in `<Overlay match={{ role: "x" }}>`, and see
[the guide](./guide.mdx) for {props.product}.

```mdx
<Screen id="example"><Overlay match={{ role: "link", name: "Example" }} /></Screen>
```

{/* <Overlay match={{ role: "link", name: "Old" }}>Old</Overlay> */}

<Screen id='orders' src="./shots/orders.png">

<Overlay
  number={4}
  match={{ name: 'Export all', role: 'button', }}
>
**Export** — Saves a file.

- first item
- second item
</Overlay>

<Overlay match={{ role: "button", name: "Help" }} number={2}>Opens help.</Overlay>

<Overlay match={{ role: "button", name: "Delete" }} number={3}>
Deletes for good.
</Overlay>

<Overlay match={{ role: "button", name: "Save" }} number={1} />

</Screen>

| Key | Does |
| --- | --- |
| `R` | Refunds |

<img src="a.png" alt="A &quot;chart&quot;" />
"""
ORDERS = "<h1>Delete</h1><button>Export all</button><button>Help</button><button>Delete</button><form aria-label=Order><button id=a>Save</button></form>"
CHANGED = """<h1>Delete</h1><button>Export everything</button><a href=/help>Help</a><button>Select</button>
<dialog open aria-label=Draft><button>Save</button></dialog><form aria-label=Order><button id=a>Save</button></form>"""


@pytest.fixture
def spec(driver, request):
    """A file in a folder of the test's own."""
    (folder := driver.project / re.sub(r"\W", "_", request.node.name)).mkdir()
    (path := folder / "orders.mdx").write_bytes(SPEC.encode())
    return path


def drift(driver, path, **options):
    return facts(driver.call("screen_drift", path=str(path), **options))


def kinds(found):
    return [(each["severity"], each["kind"]) for each in found["findings"]]


def with_edits(text, found):
    for edit in (edit for finding in found["findings"] for edit in finding["edits"]):
        assert text.count(edit["old"]) == 1
        text = text.replace(edit["old"], edit["new"])
    return text


def test_a_draft_of_a_live_page_has_its_picture_and_no_drift(driver, site, spec):
    twins = "<a href=#1>More</a> <a href=#2>More</a><a href=#3><h2>Card</h2><p>text</p></a><a href=#4 style='position:absolute;left:-999px'>Skip</a>"
    url = site.page(
        f"{LOGIN}{twins}<iframe srcdoc='<button>Framed</button>'></iframe><select aria-label=Size><option>S</select><button style='position:absolute;left:500px;top:1500px;width:90px'>Far</button><div style='position:absolute;left:700px;top:1000px;height:0;overflow:hidden'><a href=#5>Folded</a></div>"
    )
    output = spec.with_name("login.mdx")
    driver.call("page_open", url=url, width=1000, height=700, scale=1)
    answer = driver.call("screen_draft", id="SC-2", title="Log in", url=url, output=str(output))
    assert "9 overlays" in answer.text
    assert "2 controls that no name tells apart" in answer.text
    assert not is_near(answer.pictures[0], (700, 1000), (0x25, 0x63, 0xEB), reach=60)
    assert is_near(answer.pictures[0], (545, 1500), (0x25, 0x63, 0xEB))
    assert output.with_name("shots").joinpath("SC-2.png").read_bytes() == answer.images[0]
    text = output.read_text(encoding="utf-8")
    [read] = parsed_by_them(text)
    names = [each["match"]["name"] for each in read["screens"][0]["overlays"]]
    assert names == ["Email", "Password", "Sign in", "Card text", "Skip", "Framed", "Size", "Far", "Folded"]
    assert 'textbox "Email":\n  name: email\n  type: email' in text
    assert "hunter2" not in text
    assert drift(driver, output, url=site.url())["findings"] == []
    assert driver.agent.shell("screens", "sync", "--url", url, "--root", output).returncode == 0
    assert "overwrite=true" in driver.refused("screen_draft", id="SC-2", output=str(output))


def test_what_a_page_says_stays_text_in_a_draft_and_in_a_translation(driver, spec):
    snapshot = "\n".join("- '" + f"button {json.dumps(name)}".replace("'", "''") + "'" for name in AWKWARD)
    title = 'A: "b" <c> {d}\n---'
    text = driver.call("screen_draft", id="001", title=title, aria_snapshot=f"```yaml\n{snapshot}\n```").text
    spec.write_text(text, encoding="utf-8")
    count = len(driver.call("screen_translate", path=str(spec), locale="de").text.splitlines()) - 1
    hostile = ['</Overlay>\n\nimport x from "y"\n\n{alert(1)} \\', "export const a = 1", "# <b", "``` `"]
    words = [hostile[index % len(hostile)] for index in range(count)]
    translation = driver.call("screen_translate", path=str(spec), locale="de", translations=words).text
    draft, translated = parsed_by_them(text, translation)
    assert draft["frontmatter"] == {"id": "001", "title": 'A: "b" <c> {d} ---'}
    assert translated["frontmatter"]["title"] == hostile[0]
    assert draft["commentBlocks"] == translated["commentBlocks"]
    for read in (draft, translated):
        [screen] = read["screens"]
        assert [each["match"]["name"] for each in screen["overlays"]] == AWKWARD


@pytest.mark.parametrize(
    "saved",
    [lambda text: text, lambda text: "\ufeff" + text.replace("\n", "\r\n").rstrip()],
    ids=["clean", "windows"],
)
def test_each_kind_of_drift_has_an_edit_that_mends_it(driver, site, spec, saved):
    spec.write_bytes(saved(SPEC).encode())
    assert drift(driver, spec.parent, url=site.page(ORDERS))["findings"] == []
    found = drift(driver, spec, url=(url := site.page(CHANGED)))
    assert kinds(found) == [
        ("error", "removed"),
        ("error", "duplicated"),
        ("warning", "renamed"),
        ("warning", "role-changed"),
        ("warning", "added"),
    ]
    expected = (
        SPEC.replace(
            "{ name: 'Export all', role: 'button', }", '{ role: "button", name: "Export everything" }'
        )
        .replace('"button", name: "Help"', '"link", name: "Help"')
        .replace(
            '<Overlay match={{ role: "button", name: "Delete" }} number={3}>\nDeletes for good.\n</Overlay>\n\n',
            "",
        )
        .replace('name: "Save" }', 'name: "Save", under: { role: "dialog", name: "Draft" } }')
        .replace(
            "\n</Screen>\n\n|",
            '\n<Overlay match={{ role: "button", name: "Select" }} intent="action" number={5}>\n**Select** — TODO: describe this button.\n</Overlay>\n\n</Screen>\n\n|',
        )
    )
    assert with_edits(saved(SPEC), found) == saved(expected)
    spec.write_bytes(saved(expected).encode())
    assert [each["suggestion"]["under"]["name"] for each in drift(driver, spec, url=url)["findings"]] == [
        "Order"
    ]


def test_sync_and_lint_in_ci(driver, site, spec):
    def run(*arguments, page):
        done = driver.agent.shell("screens", *arguments, "--root", spec.parent, "--url", site.page(page))
        return done.returncode, done.stdout

    spec.write_bytes(original := SPEC.replace("\n", "\r\n").encode())
    spec.with_name("other.mdx").write_text("# No spec {")
    assert run("sync", page=ORDERS) == (0, f"Updated: {spec.parent.name}/orders.mdx\n")
    synced = spec.read_bytes()
    assert synced.startswith(original)
    assert b"\n" not in synced.replace(b"\r\n", b"")

    # The stored snapshot says which of two is meant, and that the attributes have changed.
    [twice] = [
        each
        for each in drift(driver, spec, url=site.page(CHANGED))["findings"]
        if each["kind"] == "duplicated"
    ]
    assert twice["suggestion"]["under"] == {"role": "form", "name": "Order"}
    edited = ORDERS.replace("id=a", "id=b").replace("Export all", "Export all rows")
    status, printed = run("lint", "--json", "--ci", page=edited)
    assert (status, kinds(json.loads(printed))) == (1, [("warning", "renamed"), ("info", "attribute-drift")])
    assert spec.read_bytes() == synced
    status, printed = run("lint", "--fix", page=edited.replace("<button>Delete</button>", ""))
    assert (status, printed.splitlines()[-1]) == (1, "1 error, 0 warnings, 0 infos.")
    assert spec.read_bytes().startswith(
        original.replace(
            b"{ name: 'Export all', role: 'button', }", b'{ role: "button", name: "Export all rows" }'
        )
    )
    assert drift(driver, spec, url=site.page(edited))["findings"] == []


def test_the_wrong_page_changes_no_spec(driver, site, spec):
    assert "error page" in driver.refused(
        "screen_drift", path=str(spec), url=site.page(ORDERS, status=500), fix=True
    )
    assert drift(driver, spec, url=site.page(LOGIN), fix=True)["summary"] == {
        "errors": 4,
        "warnings": 3,
        "infos": 0,
    }
    assert spec.read_bytes() == SPEC.encode()


def test_a_sign_in_page_is_never_stored_and_each_spec_keeps_its_own_page(driver, site, spec):
    spec.unlink()
    for name in ("one", "two"):
        url = site.page(f"<a href=/>Acme</a><button>Refund {name}</button>", path=f"/app/{name}")
        driver.call("screen_draft", id=name, url=url, output=str(spec.with_name(f"{name}.mdx")))
    drafts = {path: path.read_bytes() for path in spec.parent.glob("*.mdx")}
    assert drift(driver, spec.parent, url=site.url("/app/"))["findings"] == []
    site.respond(path="/app/one", status=302, headers={"Location": site.page(f"<a href=/>Acme</a>{LOGIN}")})
    assert "Sign in first" in driver.refused("screen_drift", path=str(spec.parent), url=site.url(), fix=True)
    assert driver.agent.shell("screens", "sync", "--root", spec.parent, "--url", site.url()).returncode == 1
    assert {path: path.read_bytes() for path in drafts} == drafts


def test_fix_renames_only_what_is_surely_the_same_control(driver, drive, spec):
    drive("<button>Create account</button><button id=in>Sign in</button><button>Pay</button>")
    driver.call("screen_draft", id="A", output=str(spec), overwrite=True)
    drive("<button>Delete account</button><button id=in>Log in</button><button disabled>Pay</button>")
    found = drift(driver, spec, fix=True)["findings"]
    assert [(each["message"], each.get("fixed")) for each in found] == [
        ('button "Create account" seems to have become button "Delete account".', None),
        ('button "Sign in" seems to have become button "Log in".', True),
        ('Attributes have changed on button "Pay".', True),
    ]
    assert kinds(drift(driver, spec)) == [("warning", "renamed")]


def test_tables_asides_and_references_survive_translation(driver, spec):
    body = "Name | Meaning\n--- | ---\nQty | How many\n\n:::note[Take care]\nSee [docs][ref].\n:::\n\n{on && <p>At https://a.test/b</p>}\n\n[ref]: ./a.md\n"
    spec.write_text((front := "---\nannot:\n  id: A\n---\n") + body)
    words = ["名", "意味", "数", "いくつ", "注意", "[文書][ref]を参照。"]
    assert driver.call("screen_translate", path=str(spec), locale="ja", translations=words).text == front + (
        "名 | 意味\n--- | ---\n数 | いくつ\n\n:::note[注意]\n[文書][ref]を参照。"
        + body[body.index("\n:::\n") :]
    )
    assert "reference [ref]" in driver.refused(
        "screen_translate", path=str(spec), locale="ja", translations=[*words[:5], "[文書][参照]"]
    )


def test_their_sample_and_their_findings(driver, drive, spec):
    sample = scaffold(spec.parent)
    text = sample.read_text(encoding="utf-8")
    drive(LOGIN)
    assert [each["suggestion"]["name"] for each in drift(driver, sample)["findings"]] == ["Password"]

    live = '- textbox "Emails" [ref=e1]\n- link "Help" [ref=e2]'
    findings = theirs(
        "docs.detectDriftFromYaml({ screen: docs.parseMdx(given[0]).screens[0], liveSnapshotYaml: given[1] })",
        text,
        live,
    )
    printed = json.dumps(
        {"findings": [each | {"file": str(sample.relative_to(driver.project))} for each in findings]}
    )
    found = facts(driver.call("screen_drift", lint_json=f"> annot-docs lint\n{printed}\n"))
    [mended] = parsed_by_them(with_edits(text, found))
    assert [(each["match"], each["number"]) for each in mended["screens"][0]["overlays"]] == [
        ({"role": "textbox", "name": "Emails"}, 1),
        ({"role": "link", "name": "Help"}, 3),
    ]
    assert "not JSON" in driver.refused("screen_drift", lint_json="0 errors")


def test_screens_with_their_own_addresses_and_annotations_files(driver, site, spec):
    site.page(LOGIN, path="/login")
    site.page("<button>Pay now</button>", path="/pay")
    spec.write_text("""---\nannot:\n  id: A\n---\n<Screen id="pay" src="/pay" annotations="./pay.yaml" />
<Screen id="login" src={"/login"}><Overlay match={{ role: "button", name: "Sign in", under: { role: "form", name: "My account" } }} /></Screen>""")
    spec.with_name("pay.yaml").write_text(
        "version: 1\noverlays:\n  - id: o1\n    match: {role: button, name: Pay}\n    number: 1\n"
    )
    found = drift(driver, spec, url=site.url(), fix=True)["findings"]
    assert [(each["kind"], each.get("fixed")) for each in found] == [
        ("renamed", None),
        ("renamed", True),
        ("added", True),
        ("added", True),
    ]
    assert found[0]["message"].endswith("Edit ./pay.yaml.")
    assert len(parsed_by_them(spec.read_text(encoding="utf-8"))[0]["screens"][1]["overlays"]) == 3
    assert "There are: pay, login" in driver.refused("screen_drift", path=str(spec))
    assert drift(driver, spec, screen="login")["findings"] == []


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_translation_changes_the_words_and_nothing_else(driver, spec, newline):
    spec.write_bytes(SPEC.replace("\n", newline).encode())
    listed = driver.call("screen_translate", path=str(spec), locale="ja").text.splitlines()[1:]
    strings = [json.loads(line.partition(" ")[2]) for line in listed]
    sentence = 'An order\'s <kbd>id</kbd> is in `<Overlay match={{ role: "x" }}>`, and see [the guide](./guide.mdx) for {props.product}.'
    assert strings == [
        "Orders",
        "Find and refund orders.",
        "Orders",
        sentence,
        "**Export** — Saves a file.",
        "first item",
        "second item",
        "Opens help.",
        "Deletes for good.",
        "Key",
        "Does",
        "Refunds",
        'A "chart"',
    ]

    def translate(words, call=driver.call):
        return call("screen_translate", path=str(spec), locale="ja", translations=words)

    assert translate(strings).text == SPEC.replace("\n", newline)
    words = {number: f"訳|{each}" for number, each in enumerate(strings, 1)}
    text = translate(words).text
    before, after = parsed_by_them(SPEC, text)
    assert after["frontmatter"] == {
        "id": "SC-1",
        "title": "訳|Orders",
        "purpose": "訳|Find and refund orders.",
    }
    assert [each | {"body": ""} for each in after["screens"][0]["overlays"]] == [
        each | {"body": ""} for each in before["screens"][0]["overlays"]
    ]
    for line in (
        "# 訳|Orders",
        "- 訳|second item",
        "| `R` | 訳\\|Refunds |",
        '<img src="a.png" alt="訳|A &quot;chart&quot;" />',
        '  title: "訳|Orders"   # shown in the index',
    ):
        assert line + newline in text
    assert "No translation for 2, 13." in translate(
        {number: each for number, each in words.items() if number != 2} | {13: " "}, driver.refused
    )
    assert "no string 14" in translate(words | {14: "x"}, driver.refused)
    assert "Translation 4 lacks (./guide.mdx)" in translate(
        words | {4: sentence.replace("guide.mdx", "案内.mdx")}, driver.refused
    )


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (SPEC.encode("utf-16"), "not UTF-8"),
        (b"# Just a page", "no front matter"),
        (SPEC.replace("id: SC-1", "id: [SC").encode(), "line 4: the front matter is not valid YAML"),
        (
            SPEC.replace("Opens help.</Overlay>", "Opens help.").encode(),
            "line 35: the <Overlay> tags do not pair up",
        ),
        (SPEC.replace('name: "Help"', "name: label").encode(), "line 35: an <Overlay> needs a match"),
        (SPEC.replace("id='orders'", "id=“orders”").encode(), "line 23: the tag <Screen> is malformed"),
        (SPEC[: SPEC.index("\n</Screen>\n\n|")].encode(), "line 23: <Screen> is never closed"),
    ],
    ids=range(7),
)
def test_a_broken_spec_is_named_with_its_line(driver, site, spec, content, said):
    spec.write_bytes(content)
    answer = driver.refused("screen_drift", path=str(spec), url=site.url())
    assert "orders.mdx: " in answer
    assert said in answer
