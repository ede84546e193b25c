"""Page bodies that several tests use."""

BUTTONS = """
<h1>Settings</h1>
<p><button id="save" data-testid="save">Save changes</button></p>
<p style="margin-top:120px"><button id="cancel">Cancel</button></p>
"""


def table(*names):
    rows = "".join(
        f"<tr><td>{name}</td><td>In stock</td><td>$10</td><td><button>Delete</button></td></tr>"
        for name in names
    )
    return f"""
    <style>table {{ width: 600px; border-collapse: collapse }} td {{ padding: 14px; border: 1px solid #ccc }}</style>
    <main style="background:#fafafa;padding:20px"><h2>Products</h2><table><tbody>{rows}</tbody></table></main>"""


PRODUCTS = ("Kettle", "Grinder", "Mug", "Filter", "Scale")
