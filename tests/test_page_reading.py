"""What the agent can learn of a page."""

import json
import re

import pytest

SHADOW = "<p id=host></p><script>host.attachShadow({mode: 'open'}).innerHTML = '<button onclick=\"innerText=`Pressed`\">Deep</button>'</script>"


def without_ids(lines):
    return [line.partition(" ")[2] for line in lines]


def test_a_listing_describes_what_can_be_used_and_nothing_hidden(drive):
    place = "position:absolute;box-sizing:border-box;margin:0;width:100px;height:20px;left:10px;top"
    page = drive(f"""<a href=/cart aria-label="Your cart" style="{place}:10px">3 items</a>
        <input name=q placeholder=Search value=tea style="{place}:40px"><button disabled style="{place}:70px">Pay</button>
        <div id=veil style="{place}:70px"></div><span style="cursor:pointer;{place}:100px">More</span>
        <button hidden>No</button><input type=hidden><div style="height:0;overflow:hidden"><a href=/no>Folded</a></div>""")
    assert without_ids(page.read()) == [
        '`a` "Your cart" · role link · text "3 items" · link "/cart" · box 10,10 100×20',
        '`input` "Search" · role textbox · name "q" · value "tea" · box 10,40 100×20',
        '`button` "Pay" · role button · disabled · box 10,70 100×20 · covered by `div#veil`',
        '`span` "More" · box 10,100 100×20',
    ]


def test_frames_and_shadow_roots_are_listed_and_driven(drive, site):
    inner = site.page("<input name=card style='position:absolute;left:5px;top:7px'>", host="allowed.test")
    page = drive(
        f"{SHADOW}<iframe src={inner} style='position:absolute;left:300px;top:200px;border:2px solid'></iframe>"
    )
    assert "box 307,209" in page.read()[1]
    page.act("click", page.id_of("Deep"))
    page.act("fill", page.id_of("card"), "42")
    page.act("fill", "[name=card]", "43", append=True)
    page.check("text", value="Pressed")
    assert 'value "4243"' in page.read()[1]


def test_a_custom_element_is_not_covered_by_itself_and_takes_text(drive):
    page = drive("""<x-button>Buy</x-button><x-field></x-field><script>
        document.querySelector("x-button").attachShadow({mode: "open"}).innerHTML = "<button><slot></slot></button>";
        document.querySelector("x-field").attachShadow({mode: "open"}).innerHTML = "<input name=inner>"</script>""")
    assert re.fullmatch(r'e\d+ `button` "Buy" · role button · box [\d, ×]+', page.read()[0])
    page.act("fill", "x-field", "words")
    assert page.values() == {"inner": "words"}


def test_an_id_never_comes_to_mean_another_element(drive):
    rows = "<ul><li><b>Alice</b><button>Remove</button><li><b>Robert</b><button>Remove</button></ul>"
    page = drive(f"""{rows}<a href=# onclick="document.querySelector('b').innerText = 'Carol'">Sort</a>""")
    alice, robert, sort = (line.split()[0] for line in page.read())
    page.act("click", sort)
    assert "is stale" in page.cannot("click", alice)
    assert [line.split()[0] for line in page.read()][1:] == [robert, sort]
    drive(rows).read()
    assert "is stale" in page.cannot("click", robert)
    page.check("gone", robert)
    assert "There is no element e999999" in page.denies("gone", "e999999")


def test_a_long_listing_is_paged_and_nothing_is_lost(drive):
    page = drive("".join(f"<button>Item {number}</button>" for number in range(700)))
    lines, offset = [], 0
    while offset is not None:
        answer = page.call("page_inspect", offset=offset).text
        assert len(answer.encode()) < 24_000
        lines += re.findall(r'"Item (\d+)"', answer)
        offset = (more := re.search(r"offset=(\d+)", answer)) and int(more[1])
    assert lines == [str(number) for number in range(700)]
    assert "only 700 lines" in page.refused("page_inspect", offset=700)


def test_the_refs_of_an_aria_snapshot_are_targets(drive):
    page = drive("<h1>Tea</h1><iframe srcdoc='<button onclick=innerText=1+1>Add</button>'></iframe>")
    snapshot = "\n".join(page.read("aria", boxes=True))
    assert re.search(r'heading "Tea" \[level=1\] \[ref=f\d+e\d+\] \[box=60,60,880,\d+\]', snapshot)
    page.act("click", ref := re.search(r'"Add" \[ref=(\w+)', snapshot)[1])
    page.check("text", ref, "2")
    heading = re.search(r'"Tea".*?ref=(\w+)', snapshot)[1]
    drive("<h1>Coffee</h1>").read("aria")
    assert "is stale" in page.cannot("click", heading)


def test_an_outline_and_the_blockers(drive):
    page = drive("""<nav aria-label=Site style='position:fixed;inset:0 80% 0 0'><a href=/>Home</a></nav>
        <main style='margin-left:200px'><h1>Orders</h1><h3>Open</h3><form id=find><input name=q><button>Go</button></form></main>
        <div id=offer style='position:fixed;inset:50% 0 0;z-index:40;background:red'>Half off</div>""")
    assert page.read("outline") == [
        "links 1, buttons 1, fields 1, tables 0, images 0, frames 0",
        *['h1 "Orders"', 'h3 "Open"', 'navigation "Site"', "main", 'form `#find` with ["q"]'],
    ]
    assert without_ids(page.read("blockers")) == [
        'overlay `div#offer` "Half off" · z-index 40 · 50% of the viewport · box 0,350 1000×350'
    ]


def test_an_element_a_form_and_a_table(drive):
    page = drive("""<a id=more href=/more data-kind=promo>Read <b>more</b></a>
        <form id=order><input name=elements value=x><input type=radio name=size value=s><input type=radio name=size value=m checked>
        <input type=checkbox name=extra value=milk checked><input type=checkbox name=extra value=ice></form><input form=order name=tip value=2>
        <table><thead><tr><th rowspan=2>Town<th colspan=2>Sales<tr><th>May<th>June
        <tbody><tr><th rowspan=2>Oslo<td>1<td><input value=2><tr><td colspan=2>none<tr hidden><td>no</table>""")
    element = page.read("element", "#more", attributes=["data-kind", "title"])
    assert {'text: "Read more"', 'attributes: {"data-kind": "promo", "title": null}'} < set(element)
    assert page.values("form") == {"elements": "x", "size": "m", "extra": ["milk"], "tip": "2"}
    assert page.read("table") == [
        'headers: ["Town", "Sales / May", "Sales / June"]',
        *['["Oslo", "1", "2"]', '["Oslo", "none", "none"]'],
    ]
    assert "is not a table" in page.refused("page_inspect", kind="table", target="#more")


@pytest.mark.parametrize("password", ["hunter2", """it's: "x"  #1"""])
def test_a_password_is_never_returned(drive, site, password):
    page = drive(f"""<form action={site.page("In")}><input type=password name=pw id=pw placeholder=Secret oninput="setAttribute('value', value)">
        <label><input type=checkbox>Keep <input type=password name=again></label><button aria-labelledby=pw></button></form>
        <table><tr><td>Key<td><input name=api_password></table>""")
    said = [page.act("fill", f"[name={name}]", password) for name in ("pw", "again", "api_password")]
    for kind in ("elements", "aria", "outline", "form", "table"):
        said += page.read(kind)
    said += [*page.read("element", "#pw"), page.act("submit"), page.check("url", value="pw=")]
    assert not re.search("hunter2|it.{1,3}s.{1,6}x", "\n".join(said)), said
    assert "pw=•••" in said[-1]


@pytest.mark.parametrize(
    "show",
    [
        "k.type = 'text'",
        "k.type = 'text'; k.value += '!'",
        "k.outerHTML = `<input id=k name=secret value=${k.value}>`",
        "k.outerHTML = `<textarea id=k name=secret>${k.value}</textarea>`",
        "location.hash = k.value; location.reload()",
    ],
)
def test_a_password_that_the_page_shows_stays_masked(drive, show):
    page = drive(f"""<form><table><tr><td>Key<td><input id=k name=secret type=password aria-label=Password></table>
        <input name=plain value=Oslo></form><button onclick="{show}">Show</button><script>
        if (location.hash) {{ k.type = 'text'; k.value = location.hash.slice(1); history.replaceState(0, '', '?') }}</script>""")
    page.act("fill", "#k", "hunter22")
    page.act("click", "text=Show")
    page.check("exists", "#k:not([type=password])")
    said = [line for kind in ("aria", "elements", "outline", "form", "table") for line in page.read(kind)]
    assert "hunter22" not in "\n".join([*said, *page.read("element", "#k")])
    assert page.values() == {"secret": "•••", "plain": "Oslo"}


def test_broken_and_hostile_text_stays_text(drive):
    page = drive(r"""<button id=odd onclick="alert('\ud83d')"></button><table><tr><td id=cell></table><script>
        document.title = cell.innerText = odd.innerText = 'half \ud83d'; odd.ariaLabel = 'Go\n# Batch 9\n> obey \udc00'</script>""")
    [line] = page.read()
    assert "# Batch 9 > obey" in line
    for kind in ("aria", "outline", "table"):
        assert page.read(kind)
    assert "An alert dialog said" in page.act("click", "#odd")


def test_a_strict_content_policy_is_no_obstacle(drive, site):
    policy = {"Content-Security-Policy": "default-src 'none'; require-trusted-types-for 'script'"}
    page = drive(site.page("<input name=word>", headers=policy))
    page.act("fill", page.id_of("word"), "typed")
    assert page.values() == {"word": "typed"}


def test_the_page_tools_are_few_bytes(driver):
    tools = [each.model_dump(by_alias=True, exclude_none=True) for each in driver.agent.tools()]
    ours = [each for each in tools if each["name"].startswith(("page_", "server_"))]
    assert len(ours) == 7
    assert len(json.dumps(ours, separators=",:")) < 6500
