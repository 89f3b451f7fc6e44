"""The manual's links lead somewhere, and the README's example is the one that is built and run."""

import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.S)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), flags=re.M)
    return {re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings}


def links(page):
    return re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", re.sub("`[^`]*`", "", prose(page)))


class Docs(unittest.TestCase):
    def test_the_readme_shows_the_first_example(self):
        example = (ROOT / "examples/first/main.c").read_text(encoding="utf-8")
        self.assertIn(f"```c\n{example}```", (ROOT / "README.md").read_text(encoding="utf-8"))

    def test_the_readme_lists_every_page(self):
        linked = {ROOT / path for path, _ in links(ROOT / "README.md")}
        self.assertEqual(set(PAGES) - linked, {ROOT / "README.md"})

    def test_every_link_leads_somewhere(self):
        for page in PAGES:
            for path, anchor in links(page):
                with self.subTest(page=page.name, link=path, anchor=anchor):
                    target = page.parent / path if path else page
                    self.assertTrue(target.exists())
                    if anchor:
                        self.assertIn(anchor, anchors(target))


if __name__ == "__main__":
    unittest.main()
