"""Other people's apps, fetched for each run. A function fills a folder, and says how to serve it."""

import json
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from benchmarks.rig import unpacked
from tests.harness.dev_server import VITE
from tests.harness.node import node, npm

NEXT = ["node", "node_modules/next/dist/bin/next", "dev", "--hostname", "127.0.0.1", "--port", "{port}"]
STATIC = [sys.executable, "-m", "http.server", "--bind", "127.0.0.1", "{port}"]


@dataclass
class App:
    command: list
    folders: list[str]
    """Those that have its markup."""
    pages: list[str] = field(default_factory=lambda: ["/"])
    updates_itself: bool = True
    environment: dict[str, str] = field(default_factory=dict)


def unpack(package, inner, folder):
    with unpacked(package) as whole:
        shutil.copytree(whole / inner, folder, dirs_exist_ok=True)


def install(folder, *packages):
    npm("install", "--no-audit", "--no-fund", "--legacy-peer-deps", *packages, cwd=folder)


def python_library(package, folder):
    """Beside the project, not in it."""
    target = folder.with_name("library")
    subprocess.run(
        ["uv", "pip", "install", "-q", "--python", sys.executable, "--target", target, package], check=True
    )
    return target


def create_vite(template, *packages):
    def make(folder):
        unpack("create-vite@9.4.2", f"template-{template}", folder)
        install(folder, *packages)
        return App(VITE, ["src"])

    return make


def create_vue(folder):
    unpack("create-vue@3.24.0", "", maker := folder.with_name("maker"))
    program = maker / json.loads((maker / "package.json").read_text())["bin"]["create-vue"]
    node(str(program), "--router", "--force", folder.name, cwd=folder.parent)
    install(folder)
    return App(VITE, ["src"])


def create_next_app(folder, *, directive=""):
    unpack("create-next-app@16.4.3", "dist/templates/app/ts", folder)
    (folder / "package.json").write_text('{"private": true}')
    typing = ["typescript@5", "@types/react@19", "@types/node@24"]
    install(folder, "next@16.5.3", "react@19.3.1", "react-dom@19.3.1", *typing)
    layout, page = folder / "app/layout.tsx", folder / "app/page.tsx"
    # Its fonts would be fetched from the internet.
    fonts = 'const Geist = (_: object) => ({ variable: "" }), Geist_Mono = Geist;'
    layout.write_text(re.sub(r'import .* from "next/font/google";', fonts, layout.read_text()))
    page.write_text(directive + page.read_text())
    return App(NEXT, ["app"], environment={"NEXT_TELEMETRY_DISABLED": "1"})


def lil_gui(folder):
    """A control panel made by createElement, taken as the project's own code."""
    unpack("lil-gui@0.21.0", "dist", fetched := folder.with_name("fetched"))
    shutil.copy(fetched / "lil-gui.esm.js", folder / "gui.js")
    (folder / "index.html").write_text("""<!doctype html><body><script type="module">
        import GUI from "./gui.js";
        const gui = new GUI();
        const scene = { on: true, name: "Sun", size: 3, kind: "a", tint: "#ff0000", reset() {} };
        for (const key of ["on", "name", "reset"]) gui.add(scene, key);
        gui.add(scene, "size", 0, 9); gui.add(scene, "kind", ["a", "b"]); gui.addColor(scene, "tint");
    </script>""")
    return App(STATIC, ["."], updates_itself=False)


def sb_admin(folder):
    unpack("startbootstrap-sb-admin@7.0.7", "dist", folder)
    return App(STATIC, ["."], ["/", "/register.html", "/charts.html"], updates_itself=False)


def mkdocs(folder):
    library = python_library("mkdocs==1.6.1", folder)
    shutil.copytree(library / "mkdocs/themes/readthedocs", folder / "theme")
    (folder / "docs").mkdir()
    for name in ("index", "install", "usage"):
        (folder / f"docs/{name}.md").write_text(f"# {name.title()}\n\n## First\n\nWords.\n\n## Second\n")
    theme = "{name: readthedocs, custom_dir: theme, highlightjs: false}"
    (folder / "mkdocs.yml").write_text(f"site_name: Manual\ncopyright: Nobody\ntheme: {theme}\n")
    command = [sys.executable, "-m", "mkdocs", "serve", "-q", "--watch-theme", "-a", "127.0.0.1:{port}"]
    pages = ["/install/", "/search.html"]
    return App(command, ["theme"], pages, updates_itself=False, environment={"PYTHONPATH": str(library)})


def django_admin(folder):
    library = python_library("django==5.2.20", folder)
    shutil.copytree(library / "django/contrib/admin/templates", folder / "templates")
    shutil.copy(Path(__file__).with_name("django_site.py"), folder)
    pages = ["/admin/", "/admin/auth/user/", "/admin/password_change/"]
    command = [sys.executable, "django_site.py", "127.0.0.1:{port}"]
    return App(command, ["templates"], pages, updates_itself=False, environment={"PYTHONPATH": str(library)})


APPS = {
    "React 19 (create-vite)": create_vite("react-ts"),
    "React 18 (create-vite)": create_vite("react", "react@18.3.1", "react-dom@18.3.1"),
    "Next, server (create-next-app)": create_next_app,
    "Next, client (create-next-app)": partial(create_next_app, directive='"use client";\n'),
    "Vue (create-vite)": create_vite("vue-ts"),
    "Vue (create-vue)": create_vue,
    "Svelte (create-vite)": create_vite("svelte-ts"),
    "Script, innerHTML (create-vite)": create_vite("vanilla-ts"),
    "Script, createElement (lil-gui)": lil_gui,
    "Static HTML (SB Admin)": sb_admin,
    "Jinja (MkDocs theme)": mkdocs,
    "Django (admin)": django_admin,
}
